package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"agentik/internal/paths"
)

const maxFileSize = 1 << 20

var byteOrderMark = []byte("\uFEFF")

// Load reads the settings at path. An absent file means the defaults.
func Load(path string) (Settings, error) {
	loaded, _, err := load(path)
	return loaded, err
}

func load(path string) (Settings, []byte, error) {
	text, err := read(path)
	if err != nil {
		return Default(), nil, err
	}
	loaded, err := Parse(text)
	if err != nil {
		return Default(), nil, fmt.Errorf("%s: %w", path, err)
	}
	return loaded, text, nil
}

func read(path string) ([]byte, error) {
	// Without O_NONBLOCK a FIFO in the file's place would hang the start.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	return text, err
}

// Parse reads the text of a settings file. A mistake in it is a *Mistake.
func Parse(text []byte) (Settings, error) {
	text = bytes.TrimPrefix(text, byteOrderMark)
	parsed := Default()
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&parsed); err != nil {
		return Default(), explain(text, err)
	}
	if mistake := parsed.normalise(); mistake != nil {
		mistake.Line = lineOf(text, mistake.Key)
		return Default(), mistake
	}
	return parsed, nil
}

// normalise gives each value its one spelling, and refuses those that mean nothing.
func (s *Settings) normalise() *Mistake {
	values := map[string]interface{ normalise() error }{
		"primary_label": &s.PrimaryLabel, "sort": &s.Sort, "excluded_projects": &s.ExcludedProjects,
		"theme.mode": &s.Theme.Mode, "theme.palette": &s.Theme.Palette,
		"agent.steering": &s.Agent.Steering, "agent.follow_ups": &s.Agent.FollowUps,
		"notes.cwd": &s.Notes.Cwd, "notes.folder": &s.Notes.Folder,
		"desktop.width": &s.Desktop.Width, "desktop.height": &s.Desktop.Height,
		"usage.day_starts": &s.Usage.DayStarts, "usage.prices": &s.Usage.Prices,
	}
	places := map[string]*Placement{"pill": &s.Pill.Placement, "panel": &s.Panel.Placement, "desktop": &s.Desktop.Placement}
	for table, place := range places {
		values[table+".anchor"], values[table+".layer"], values[table+".output"] = &place.Anchor, &place.Layer, &place.Output
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := values[key].normalise(); err != nil {
			return &Mistake{Key: key, Problem: err.Error()}
		}
	}
	for name, harness := range maps.Clone(s.Harness) {
		if len(harness.Command) == 0 {
			if mistake := checkHarnessName(name); mistake != nil {
				return mistake
			}
		}
		harness.Home = Path(paths.Expand(string(harness.Home)))
		if len(harness.Command) > 0 {
			harness.Command[0] = paths.Expand(harness.Command[0])
		}
		delete(s.Harness, name)
		s.Harness[strings.ToLower(name)] = harness
	}
	s.Notes.Harness = strings.ToLower(s.Notes.Harness)
	for key, path := range map[string]Path{"notes.cwd": s.Notes.Cwd, "notes.folder": s.Notes.Folder} {
		if path != "" && !filepath.IsAbs(string(path)) {
			return &Mistake{Key: key, Problem: "must be a full path, or start with ~"}
		}
	}
	for _, remote := range s.Remote {
		if remote.Host == "" {
			return &Mistake{Key: "remote", Problem: "every [[remote]] needs a host"}
		}
	}
	return nil
}
