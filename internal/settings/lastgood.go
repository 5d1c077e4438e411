package settings

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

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
	}
	return loaded, err
}
