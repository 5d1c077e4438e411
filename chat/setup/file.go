package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

const (
	byteOrderMark = "\uFEFF"
	maxFile       = 256 << 20 // Claude Code's can hold years of history
)

// file is a settings file as it was read.
type file struct {
	real           string // past any symlink
	exists, linked bool
	mode           fs.FileMode
	text           string
}

func open(path string) (file, error) {
	link, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{real: path, mode: 0o600}, nil
	} else if err != nil {
		return file{}, err
	}
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return file{}, err
	}
	info, err := os.Stat(real)
	if err != nil {
		return file{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return file{}, fmt.Errorf("it is not a regular file of at most %d MiB", maxFile>>20)
	}
	text, err := os.ReadFile(real)
	return file{real: real, exists: true, linked: link.Mode()&fs.ModeSymlink != 0, mode: info.Mode().Perm(), text: string(text)}, err
}

// writable looks first, because a rename would replace a read-only file all the same.
func (f file) writable() error {
	if f.exists && (f.mode&0o200 == 0 || unix.Access(f.real, unix.W_OK) != nil) {
		return errors.New("it is read-only")
	}
	return nil
}

func (f file) replace(text string) error {
	folder := filepath.Dir(f.real)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(f.real, renameio.WithTempDir(folder), renameio.WithStaticPermissions(f.mode))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := pending.WriteString(text); err != nil {
		return err
	}
	if err := pending.Sync(); err != nil {
		return err
	}
	if now, err := open(f.real); err != nil || now.text != f.text {
		return errors.New("another program changed it meanwhile: run this again")
	}
	return pending.CloseAtomicallyReplace()
}

const receiptsVersion = 1

// receipt is what --remove needs, beyond the file itself, to give back the very same bytes.
type receipt struct {
	Missing bool              `json:"missing,omitempty"` // there was no file
	Blank   *string           `json:"blank,omitempty"`   // its text, if that said nothing
	Was     map[string]string `json:"was,omitempty"`
}

type receipts struct {
	Version int                `json:"version"`
	Files   map[string]receipt `json:"files"`
	path    string
}

func loadReceipts(dir string) (*receipts, error) {
	loaded := &receipts{Version: receiptsVersion, Files: map[string]receipt{}, path: filepath.Join(dir, "setup.json")}
	text, err := os.ReadFile(loaded.path)
	if errors.Is(err, fs.ErrNotExist) {
		return loaded, nil
	}
	if err == nil {
		err = json.Unmarshal(text, loaded)
	}
	if err == nil && (loaded.Version != receiptsVersion || loaded.Files == nil) {
		err = errors.New("another version of Agentik wrote it")
	}
	if err != nil {
		return nil, fmt.Errorf("read %s, which can be deleted: %w", loaded.path, err)
	}
	return loaded, nil
}

func (r *receipts) of(path string) receipt {
	kept := r.Files[path]
	kept.Was = map[string]string{}
	maps.Copy(kept.Was, r.Files[path].Was)
	return kept
}

// save records a file's receipt, or with nil forgets it.
func (r *receipts) save(path string, kept *receipt) error {
	if delete(r.Files, path); kept != nil {
		r.Files[path] = *kept
	}
	text, err := json.Marshal(r)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(r.path), 0o700)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(r.path, text, 0o600)
}
