package harnesses

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"agentik/internal/loginenv"
	"agentik/monitor"
)

// LoginShell is a monitor.Login that keeps the answer in a file, so that a short command need not run the shell.
// Only the variables that name folders are kept: the others may be keys.
type LoginShell struct {
	File   string
	Getenv func(string) string // our own environment
	Env    func() loginenv.Env // the same, completed by the shell's
}

const loginVersion = 1

type loginFile struct {
	Version   int               `json:"version"`
	Variables monitor.Variables `json:"variables"`
}

// Recall implements monitor.Login. The file is a cache, so one that cannot be read counts as empty.
func (l LoginShell) Recall() monitor.Variables {
	var kept loginFile
	if text, err := os.ReadFile(l.File); err != nil || json.Unmarshal(text, &kept) != nil || kept.Version != loginVersion {
		return nil
	}
	return kept.Variables
}

// Ask implements monitor.Login.
func (l LoginShell) Ask() monitor.Variables {
	env := l.Env()
	before, answer := l.Recall(), monitor.Variables{}
	for _, driver := range Drivers {
		for _, name := range driver.FolderVariables() {
			value := env.Value(name)
			if l.Getenv(name) != "" { // the shell inherited ours, which may be meant for this run alone
				value = before[name]
			}
			if value != "" {
				answer[name] = value
			}
		}
	}
	if !maps.Equal(answer, before) {
		text, _ := json.Marshal(loginFile{loginVersion, answer}) // strings always encode
		// Without the file the answer still holds for this process.
		_ = os.MkdirAll(filepath.Dir(l.File), 0o700)
		_ = renameio.WriteFile(l.File, text, 0o600)
	}
	return answer
}
