// Package journal reads files that another program appends to, one record at a time,
// in memory that does not grow with the file or with a record.
package journal

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ErrNotRegular means that a path names a FIFO, a device or a folder.
var ErrNotRegular = errors.New("not a regular file")

// Visit receives a record and the offset at which reading must start to get it again.
// The record is valid only during the call. Returning false stops before the next offset.
type Visit func(at int64, record string) bool

// Framing is how a file is cut into records.
type Framing interface {
	// Read visits the whole records between from, which is a boundary, and size.
	// It returns the boundary after the last one visited.
	Read(file io.ReaderAt, from, size int64, visit Visit) (next int64, err error)
	// Align returns the first boundary at or after at, or size if there is none.
	Align(file io.ReaderAt, at, size int64) (int64, error)
}

// File is an open journal as it was when opened.
type File struct {
	*os.File
	Size  int64
	Inode uint64
}

// Open opens a regular file for reading. It never waits for the writer of a FIFO.
func Open(path string) (File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return File{}, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	if err != nil {
		file.Close()
		return File{}, err
	}
	return File{file, info.Size(), info.Sys().(*syscall.Stat_t).Ino}, nil
}
