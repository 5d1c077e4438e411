package e2e

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
)

func TestThePillReadsADatabaseThroughAChildThatThenEnds(t *testing.T) {
	d := NewDesk(t, bin)
	app := d.Start()
	hermes := d.Background(d.Program("sleep", "600"))
	now := float64(time.Now().UnixMilli()) / 1000
	d.Write(".hermes/runtime/active_sessions.json",
		fmt.Sprintf(`{"entries":[{"session_id":"a","pid":%d,"process_start_time":%.0f}]}`, hermes.Process.Pid, now))
	db, err := sql.Open("sqlite", "file:"+filepath.Join(d.Stage.Home, ".hermes/state.db")+"?_pragma=busy_timeout(5000)")
	d.Check(err)
	defer db.Close()
	write := func(statement string, want monitor.State) {
		t.Helper()
		_, err := db.Exec(statement, sql.Named("now", now))
		d.Check(err)
		d.Wait("a session that is "+string(want), func() bool {
			sessions := d.Sessions().Sessions
			return len(sessions) == 1 && sessions[0].Harness == monitor.Hermes && sessions[0].State == want
		})
	}
	write(`CREATE TABLE sessions(id TEXT PRIMARY KEY, source, parent_session_id, started_at, ended_at, cwd);
		CREATE TABLE messages(id INTEGER PRIMARY KEY, session_id, role, content, timestamp);
		INSERT INTO sessions VALUES ('a', 'cli', NULL, :now, NULL, '/src/shop');
		INSERT INTO messages VALUES (NULL, 'a', 'user', 'Fix it', :now)`, monitor.Running)
	write(`INSERT INTO messages VALUES (NULL, 'a', 'assistant', 'Fixed.', :now)`, monitor.Waiting)
	d.Wait("the child to end", func() bool { return len(proc.System{}.Children(app.Process.Pid)) == 0 })
}
