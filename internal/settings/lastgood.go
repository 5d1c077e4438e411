package settings

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"
)

// LastGoodPath is where the running app keeps its copy.
func LastGoodPath(stateDir string) string { return filepath.Join(stateDir, "last-good-config.toml") }

// LoadAndKeep is Load, and keeps a copy of a good file at lastGood.
func LoadAndKeep(path, lastGood string) (Settings, error) {
	loaded, text, err := load(path)
	if kept, _ := read(lastGood); err == nil && !bytes.Equal(kept, text) {
		// Without the copy the settings still apply.
		_ = os.MkdirAll(filepath.Dir(lastGood), 0o700)
		_ = renameio.WriteFile(lastGood, text, 0o600)
	}
	return loaded, err
}

// LoadOrLastGood is Load, but with a mistake it returns the copy that LoadAndKeep made, so that
// a typo and a restart do not switch off privacy or show an excluded project.
func LoadOrLastGood(path, lastGood string) (Settings, error) {
	loaded, err := Load(path)
	if err != nil {
		loaded, _ = Load(lastGood)
		text, _ := read(path)
		loaded.keepHidden(text)
	}
	return loaded, err
}

// keepHidden adds what a file with a mistake asks to hide, since there may be no good copy that does.
func (s *Settings) keepHidden(text []byte) {
	text = bytes.TrimPrefix(text, byteOrderMark)
	// Each is decoded from its own line on, which a mistake above it cannot stop.
	for _, key := range hidingKeys().FindAllIndex(text, maxHidingKeys) {
		var asked struct {
			Privacy  bool     `toml:"privacy"`
			Excluded Projects `toml:"excluded_projects"`
		}
		_ = toml.Unmarshal(text[key[0]:], &asked) // what precedes the mistake is kept
		s.Privacy = s.Privacy || asked.Privacy
		for _, project := range asked.Excluded {
			if one := (Projects{project}); one.normalise() == nil && len(one) > 0 && !slices.Contains(s.ExcludedProjects, one[0]) {
				s.ExcludedProjects = append(s.ExcludedProjects, one[0])
			}
		}
	}
}

const maxHidingKeys = 16

func hidingKeys() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^[ \t]*(privacy|excluded_projects)[ \t]*=`)
}
