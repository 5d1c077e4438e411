package notes

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// MaxSize is the largest note that is read.
	MaxSize = 64 << 20

	attempts   = 100
	retryAfter = 10 * time.Millisecond
	// lateWriters is how long a program that found the old file by name gets to show that it has.
	lateWriters = 5 * time.Millisecond
)

var errBusy = errors.New("another program keeps writing to it")

// opened is a note as it was read. Its lease, where the file system gives one, tells of any later writer.
type opened struct {
	file   *os.File
	info   fs.FileInfo
	text   string
	leased bool
}

func open(path string) (*opened, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	o := &opened{file: file}
	_, leaseErr := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	o.leased = leaseErr == nil
	switch o.info, err = file.Stat(); {
	case err != nil:
	case !o.info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case o.info.Size() > MaxSize:
		err = errors.New("it is larger than the limit of 64 MiB")
	case errors.Is(leaseErr, unix.EAGAIN):
		err = errBusy
	default:
		o.text, err = o.read()
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return o, nil
}

func (o *opened) read() (string, error) {
	text, err := io.ReadAll(io.NewSectionReader(o.file, 0, MaxSize+1))
	return string(text), err
}

// untouched reports whether the file at path is still the one that was read, and nobody has begun to write to it.
func (o *opened) untouched(path string) bool {
	if now, err := os.Lstat(path); err != nil || !os.SameFile(o.info, now) {
		return false
	}
	if o.leased {
		lease, err := unix.FcntlInt(o.file.Fd(), unix.F_GETLEASE, 0)
		return err == nil && lease == unix.F_RDLCK
	}
	text, err := o.read()
	return err == nil && text == o.text
}

// rewrite lets change edit a note, and saves the result only if the note is still what was read.
// Otherwise it starts again on the new text. A change that edits nothing only reads. It returns the note's inode.
func rewrite(path string, change func(*note) error) (uint64, error) {
	for attempt := 1; ; attempt++ {
		inode, err := tryRewrite(path, change)
		if !errors.Is(err, errBusy) || attempt == attempts {
			return inode, err
		}
		time.Sleep(retryAfter)
	}
}

func tryRewrite(path string, change func(*note) error) (uint64, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return 0, err
	}
	original, err := open(path)
	if err != nil {
		return 0, err
	}
	defer original.file.Close()
	parsed, err := parse(original.text)
	if err == nil {
		err = change(parsed)
	}
	if err != nil || len(parsed.replaced)+len(parsed.added) == 0 {
		return inodeOf(original.info), err
	}
	text := parsed.String()
	if text == original.text {
		return inodeOf(original.info), nil
	}
	if err := writable(path); err != nil {
		return 0, err
	}
	draft, err := writeBeside(path, text, original.info)
	if err != nil {
		return 0, err
	}
	written, err := os.Stat(draft)
	if err != nil {
		return 0, err
	}
	return inodeOf(written), swap(path, draft, original, text)
}

func inodeOf(file fs.FileInfo) uint64 { return file.Sys().(*syscall.Stat_t).Ino }

func writable(path string) error {
	info, err := os.Stat(path)
	if err == nil && (info.Mode()&0o200 == 0 || unix.Access(path, unix.W_OK) != nil) {
		return errors.New("it is read-only")
	}
	return err
}

func writeBeside(path, text string, like fs.FileInfo) (string, error) {
	// One name for each note, so that the next write clears what a crash left. The store's lock makes it ours.
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".agentik-%x.tmp", hash(path)))
	os.Remove(name)
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	if owner, known := like.Sys().(*syscall.Stat_t); known {
		_ = draft.Chown(int(owner.Uid), int(owner.Gid)) // not allowed for another user's note
	}
	_, err = draft.WriteString(text)
	if err = errors.Join(err, draft.Chmod(like.Mode()), draft.Sync(), draft.Close()); err != nil {
		os.Remove(draft.Name())
	}
	return draft.Name(), err
}

// swap puts the draft in the note's place. A rename would destroy an edit made between the last look
// and itself, so the two are exchanged, and exchanged back if the note turns out to have been touched.
func swap(path, draft string, original *opened, text string) error {
	exchange := func() error { return unix.Renameat2(unix.AT_FDCWD, draft, unix.AT_FDCWD, path, unix.RENAME_EXCHANGE) }
	if !original.untouched(path) {
		return errors.Join(errBusy, os.Remove(draft))
	}
	if err := exchange(); errors.Is(err, unix.EINVAL) { // the file system cannot
		return os.Rename(draft, path)
	} else if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	touched := !original.untouched(draft)
	if !touched {
		time.Sleep(lateWriters)
		touched = !original.untouched(draft)
	}
	if !touched {
		return os.Remove(draft)
	}
	if ours, err := open(path); err == nil {
		defer ours.file.Close()
		if ours.text == text && exchange() == nil && ours.untouched(draft) {
			return errors.Join(errBusy, os.Remove(draft))
		}
	}
	kept := fmt.Sprintf("%s.conflict-%s", path, time.Now().Format("20060102-150405.000"))
	return errors.Join(fmt.Errorf("two programs wrote to it at once; the other version is kept as %s", kept), os.Rename(draft, kept))
}
