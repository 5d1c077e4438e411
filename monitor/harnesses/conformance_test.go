package harnesses_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/monitor/monitortest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// conform runs a test once for every harness.
func conform(t *testing.T, test func(w *world, harness monitor.Harness)) {
	t.Parallel()
	for _, driver := range harnesses.Drivers {
		t.Run(string(driver.Harness), func(t *testing.T) {
			t.Parallel()
			test(newWorld(t, driver.Harness), driver.Harness)
		})
	}
}

func (w *world) record() *monitortest.Recorder {
	return monitortest.Record(w, harnesses.Monitor(w.options))
}

// later returns a monitor whose clock is ahead.
func (w *world) later(by time.Duration) *monitor.Monitor {
	options := w.options
	options.Now = func() time.Time { return time.Now().Add(by) }
	return harnesses.Monitor(options)
}

func (w *world) find(snapshot monitor.Snapshot, id string) monitor.Session {
	w.Helper()
	session, err := snapshot.Find(id)
	must(w, err)
	return session
}

func lastTool(status monitor.ToolStatus) func(monitor.Session) bool {
	return func(s monitor.Session) bool { return len(s.Tools) > 0 && s.Tools[len(s.Tools)-1].Status == status }
}

func turn(want monitor.Turn) func(monitor.Session) bool {
	return func(s monitor.Session) bool { return s.LastTurn == want }
}

func TestAHarnessFirstUsedLaterIsFollowedThroughItsLife(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		r := w.record()
		a := w.start(harness, "shop")
		a.prompt("Fix the cart")
		s := r.Await(a.id, monitor.Running, func(s monitor.Session) bool { return s.Prompt == "Fix the cart" })
		if s.Harness != harness || s.Project != "shop" || s.PID == 0 || s.Evidence == "" || s.Started.IsZero() {
			w.Errorf("running: %+v", s)
		}
		a.call("go test ./...")
		if s = r.Await(a.id, monitor.Running, lastTool(monitor.ToolRunning)); s.Work != monitor.Verifying || s.Tools[0].Input != "go test ./..." {
			w.Errorf("calling: %+v", s)
		}
		a.result("ok")
		a.finish("All fixed.")
		s = r.Await(a.id, monitor.Waiting, turn(monitor.TurnCompleted), lastTool(monitor.ToolSucceeded))
		if s.Reply != "All fixed." || s.Model == "" || s.Tokens.Output == 0 || !strings.Contains(s.Tools[0].Result, "ok") {
			w.Errorf("waiting: %+v", s)
		}
		if err := r.CheckUnowned(w.Context(), s.Key()); !errors.Is(err, monitor.ErrOwned) {
			w.Errorf("a live session may be resumed: %v", err)
		}
		a.kill()
		if s = r.Await(a.id, monitor.Completed); s.PID != 0 || s.Ended.IsZero() {
			w.Errorf("completed: %+v", s)
		}
		if w.table != nil { // real processes of tests that run beside this one may count as owners
			must(w, r.CheckUnowned(w.Context(), s.Key()))
		}
	})
}

func TestDyingMidToolIsAFailureThatLeavesOthersAlone(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		a, other := w.start(harness, "shop"), w.start(harness, "blog")
		other.prompt("Write a post")
		a.prompt("Run it")
		a.call("sleep 300")
		r := w.record()
		r.Await(a.id, monitor.Running)
		a.kill()
		r.Await(a.id, monitor.Failed, lastTool(monitor.ToolUnknown))
		r.Await(other.id, monitor.Running)
		if states := r.States(a.id); slices.Contains(states, monitor.Completed) {
			w.Errorf("states were %v", states)
		}
	})
}

func TestAllowedCallsAndProseNeverBlockAndFinishOnce(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		a := w.start(harness, "shop")
		a.prompt("Do everything")
		r := w.record()
		r.Await(a.id, monitor.Running)
		for i := range 100 {
			a.call(fmt.Sprint("step ", i))
			a.result("Do you want to proceed? (y/n)")
		}
		a.finish("Shall I deploy? Yes or no?")
		s := r.Await(a.id, monitor.Waiting)
		if states := r.States(a.id); !slices.Equal(states, []monitor.State{monitor.Running, monitor.Waiting}) {
			w.Errorf("states were %v", states)
		}
		if len(s.Tools) != monitor.MaxTools || s.Tools[monitor.MaxTools-1].Input != "step 99" || s.Prompt != "Do everything" {
			w.Errorf("session is %+v", s)
		}
	})
}

func TestQuestionsInterruptsAndErrorsStopTheRun(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		r := w.record()
		a := w.start(harness, "shop")
		a.prompt("Pick one")
		r.Await(a.id, monitor.Running)
		if a.ask != nil {
			a.ask("Which database?", "SQLite")
			want := monitor.Question{Kind: monitor.AsksAnswer, Text: "Which database?", Choices: []monitor.Choice{{Label: "SQLite"}}}
			r.Await(a.id, monitor.Blocked, func(s monitor.Session) bool { return cmp.Equal(s.Question, want) })
			a.result("SQLite")
			r.Await(a.id, monitor.Running, func(s monitor.Session) bool { return s.Question.Text == "" })
		}
		if a.interrupt != nil {
			a.interrupt()
			r.Await(a.id, monitor.Waiting, turn(monitor.TurnCancelled))
			a.prompt("Again")
			a.fail("Overloaded")
			r.Await(a.id, monitor.Waiting, turn(monitor.TurnFailed), func(s monitor.Session) bool { return strings.Contains(s.Failure, "Overloaded") })
		}
		a.kill()
		r.Await(a.id, monitor.Failed)
	})
}

func TestAgeEndsNoLiveSessionAndHidesOldOutcomes(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		quiet, gone := w.start(harness, "shop"), w.start(harness, "blog")
		for _, a := range []actor{quiet, gone} {
			a.prompt("Hello")
			a.finish("Hi")
		}
		gone.kill()
		tomorrow := w.later(25 * time.Hour)
		if live := tomorrow.Scan(w.Context(), monitor.LiveAndRecent); len(live.Sessions) != 1 || w.find(live, quiet.id).State != monitor.Waiting {
			w.Errorf("live and recent: %+v", live)
		}
		old := w.find(tomorrow.Scan(w.Context(), monitor.All), gone.id)
		page, err := tomorrow.Transcript(w.Context(), old.Key(), monitor.PageRequest{})
		if old.State != monitor.Completed || err != nil || len(page.Messages) != 2 {
			w.Errorf("old session %+v has %+v, %v", old, page, err)
		}
	})
}

func TestAnExcludedProjectAppearsNowhere(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		secret, open := w.start(harness, "secret"), w.start(harness, "shop")
		secret.prompt("Hello")
		open.prompt("Hello")
		r := w.record()
		key := new(r.Await(secret.id, monitor.Running)).Key()
		for _, excluded := range []string{"Secret", "~/src/secret/", w.path("src/secret")} {
			r.SetExcluded([]string{excluded})
			only := func(s monitor.Snapshot) bool { return len(s.Sessions) == 1 && s.Sessions[0].ID == open.id }
			r.Until("hidden", only)
			if _, err := r.Transcript(w.Context(), key, monitor.PageRequest{}); !only(r.Scan(w.Context(), monitor.All)) || !errors.Is(err, monitor.ErrNoSession) {
				w.Errorf("%q still shows; its transcript gives %v", excluded, err)
			}
			r.SetExcluded(nil)
			r.Await(secret.id, monitor.Running)
		}
	})
}

func TestPagesJoinUpInBothDirections(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		a := w.start(harness, "shop")
		var want []string
		for i := range 30 {
			a.prompt(fmt.Sprint("prompt ", i))
			a.call(fmt.Sprint("call ", i))
			a.result(strings.Repeat("output ", 600))
			a.finish(fmt.Sprint("reply ", i))
			want = append(want, fmt.Sprint("user prompt ", i), fmt.Sprint("tool call ", i, " succeeded"), fmt.Sprint("assistant reply ", i))
		}
		r := w.record()
		read := func(direction monitor.Direction, cursor monitor.Cursor) monitor.Page {
			page, err := r.Transcript(w.Context(), monitor.Key{Harness: harness, ID: a.id}, monitor.PageRequest{Direction: direction, Cursor: cursor, Limit: 7})
			must(w, err)
			return page
		}
		page := read(monitor.Latest, 0)
		end, backward := page.Next, describe(page)
		for page.HasOlder {
			page = read(monitor.Before, page.Start)
			backward = append(describe(page), backward...)
		}
		var forward []string
		for page = (monitor.Page{HasNewer: true}); page.HasNewer; {
			page = read(monitor.From, page.Next)
			forward = append(forward, describe(page)...)
		}
		if diff := cmp.Diff(want, backward) + cmp.Diff(want, forward); diff != "" {
			w.Fatal(diff)
		}

		a.prompt("more")
		a.call("slow")
		r.Await(a.id, monitor.Running, lastTool(monitor.ToolRunning))
		page = read(monitor.From, end)
		a.result("done")
		got := append(describe(page), describe(read(monitor.From, page.Next))...)
		if diff := cmp.Diff([]string{"user more", "tool slow running", "tool slow succeeded"}, got); diff != "" {
			w.Error(diff)
		}
	})
}

func describe(page monitor.Page) []string {
	var lines []string
	for _, m := range page.Messages {
		line := string(m.Role) + " " + m.Text + m.Tool.Input
		if m.Role == monitor.RoleTool {
			line += " " + string(m.Tool.Status)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestHostileTextIsBoundedAndInert(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		hostile := "\x1b]0;title\a\x1b[31m\u202Eevil\r\n" + strings.Repeat("long ", 100_000)
		a := w.start(harness, "shop")
		a.prompt(hostile)
		a.call(hostile)
		a.result(hostile)
		a.finish(hostile)
		s := w.find(w.later(time.Second).Scan(w.Context(), monitor.LiveAndRecent), a.id)
		text := fmt.Sprint(s.Title, s.Prompt, s.Reply, s.Tools[0].Input, s.Tools[0].Result)
		if s.State != monitor.Waiting || len(text) > 3000 || strings.ContainsAny(text, "\x1b\a\r\u202E") || !utf8.ValidString(text) {
			w.Errorf("%s with %d bytes: %.300q", s.State, len(text), text)
		}
	})
}

func TestRubbishAmongJournalsDisturbsNothing(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		a := w.start(harness, "shop")
		a.prompt("Hello")
		r := w.record()
		r.Await(a.id, monitor.Running)
		dir, name := filepath.Split(a.journal)
		sibling := func(mark string) string { return dir + strings.Replace(name, ".", mark+".", 1) }
		must(w, syscall.Mkfifo(sibling("-fifo"), 0o600))
		must(w, os.Symlink(sibling("-loop"), sibling("-loop")))
		must(w, os.Symlink("..", filepath.Join(dir, "up")))
		w.write(sibling("-binary"), "\x00\xff\n{\n[]\n")
		if filepath.Ext(name) != ".db" {
			w.appendTo(a.journal, "\r\n\xff\xfe\n"+`{"type":"new-kind"}`+"\r\n"+`{"type":7,"message":[],"payload":"x","timestamp":{}}`+"\n"+`{"type":"user","mess`+"\n")
		}
		a.finish("Still here")
		r.Await(a.id, monitor.Waiting, func(s monitor.Session) bool { return s.Reply == "Still here" })
		if all := r.Scan(w.Context(), monitor.All); len(all.Sessions) != 1 || len(all.Warnings) > 0 {
			w.Errorf("all: %+v", all)
		}
	})
}

func TestObservingChangesNoFile(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		a := w.start(harness, "shop")
		a.prompt("Hello")
		before := w.files()
		s := w.record().Await(a.id, monitor.Running)
		_, err := w.later(0).Transcript(w.Context(), s.Key(), monitor.PageRequest{})
		must(w, err)
		if after := w.files(); !maps.Equal(before, after) {
			w.Error(cmp.Diff(before, after))
		}
	})
}

// files describes every file but SQLite's shared memory, which every reader uses.
func (w *world) files() map[string]string {
	found := map[string]string{}
	must(w, filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || strings.HasSuffix(path, "-shm") {
			return err
		}
		info, err := entry.Info()
		found[path] = fmt.Sprint(info.Size(), info.ModTime(), info.Mode())
		return err
	}))
	return found
}
