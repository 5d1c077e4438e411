package relay

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentik/monitor/database"
	"agentik/monitor/database/sqlite"
)

const serveVariable = "RELAY_TEST_SERVE"

func TestMain(m *testing.M) {
	if os.Getenv(serveVariable) == "" {
		os.Exit(m.Run())
	}
	if err := Serve(context.Background(), sqlite.Engine{}, os.Stdin, os.Stdout); err != nil {
		os.Exit(1)
	}
}

type fixture struct {
	*Engine
	t    *testing.T
	path string

	mutex   sync.Mutex
	started []*exec.Cmd
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, path: filepath.Join(t.TempDir(), "a b?.db")}
	f.Engine = New(func() (*exec.Cmd, error) {
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		cmd.Env = []string{serveVariable + "=1"}
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.started = append(f.started, cmd)
		return cmd, nil
	})
	made := filepath.Join(t.TempDir(), "made.db")
	db, err := sql.Open("sqlite", made)
	if err == nil {
		_, err = db.Exec(`CREATE TABLE notes (at REAL, text TEXT); INSERT INTO notes VALUES (1.5, 'a' || char(10, 0) || '安"'), (2.5, NULL)`)
	}
	if err = errors.Join(err, db.Close(), os.Rename(made, f.path)); err != nil {
		t.Fatal(err)
	}
	return f
}

func query(ctx context.Context, engine database.Engine, path, text string, arguments ...any) ([]database.Row, error) {
	conn, err := engine.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.Query(text, arguments...)
}

func (f *fixture) mustRead() {
	if rows, err := query(f.t.Context(), f, f.path, "SELECT * FROM notes"); len(rows) != 2 {
		f.t.Errorf("read %v, %v", rows, err)
	}
}

func TestAChildAnswersAsThisProcessWould(t *testing.T) {
	f := newFixture(t)
	const text = "SELECT *, ?1 AS large, typeof(?1) AS whole, typeof(?3) AS digits FROM notes WHERE at + 0 > ?2"
	arguments := []any{int64(math.MaxInt64), 1.25, "7"}
	want, err := query(t.Context(), sqlite.Engine{}, f.path, text, arguments...)
	if err != nil || len(want) != 2 {
		t.Fatal(want, err)
	}
	got, err := query(t.Context(), f, f.path, text, arguments...)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
}

func TestFaultsNameTheirCauseAndOneChildServesOn(t *testing.T) {
	f := newFixture(t)
	for text, cause := range map[string]string{"SELECT * FROM absent": "no such table", "DELETE FROM notes": "readonly"} {
		if _, err := query(t.Context(), f, f.path, text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if f.mustRead(); len(f.started) != 1 {
		t.Errorf("%d children were started", len(f.started))
	}
}

func TestAChildThatWasKilledIsReplaced(t *testing.T) {
	f := newFixture(t)
	f.mustRead()
	if err := f.started[0].Process.Kill(); err != nil {
		t.Fatal(err)
	}
	f.mustRead()
}

func TestCancellingEndsAQueryThatWouldNot(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	conn, err := f.Open(ctx, f.path)
	if err != nil {
		t.Fatal(err)
	}
	go cancel()
	_, err = conn.Query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n")
	if conn.Close(); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	f.mustRead()
}

func TestReadsMayOverlap(t *testing.T) {
	f := newFixture(t)
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			for range 10 {
				f.mustRead()
			}
		})
	}
	readers.Wait()
}
