package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"uuid"

	"agentik/chat/agent"
	"agentik/internal/plain"
)

// Shelf is the folder of all sessions: sessions/PROJECT/TIME_ID.jsonl, and live/ for their writers.
type Shelf string

func newID() string { return uuid.NewV4().String() }

// Create begins a session.
func (s Shelf) Create(cwd string) (*Journal, error) { return s.create(Header{Cwd: cwd}, nil) }

// Fork begins a session with a copy of another's branch, whether or not that is in use.
// An empty cwd stands for the other's.
func (s Shelf) Fork(id, cwd string) (*Journal, error) {
	path, err := s.find(id)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var source Journal
	if err := source.read(file); err != nil {
		return nil, err
	}
	return s.create(Header{Cwd: cmp.Or(cwd, source.Cwd), Parent: path}, agent.Branch(source.loaded))
}

func (s Shelf) create(header Header, entries []agent.Entry) (*Journal, error) {
	const maxName = 200
	project := strings.ReplaceAll(strings.TrimPrefix(header.Cwd, "/"), "/", "-")
	project = strings.ToValidUTF8(project[max(0, len(project)-maxName):], "")
	j, err := create(filepath.Join(string(s), "sessions", "--"+project+"--"), header, entries)
	if err != nil {
		return nil, err
	}
	return s.announced(j)
}

// Child begins a subagent's session, in a folder named after this one.
func (j *Journal) Child(title string) (*Journal, error) {
	child, err := create(strings.TrimSuffix(j.Path, ".jsonl"), Header{Cwd: j.Cwd, Title: title}, nil)
	if err == nil {
		child.Redact = j.Redact
	}
	return child, err
}

func create(dir string, header Header, entries []agent.Entry) (*Journal, error) {
	header.Type, header.PiVersion, header.OwnVersion, header.ID, header.Time = "session", piVersion, ownVersion, newID(), time.Now().UTC()
	var text bytes.Buffer
	lines := json.NewEncoder(&text)
	err := cmp.Or(os.MkdirAll(dir, 0o700), lines.Encode(header))
	for _, entry := range entries {
		err = cmp.Or(err, lines.Encode(entry))
	}
	if err != nil {
		return nil, err
	}
	// It gets its name when it is whole.
	path := filepath.Join(dir, header.Time.Format("2006-01-02T15-04-05Z")+"_"+header.ID+".jsonl")
	file, err := lock(path+".new", os.O_CREATE|os.O_EXCL)
	if err != nil {
		return nil, err
	}
	if _, err = text.WriteTo(file); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()), file.Close())
	}
	return &Journal{Header: header, Path: path, file: file, loaded: entries, blank: len(entries) == 0}, nil
}

// Open continues a session, or fails with ErrInUse. The id may be a unique prefix.
func (s Shelf) Open(id string) (*Journal, error) {
	path, err := s.find(id)
	if err != nil {
		return nil, err
	}
	j := &Journal{Path: path}
	if j.file, err = lock(path, 0); err != nil {
		return nil, err
	}
	if err := j.read(j.file); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return s.announced(j)
}

func (s Shelf) announced(j *Journal) (*Journal, error) {
	if err := j.announce(filepath.Join(string(s), "live")); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (s Shelf) paths() []string {
	paths, _ := fs.Glob(os.DirFS(string(s)), "sessions/*/*_*.jsonl") // the pattern is well formed
	for i, path := range paths {
		paths[i] = filepath.Join(string(s), path)
	}
	return paths
}

func (s Shelf) find(id string) (string, error) {
	found := slices.DeleteFunc(s.paths(), func(path string) bool {
		_, name, _ := strings.Cut(filepath.Base(path), "_")
		return id == "" || !strings.HasPrefix(name, strings.ToLower(id))
	})
	switch len(found) {
	case 0:
		return "", fmt.Errorf("there is no session %q", id)
	case 1:
		return found[0], nil
	default:
		return "", fmt.Errorf("%d sessions have an id that starts with %q", len(found), id)
	}
}

// Listed is a stored session, titled by its first prompt.
type Listed struct {
	Header
	Updated time.Time
}

// List returns the sessions that can be read, the latest first.
func (s Shelf) List() []Listed {
	var all []Listed
	for _, path := range s.paths() {
		if listed, err := describe(path); err == nil {
			all = append(all, listed)
		}
	}
	slices.SortFunc(all, func(a, b Listed) int { return b.Updated.Compare(a.Updated) })
	return all
}

func describe(path string) (Listed, error) {
	file, err := os.Open(path)
	if err != nil {
		return Listed{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Listed{}, err
	}
	var j Journal
	head, err := io.ReadAll(io.LimitReader(file, 16<<10))
	if err = cmp.Or(err, j.parse(head)); err != nil {
		return Listed{}, err
	}
	if i := slices.IndexFunc(j.loaded, func(entry agent.Entry) bool { return entry.Message != nil }); i >= 0 {
		j.Title = plain.Line(j.loaded[i].Message.Text(), 80)
	}
	return Listed{j.Header, info.ModTime()}, nil
}
