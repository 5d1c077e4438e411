package notes

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
)

const storeVersion = 1

// followed is a note that is kept up to date.
type followed struct {
	Path string `json:"path"`
	// Entries is by the session's Address.
	Entries map[string]*entry `json:"entries"`
	// Needed is when the note last had an open task or an active session.
	Needed time.Time `json:"needed"`
	// Open says that it had an open task when it was last read, however long ago.
	Open bool `json:"open,omitempty"`
	// Inode tells the note from its copies once it has been moved. A device's number would not outlast a reboot.
	Inode uint64 `json:"inode,omitempty"`

	overdue time.Time // when it was first seen to be no longer needed
}

type storedNote struct {
	Version int `json:"version"`
	followed
}

// store keeps a file for each followed note. The notes hold the bindings; this says which notes to look in.
type store struct{ dir string }

func (s store) fileOf(note string) string {
	return filepath.Join(s.dir, fmt.Sprintf("%016x.json", hash(note)))
}

// list returns what can be read. A file that cannot is left as it is, and named.
func (s store) list() (notes []*followed, problems error) {
	files, _ := os.ReadDir(s.dir) // absent until something is delegated
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" {
			continue
		}
		if note, err := s.read(filepath.Join(s.dir, file.Name())); err != nil {
			problems = errors.Join(problems, err)
		} else {
			notes = append(notes, note)
		}
	}
	return notes, problems
}

func (s store) read(file string) (*followed, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	stored := storedNote{Entries: map[string]*entry{}}
	if err := json.Unmarshal(text, &stored); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", file, err)
	}
	if stored.Version != storeVersion {
		return nil, fmt.Errorf("%s has version %d, and this Agentik reads version %d", file, stored.Version, storeVersion)
	}
	return &stored.followed, nil
}

// lock keeps out another Agentik process, and takes in what that one wrote to the note meanwhile.
func (s store) lock(note *followed) (unlock func(), err error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	folder, err := os.Open(s.dir)
	if err != nil {
		return nil, err
	}
	var stored *followed
	if err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err == nil {
		stored, err = s.read(s.fileOf(note.Path))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		folder.Close()
		return nil, err
	}
	if stored != nil {
		note.Inode = stored.Inode
		for address, theirs := range stored.Entries {
			if ours := note.Entries[address]; ours == nil {
				note.Entries[address] = theirs
			} else {
				ours.Written = theirs.Written
			}
		}
	}
	return func() { folder.Close() }, nil
}

func (s store) save(note *followed) error {
	text, err := json.Marshal(storedNote{storeVersion, *note})
	if err != nil {
		return err
	}
	return renameio.WriteFile(s.fileOf(note.Path), text, 0o600)
}

// forget also takes a note that was never saved.
func (s store) forget(note *followed) error { return os.RemoveAll(s.fileOf(note.Path)) }
