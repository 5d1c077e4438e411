package monitor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"agentik/internal/proc"
	"agentik/monitor/journal"
)

type scanFunc func(p *Probe) ([]Session, error)

func (f scanFunc) Scan(p *Probe) ([]Session, error) { return f(p) }
func (scanFunc) Archive(*Probe) ([]*Stored, error)  { return nil, nil }
func (scanFunc) Folders() []string                  { return nil }

func (scanFunc) Transcript(context.Context, Session, PageRequest) (Page, error) { return Page{}, nil }

func trackerOf(t *testing.T, w *watcher, scan scanFunc) *tracker {
	m := New(Options{Processes: proc.System{Root: os.Getpid()}})
	made := m.newTracker(t.Context(), Driver{Harness: Pi, New: func(Env) Source { return scan }}, LiveAndRecent)
	made.probe.watcher = w
	return made
}

func runningWatcher(t *testing.T) *watcher {
	w := newWatcher()
	go w.run()
	t.Cleanup(w.close)
	return w
}

// rescan waits as the tracker's loop does, then scans.
func (t *tracker) rescan() report {
	timer := time.NewTimer(0)
	timer.Stop()
	t.awaitChange(t.probe.Context, timer)
	return t.scan()
}

// follow runs a tracker in fake time, and returns a way to get its latest report after a wait.
func follow(t *testing.T, scan scanFunc) (*tracker, func(time.Duration) report) {
	tr, reports := trackerOf(t, nil, scan), make(chan report, 100)
	go tr.run(t.Context(), func(r report) { reports <- r })
	var latest report
	return tr, func(wait time.Duration) report {
		time.Sleep(wait)
		for synctest.Wait(); len(reports) > 0; {
			latest = <-reports
		}
		return latest
	}
}

var quietSession = []Session{{ID: "a", State: Waiting, LastTurn: TurnCompleted}}

func TestAFailingSourceTurnsStaleAndRecovers(t *testing.T) {
	faults := map[string]func() error{
		"error": func() error { return errors.New(strings.Repeat("disk on fire ", 1000)) },
		"panic": func() error { panic("disk on fire") },
	}
	for name, fault := range faults {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			tr, after := follow(t, func(p *Probe) ([]Session, error) {
				if age := p.Now.Sub(start); age >= time.Hour && age < time.Hour+time.Minute {
					return nil, fault()
				}
				return quietSession, nil
			})
			if r := after(time.Hour); r.warning.Message != "" || r.sessions[0].Stale {
				t.Errorf("%s: quiet counts as failing: %+v", name, r)
			}
			tr.probe.inbox.wake()
			r := after(StaleAfter - time.Millisecond)
			if !strings.Contains(r.warning.Message, "disk on fire") || len(r.warning.Message) > 400 || r.warning.Stale || r.sessions[0].State != Waiting {
				t.Errorf("%s: failing: %+v", name, r)
			}
			if r = after(time.Millisecond); !r.warning.Stale || !r.sessions[0].Stale || r.warning.LastSuccess.IsZero() {
				t.Errorf("%s: after 15 s: %+v", name, r)
			}
			if r = after(time.Minute); r.warning.Message != "" || r.sessions[0].Stale {
				t.Errorf("%s: recovered: %+v", name, r)
			}
		})
	}
}

func TestAFailingSourceTurnsStaleThoughTheClockIsSetBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := trackerOf(t, nil, func(*Probe) ([]Session, error) { return nil, errors.New("disk on fire") })
		tr.scan()
		tr.probe.clock = func() time.Time { return time.Now().Add(-3 * time.Hour) }
		tr.scan()
		time.Sleep(StaleAfter)
		if r := tr.scan(); !r.warning.Stale {
			t.Errorf("warning is %+v", r.warning)
		}
	})
}

func TestAHangingSourceTurnsStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scans := 0
		tr, after := follow(t, func(p *Probe) ([]Session, error) {
			if scans++; scans > 1 {
				<-p.Context.Done()
			}
			return quietSession, nil
		})
		after(time.Second)
		tr.probe.inbox.wake()
		if r := after(StaleAfter); !r.warning.Stale || !r.sessions[0].Stale {
			t.Errorf("report is %+v", r)
		}
	})
}

func TestAnOutcomeStaysForTenMinutesFromItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scans := 0
		tr, after := follow(t, func(*Probe) ([]Session, error) {
			if scans++; scans > 1 {
				return nil, nil
			}
			return quietSession, nil
		})
		after(24 * time.Hour)
		tr.probe.inbox.wake()
		if r := after(RecentFor - time.Second); len(r.sessions) != 1 || r.sessions[0].State != Completed {
			t.Errorf("report is %+v", r)
		}
		if r := after(time.Second); len(r.sessions) != 0 || scans != 3 {
			t.Errorf("%+v after %d scans", r, scans)
		}
	})
}

type countingParser struct{ records *int }

func (c countingParser) Parse(_ string, out *Emitter) {
	*c.records++
	out.Turn(TurnOpen)
}

func TestQuietCostsNothingAndAnAppendOnlyItself(t *testing.T) {
	dir, records := t.TempDir(), 0
	format := Format{Framing: journal.Lines{}, NewParser: func() Parser { return countingParser{&records} }}
	for i := range 3 * newestKept {
		old := filepath.Join(dir, fmt.Sprint(i, ".jsonl"))
		must(t, os.WriteFile(old, []byte("{}\n"), 0o600))
		must(t, os.Chtimes(old, time.Time{}, time.Now().Add(-time.Hour)))
	}
	live, err := os.Create(filepath.Join(dir, "live.jsonl"))
	must(t, err)
	defer live.Close()
	_, err = live.WriteString(strings.Repeat("{}\n", 1000))
	must(t, err)
	tr := trackerOf(t, runningWatcher(t), func(p *Probe) ([]Session, error) {
		p.Past(Tree{Root: dir, Pattern: "*.jsonl"}, format)
		return nil, nil
	})
	if tr.scan(); records != 1000 || !tr.probe.again.IsZero() {
		t.Errorf("%d records read at the start, and another scan is due at %v", records, tr.probe.again)
	}
	if tr.probe.absorb(changes{files: map[string]bool{filepath.Join(dir, "notes.txt"): true}}, nil) {
		t.Error("a file that is no journal brings a scan")
	}
	_, err = live.WriteString("{}\n")
	must(t, err)
	if tr.rescan(); records != 1001 {
		t.Errorf("%d records read in all", records)
	}
	if tr.close(); len(tr.probe.watcher.watches) != 0 {
		t.Errorf("watches are left on %v", tr.probe.watcher.watches)
	}
}

func titleFrom(path string) scanFunc {
	return func(p *Probe) ([]Session, error) {
		return []Session{{ID: "a", State: Running, Title: p.Text(path)}}, nil
	}
}

func TestChangesLostInAnOverflowAreFound(t *testing.T) {
	path, deaf := filepath.Join(t.TempDir(), "title"), newWatcher() // nobody takes its events
	defer deaf.close()
	tr := trackerOf(t, deaf, titleFrom(path))
	tr.scan()
	must(t, os.WriteFile(path, []byte("new"), 0o600))
	deaf.overflow()
	if r := tr.rescan(); r.sessions[0].Title != "new" {
		t.Errorf("report is %+v", r)
	}
}

func TestPastTheWatchLimitChangesArePolledFor(t *testing.T) {
	path, w := filepath.Join(t.TempDir(), "title"), runningWatcher(t)
	w.err = syscall.ENOSPC
	tr := trackerOf(t, w, titleFrom(path))
	if r := tr.scan(); !strings.Contains(r.warning.Message, "max_user_watches") || r.warning.Stale {
		t.Errorf("warning is %+v", r.warning)
	}
	must(t, os.WriteFile(path, []byte("new"), 0o600))
	w.err = nil
	tr.probe.clock = func() time.Time { return time.Now().Add(pollInterval) }
	if r := tr.rescan(); r.sessions[0].Title != "new" || r.warning.Message != "" {
		t.Errorf("report is %+v", r)
	}
}

func TestALinkedFileIsFollowed(t *testing.T) {
	link, target := filepath.Join(t.TempDir(), "title"), filepath.Join(t.TempDir(), "elsewhere")
	must(t, os.WriteFile(target, nil, 0o600))
	must(t, os.Symlink(target, link))
	tr := trackerOf(t, runningWatcher(t), titleFrom(link))
	tr.scan()
	must(t, os.WriteFile(target, []byte("new"), 0o600))
	if r := tr.rescan(); r.sessions[0].Title != "new" {
		t.Errorf("report is %+v", r)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestARestPutsOffOnlyTheNextScan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scans := 0
		tr, after := follow(t, func(p *Probe) ([]Session, error) {
			if scans++; scans == 1 {
				p.Rest(time.Second)
			}
			return []Session{{ID: fmt.Sprint(scans), State: Waiting}}, nil
		})
		for _, step := range []struct {
			wait time.Duration
			scan string
		}{{0, "1"}, {time.Second - time.Millisecond, "1"}, {time.Millisecond, "2"}, {time.Millisecond, "3"}} {
			if latest := after(step.wait).sessions[0].ID; latest != step.scan {
				t.Fatalf("after another %v the latest scan is %s, want %s", step.wait, latest, step.scan)
			}
			tr.probe.inbox.wake()
		}
	})
}
