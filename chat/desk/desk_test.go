package desk_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentik/chat/desk"
	"agentik/chat/desk/desktest"
	"agentik/chat/inbox"
	"agentik/monitor"
)

var shop = desk.Sender{Client: "deploy", Cwd: "/src/shop"}

func question(from desk.Sender) desk.Asking {
	return desk.Asking{Sender: from, Timeout: time.Hour, Request: inbox.Request{Title: "Go?", Options: []inbox.Option{{ID: "y", Label: "Yes"}}}}
}

// ask returns once the request is pending or refused. The channel says how it ended.
func ask(ctx context.Context, r *desktest.Rig, asking desk.Asking) <-chan string {
	ended, settled := make(chan string, 1), make(chan struct{}, 2)
	go func() {
		outcome, err := r.Client.Ask(ctx, asking, func(inbox.ID) { settled <- struct{}{} })
		ended <- fmt.Sprint(outcome.Ending, " ", err)
		settled <- struct{}{}
	}()
	<-settled
	return ended
}

func rows(r *desktest.Rig, after time.Duration, sessions ...monitor.Session) string {
	var shown []string
	for _, s := range r.Observe(monitor.Snapshot{Sessions: sessions}, time.Now().Add(after)).Snapshot.Sessions {
		shown = append(shown, strings.TrimSpace(fmt.Sprint(s.Harness, " ", s.State, " ", s.Summary())))
	}
	return strings.Join(shown, ", ")
}

func want(t *testing.T, got, wanted string) {
	if t.Helper(); got != wanted {
		t.Fatalf("got %q, want %q", got, wanted)
	}
}

func report(t *testing.T, r *desktest.Rig, from desk.Sender, phase desk.Phase, message string) {
	if err := r.Client.Report(t.Context(), desk.Status{Sender: from, Phase: phase, Message: message}); err != nil {
		t.Fatal(err)
	}
}

func TestARequestJoinsOnlyTheSessionThatIsCertain(t *testing.T) {
	parent := monitor.Session{ID: "a", Harness: monitor.Claude, State: monitor.Running, PID: os.Getppid(), Ownership: monitor.Proven}
	other := monitor.Session{ID: "b", Harness: monitor.Codex, State: monitor.Running}
	hosted, twin, ended, far := parent, parent, other, other
	hosted.Ownership, twin.ID, ended.State, far.Host = monitor.Hosted, "c", monitor.Completed, "build"
	for _, c := range []struct {
		id       string
		sessions []monitor.Session
		want     string
	}{
		{"", []monitor.Session{parent, other}, "claude blocked Go?, codex running"},
		{"claude_stale", []monitor.Session{parent}, "claude blocked Go?"},
		{"codex_b", []monitor.Session{parent, other}, "claude running, codex blocked Go?"},
		{"b", []monitor.Session{other}, "codex blocked Go?"},
		{"unlisted", []monitor.Session{hosted}, "claude running, script blocked Go?"},
		{"", []monitor.Session{parent, twin}, "claude running, claude running, script blocked Go?"},
		{"b", []monitor.Session{ended}, "script blocked Go?, codex completed"},
		{"b", []monitor.Session{far}, "codex running, script blocked Go?"},
	} {
		r, from := desktest.Start(t), shop
		from.Session = c.id
		ask(t.Context(), r, question(from))
		want(t, rows(r, 0, c.sessions...), c.want)
		want(t, rows(r, 0), "script blocked Go?") // it stays answerable when its session goes
	}
}

func TestStatusesMakeARowThatEndsOrExpires(t *testing.T) {
	r := desktest.Start(t)
	report(t, r, shop, "linting", "src\x1b[2J")
	want(t, rows(r, desk.ExpireAfter-time.Minute), "script running linting: src[2J")
	ended := ask(t.Context(), r, question(shop))
	want(t, rows(r, 0), "script blocked Go?")
	r.Choose("y")
	want(t, <-ended, "answered <nil>")
	want(t, rows(r, 0), "script running linting: src[2J")
	want(t, rows(r, desk.ExpireAfter), "")
	report(t, r, shop, desk.Failed, "No disk")
	want(t, rows(r, 0), "script failed No disk")
	want(t, rows(r, monitor.RecentFor), "")
}

func TestAStatusNeverChangesAMonitoredStateAndEndsWithItsTurn(t *testing.T) {
	r, from := desktest.Start(t), shop
	from.Session = "codex_b"
	session := monitor.Session{ID: "b", Harness: monitor.Codex, State: monitor.Running, Task: "Own task"}
	report(t, r, from, desk.Done, "Early")
	want(t, rows(r, 0, session), "codex running Early")
	report(t, r, from, desk.Blocked, "Stuck")
	want(t, rows(r, 0, session), "codex running Stuck")
	session.TurnStarted = time.Now()
	want(t, rows(r, 0, session), "codex running Own task")
}

func TestAStatusThatOutrunsTheMonitorJoinsItsAncestorLater(t *testing.T) {
	r := desktest.Start(t)
	report(t, r, shop, desk.Working, "Early")
	parent := monitor.Session{ID: "a", Harness: monitor.Claude, State: monitor.Running, PID: os.Getppid(), Ownership: monitor.Proven}
	want(t, rows(r, 0, parent), "claude running Early")
}

func TestAMirrorGoesWhenItsPromptHasComeAndGone(t *testing.T) {
	r, asking := desktest.Start(t), question(shop)
	asking.Mirror, asking.Sender.Session = true, "claude_a"
	session := monitor.Session{ID: "a", Harness: monitor.Claude, State: monitor.Running}
	child := monitor.Session{ID: "sub", Parent: "a", Harness: monitor.Claude, State: monitor.Blocked}
	ended := ask(t.Context(), r, asking)
	want(t, rows(r, 0, session), "claude blocked Go?")
	want(t, rows(r, 0, session, child), "claude blocked Go?, claude blocked")
	want(t, rows(r, 0, session), "claude running")
	want(t, <-ended, "elsewhere <nil>")
}

func TestAnExcludedProjectIsRefusedAndHidden(t *testing.T) {
	r := desktest.Start(t)
	report(t, r, shop, desk.Working, "Building")
	answered := ask(t.Context(), r, question(shop))
	r.Choose("y")
	<-answered
	pending := ask(t.Context(), r, question(shop))
	r.Exclude(monitor.Exclude([]string{"Shop"}, "/"))
	want(t, rows(r, 0), "")
	want(t, <-pending, " "+desk.ErrExcluded.Error())
	want(t, <-ask(t.Context(), r, question(shop)), " "+desk.ErrExcluded.Error())
	err := r.Client.Report(t.Context(), desk.Status{Sender: shop, Message: "Building"})
	if hidden, _ := r.Log(); len(hidden) > 0 || !errors.Is(err, desk.ErrExcluded) {
		t.Fatal(hidden, err)
	}
	r.Exclude(monitor.Exclusions{})
	if kept, _ := r.Log(); len(kept) != 1 {
		t.Fatal(kept)
	}
}

func TestAFloodIsRefusedAndPushesNothingOut(t *testing.T) {
	r := desktest.Start(t)
	first := ask(t.Context(), r, question(shop))
	for range desk.MaxRequests - 1 {
		ask(t.Context(), r, question(shop))
	}
	want(t, <-ask(t.Context(), r, question(shop)), " the request was refused: the limit of 1000 pending requests is reached")
	go func() { _, _ = r.Inbox.Ask(t.Context(), inbox.Request{Title: "A chat's"}) }()
	if err := r.Inbox.Answer(r.Pending(desk.MaxRequests + 1)[0].ID, inbox.Answer{Action: inbox.Choose, Option: "y"}); err != nil {
		t.Fatal(err)
	}
	want(t, <-first, "answered <nil>")

	for i := range desk.MaxRows {
		report(t, r, desk.Sender{Cwd: "/", Session: fmt.Sprint(i)}, desk.Working, "Busy")
	}
	if err := r.Client.Report(t.Context(), desk.Status{Sender: shop, Message: "One more"}); err == nil {
		t.Fatal("there is no limit on rows")
	}
	report(t, r, desk.Sender{Cwd: "/", Session: "0"}, desk.Done, "Over")
	report(t, r, shop, desk.Working, "One more")
}

func TestTheLogIsPrivateBoundedAndSurvivesATornLine(t *testing.T) {
	r, asking := desktest.Start(t), question(shop)
	asking.Timeout, asking.Request.Body, asking.Request.Command = 0, strings.Repeat("界", 9000), strings.Repeat("界", 9000)
	for range 400 {
		want(t, <-ask(t.Context(), r, asking), "expired <nil>")
	}
	torn, err := os.OpenFile(filepath.Join(r.LogDir, "log.jsonl"), os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(torn, `{"version":1,"ti`)
	torn.Close()
	asking = question(shop)
	asking.Request = inbox.Request{Title: "Sign in", Fields: []inbox.Field{{Name: "key", Kind: inbox.Text}}}
	ended := ask(t.Context(), r, asking)
	r.Answer(inbox.Answer{Action: inbox.Submit, Values: inbox.Values{"key": {Text: "hunter2"}}})
	<-ended

	entries, err := r.Log()
	if err != nil || len(entries) < 100 || len(entries) > 390 || entries[0].Action != inbox.Submit || entries[1].Ending != desk.Expired {
		t.Fatal(len(entries), err)
	}
	files, _ := filepath.Glob(filepath.Join(r.LogDir, "*"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		if info, _ := os.Stat(file); info.Mode() != 0o600 || len(text) > desk.MaxLogFile+4096 || strings.Contains(string(text), "hunter2") {
			t.Errorf("%s: %v, %d bytes", file, info.Mode(), len(text))
		}
	}
}
