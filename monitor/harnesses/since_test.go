package harnesses_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentik/internal/historygen"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/monitor/monitortest"
)

func TestAScanSinceATimeListsOnlyNewerAndNamedSessions(t *testing.T) {
	home := t.TempDir()
	truth, err := historygen.Write(home, historygen.Plan{Sessions: 60, Bytes: 1 << 20, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	watching := monitor.New(monitor.Options{Home: home, Processes: new(monitortest.Table)}, harnesses.Drivers...)
	since := historygen.Began.Add(10 * time.Hour)
	for id, written := range truth {
		file, err := os.Stat(written.Journal)
		if err != nil {
			t.Fatal(err)
		}
		if written.Harness == monitor.Codex && file.ModTime().Before(since) {
			archive := filepath.Join(home, ".codex/archived_sessions")
			if err := errors.Join(os.MkdirAll(archive, 0o700), os.Rename(written.Journal, filepath.Join(archive, file.Name()))); err != nil {
				t.Fatal(err)
			}
		}
		find := func(ids ...string) (session monitor.Session, found bool) {
			for _, session := range watching.ScanSince(t.Context(), written.Harness, since, ids...) {
				if session.ID == id {
					return session, true
				}
			}
			return session, false
		}
		old := file.ModTime().Before(since)
		if _, found := find(); found == old {
			t.Errorf("%s, written %v: listed %v", written.Harness, file.ModTime(), found)
		}
		if session, found := find(id); !found || session.Archived != (old && written.Harness == monitor.Codex) {
			t.Errorf("%s by its id: listed %v, archived %v", written.Harness, found, session.Archived)
		}
	}
}
