package harnesses_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
	"agentik/monitor/history"
)

var jumps = map[string]time.Duration{"forwards by days": 72 * time.Hour, "back by hours": -3 * time.Hour}

// settable is a process table whose start times move when the clock is set, as the kernel's do.
type settable struct {
	proc.Table
	shift atomic.Int64
}

func (s *settable) shifted(processes ...proc.Process) []proc.Process {
	for i := range processes {
		processes[i].Started = processes[i].Started.Add(time.Duration(s.shift.Load()))
	}
	return processes
}

func (s *settable) All() []proc.Process { return s.shifted(s.Table.All()...) }

func (s *settable) Process(pid int) (proc.Process, bool) {
	process, alive := s.Table.Process(pid)
	return s.shifted(process)[0], alive
}

// expectJump returns a function that sets the clock. Fake actors begin on a wrong clock, which is then put right.
// Real processes stay on the real one.
func (w *world) expectJump(by time.Duration) (jump func()) {
	table := &settable{Table: proc.System{Root: os.Getpid()}}
	if w.table != nil {
		table.Table = w.table
		w.skew.Store(int64(-by))
	}
	w.options.Processes, w.options.Now = table, w.now
	return func() {
		table.shift.Store(int64(by))
		w.skew.Add(int64(by))
	}
}

// stampFiles gives every file the time of the actors' clock.
func (w *world) stampFiles() {
	must(w, filepath.WalkDir(w.home, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(path, time.Time{}, w.now())
	}))
}

func acrossJumps(t *testing.T, test func(w *world, harness monitor.Harness, jump func())) {
	for name, by := range jumps {
		t.Run(name, func(t *testing.T) {
			conform(t, func(w *world, harness monitor.Harness) { test(w, harness, w.expectJump(by)) })
		})
	}
}

func TestSettingTheClockChangesNoState(t *testing.T) {
	acrossJumps(t, func(w *world, harness monitor.Harness, jump func()) {
		busy, quiet, other := w.start(harness, "shop"), w.start(harness, "blog"), w.start(harness, "wiki")
		for _, a := range []actor{busy, quiet, other} {
			a.prompt("Hello")
		}
		quiet.finish("Hi")
		w.stampFiles()
		r := w.record()
		r.Await(quiet.id, monitor.Waiting)

		jump()
		other.kill() // which brings a new look at processes
		r.Await(other.id, monitor.Failed)
		busy.call("make")
		r.Await(busy.id, monitor.Running, lastTool(monitor.ToolRunning))
		busy.result("ok")
		busy.finish("Done")
		r.Await(busy.id, monitor.Waiting, turn(monitor.TurnCompleted))
		busy.prompt("Again")
		s := r.Await(busy.id, monitor.Running, func(s monitor.Session) bool { return s.Prompt == "Again" })
		if w.table != nil && w.now().Sub(s.LastActivity).Abs() > time.Hour {
			w.Errorf("its last activity is %v at %v", s.LastActivity, w.now())
		}
		r.Await(other.id, monitor.Failed)
		want := []monitor.State{monitor.Running, monitor.Waiting, monitor.Running}
		if !slices.Equal(r.States(busy.id), want) || slices.ContainsFunc(r.States(quiet.id), func(s monitor.State) bool { return !s.Live() }) {
			w.Errorf("one went through %v, and the quiet one through %v", r.States(busy.id), r.States(quiet.id))
		}
	})
}

func TestSettingTheClockLosesAndDoublesNoUsage(t *testing.T) {
	acrossJumps(t, func(w *world, harness monitor.Harness, jump func()) {
		a := w.start(harness, "shop")
		past := history.History{Monitor: w.later(0), UsageStore: w.path("usage.db")}
		requests := func() (sum int64) {
			report, err := past.Usage(w.Context(), history.Query{By: history.BySession})
			must(w, err)
			for _, row := range report.Rows {
				sum += row.Requests
			}
			return sum
		}
		a.prompt("Hello")
		a.finish("Hi")
		w.stampFiles()
		before := requests()
		jump()
		a.prompt("Again")
		a.finish("Hi again")
		after := requests()
		w.stampFiles() // a new time alone has a journal read again
		if again := requests(); before != 1 || after != 2 || again != 2 {
			w.Errorf("%d requests, then %d, then %d", before, after, again)
		}
	})
}

func TestAForkCountsItsOwnCallsAfterTheClockIsSetBack(t *testing.T) {
	for harness, content := range map[monitor.Harness]string{
		monitor.OMP: `{"type":"session","id":"b","parentSession":"a","timestamp":"2027-01-01T12:00:00Z"}
{"type":"message","timestamp":"2027-01-01T11:00:00Z","message":{"role":"assistant","usage":{"output":100}}}
{"type":"message","timestamp":"2027-01-01T12:00:01Z","message":{"role":"user"}}
{"type":"message","timestamp":"2027-01-01T09:00:02Z","message":{"role":"assistant","usage":{"output":1}}}
`,
		monitor.Codex: `{"type":"session_meta","timestamp":"2027-01-01T12:00:00Z","payload":{"id":"b","forked_from_id":"a"}}
{"type":"session_meta","timestamp":"2027-01-01T12:00:00Z","payload":{"id":"a"}}
{"type":"token_usage_record","timestamp":"2027-01-01T12:00:00Z","payload":{"usage":{"output_tokens":100}}}
{"type":"token_usage_record","timestamp":"2027-01-01T09:00:02Z","payload":{"usage":{"output_tokens":1}}}
`,
	} {
		if s := digestOf(t, formats[harness], filepath.Join(t.TempDir(), "fork"), []byte(content), nil, monitor.AllKinds); s.Tokens.Output != 1 {
			t.Errorf("%s: %+v", harness, s.Tokens)
		}
	}
}

func TestANewSessionTakesOverAfterTheClockIsSetBack(t *testing.T) {
	w := newTableWorld(t)
	jump := w.expectJump(-3 * time.Hour)
	process, id := w.spawn("pi", "/shop")
	first := piJournal(w, process, id)
	first.prompt("Hello")
	first.finish("Hi")
	w.stampFiles()
	r := w.record()
	r.Await(first.id, monitor.Waiting)
	jump()
	second := piJournal(w, process, "second")
	second.prompt("Something new")
	r.Await(second.id, monitor.Running)
	r.Await(first.id, monitor.Completed)
}
