package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"

	"agentik/internal/wake"
	"agentik/monitor"
)

const (
	storeVersion  = 1
	draftsFile    = "drafts.json"
	knowledgeFile = "chats.json"
)

// store is what the engine keeps on disk. A file that it cannot read, it never writes.
type store struct {
	loaded  bool
	warning string

	drafts        map[monitor.Key]Message
	draftsErr     error
	draftsUnsaved bool
	draftVersion  uint64

	known knowledge
	// edits are made again on the file as it is when saving, since `agentik chat` writes it too.
	edits []func(*knowledge)
}

type savedDrafts struct {
	Version int          `json:"version"`
	Drafts  []savedDraft `json:"drafts"`
}

type savedDraft struct {
	Harness monitor.Harness `json:"harness,omitempty"`
	Session string          `json:"session,omitempty"`
	Message
}

func (e *Engine) load() {
	s := &e.store
	if s.loaded {
		return
	}
	s.loaded, s.drafts, e.state = true, map[monitor.Key]Message{}, nil
	var saved savedDrafts
	if !e.options.NoDrafts {
		s.draftsErr = readJSON(filepath.Join(e.options.Dir, draftsFile), &saved)
	}
	for _, draft := range saved.Drafts {
		s.drafts[monitor.Key{Harness: draft.Harness, ID: draft.Session}] = draft.Message
	}
	s.warn(cmp.Or(s.draftsErr, readJSON(filepath.Join(e.options.Dir, knowledgeFile), &s.known)))
}

func (s *store) warn(err error) {
	if s.warning = ""; err != nil {
		s.warning = "Chat state is not being saved: " + err.Error()
	}
}

func (e *Engine) remember(edit func(*knowledge)) {
	edit(&e.store.known)
	e.store.edits = append(e.store.edits, edit)
	wake.Send(e.unsaved)
}

// save is called by Run alone.
func (e *Engine) save() error {
	s := &e.store
	e.mu.Lock()
	edits, draftsErr := s.edits, s.draftsErr
	var drafts map[monitor.Key]Message
	if s.draftsUnsaved && draftsErr == nil && !e.options.NoDrafts {
		drafts = e.lastingDrafts()
	}
	s.edits, s.draftsUnsaved = nil, false
	e.mu.Unlock()
	if drafts == nil && edits == nil {
		return nil
	}
	err := writeStore(e.options.Dir, drafts, edits)
	e.mu.Lock()
	if err != nil { // tried again with the next change
		s.edits, s.draftsUnsaved = append(edits, s.edits...), true
	}
	before := s.warning
	if s.warn(cmp.Or(draftsErr, err)); s.warning != before {
		e.announce()
	} else {
		e.mu.Unlock()
	}
	return err
}

func writeStore(dir string, drafts map[monitor.Key]Message, edits []func(*knowledge)) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return errors.Join(writeDrafts(dir, drafts), writeKnowledge(dir, edits))
}

func writeDrafts(dir string, drafts map[monitor.Key]Message) error {
	if drafts == nil {
		return nil
	}
	saved := savedDrafts{Version: storeVersion, Drafts: []savedDraft{}}
	for key, draft := range drafts {
		saved.Drafts = append(saved.Drafts, savedDraft{key.Harness, key.ID, draft})
	}
	slices.SortFunc(saved.Drafts, func(a, b savedDraft) int { return cmp.Compare(a.Session, b.Session) })
	return writeJSON(filepath.Join(dir, draftsFile), saved)
}

func writeKnowledge(dir string, edits []func(*knowledge)) error {
	if edits == nil {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		return fmt.Errorf("lock %s: %w", dir, err)
	}
	path, known := filepath.Join(dir, knowledgeFile), knowledge{Version: storeVersion}
	if err := readJSON(path, &known); err != nil {
		return err
	}
	for _, edit := range edits {
		edit(&known)
	}
	return writeJSON(path, known)
}

func readJSON[T savedDrafts | knowledge](path string, into *T) error {
	content, err := os.ReadFile(path)
	switch version := gjson.GetBytes(content, "version").Int(); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case version > storeVersion:
		return fmt.Errorf("%s has version %d, from a newer Agentik", path, version)
	}
	if err := json.Unmarshal(content, into); err != nil {
		return fmt.Errorf("%s is damaged, so repair or remove it: %w", path, err)
	}
	return nil
}

func writeJSON[T savedDrafts | knowledge](path string, value T) error {
	content, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, append(content, '\n'), 0o600, renameio.WithTempDir(filepath.Dir(path)))
}
