package inbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"agentik/internal/control"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var yesOrNo = Request{Title: "Deploy?", Options: []Option{{ID: "yes", Kind: AllowOnce}, {ID: "no", Kind: RejectOnce}}}

// source is one caller of Ask.
type source struct {
	id       ID
	withdraw context.CancelFunc
	done     chan struct{}
	answer   Answer
	err      error
}

func ask(in *Inbox, request Request) *source {
	ctx, withdraw := context.WithCancel(context.Background())
	s := &source{withdraw: withdraw, done: make(chan struct{})}
	go func() {
		s.answer, s.err = in.Ask(ctx, request)
		close(s.done)
	}()
	synctest.Wait()
	if pending := in.Pending(); len(pending) > 0 {
		s.id = pending[len(pending)-1].ID
	}
	return s
}

// Answers and withdrawals race in any order. A source gets the one answer that was accepted, or none.
func TestOneAnswerForEachRequest(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		moves := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]string{"yes", "no", "maybe", "withdraw"}), 0, 6), 1, 5).Draw(rt, "moves")
		var faults []string
		synctest.Test(t, func(*testing.T) {
			in := New()
			var sources []*source
			var mu sync.Mutex
			accepted := map[ID][]string{}
			for range moves {
				sources = append(sources, ask(in, yesOrNo))
			}
			for i, s := range sources {
				for _, move := range moves[i] {
					go func() {
						if move == "withdraw" {
							s.withdraw()
						} else if in.Answer(s.id, Answer{Action: Choose, Option: move}) == nil {
							mu.Lock()
							defer mu.Unlock()
							accepted[s.id] = append(accepted[s.id], move)
						}
					}()
				}
			}
			synctest.Wait()
			for _, s := range sources {
				s.withdraw()
				<-s.done
				got := accepted[s.id]
				if len(got) > 1 || strings.Join(got, "") != s.answer.Option || s.answer.Option == "maybe" || (s.err == nil) != (len(got) == 1) {
					faults = append(faults, fmt.Sprintf("accepted %v, and the source got %+v, %v", got, s.answer, s.err))
				}
				if err := in.Answer(s.id, Answer{Action: Cancel}); !errors.Is(err, ErrGone) {
					faults = append(faults, fmt.Sprint("a late answer gave ", err))
				}
			}
			if len(in.Pending()) > 0 || in.held != 0 {
				faults = append(faults, "something is still held")
			}
		})
		if faults != nil {
			rt.Fatal(faults)
		}
	})
}

func TestAFullInboxRefusesAndKeepsWhatItHas(t *testing.T) {
	large, ofOneRun := yesOrNo, yesOrNo
	large.Body, ofOneRun.Run = strings.Repeat("x", MaxSize-100), "run"
	for room, request := range map[int]Request{MaxPending: yesOrNo, MaxPerRun: ofOneRun, MaxHeld / MaxSize: large} {
		synctest.Test(t, func(t *testing.T) {
			in := New()
			for range room {
				defer ask(in, request).withdraw()
			}
			first := in.Pending()[0].ID
			if _, err := in.Ask(t.Context(), request); !errors.Is(err, ErrRefused) || len(in.Pending()) != room || in.Pending()[0].ID != first {
				t.Errorf("with room for %d: %v, and %d pending", room, err, len(in.Pending()))
			}
		})
	}
}

func TestRequestsThatCannotBeShownAreRefused(t *testing.T) {
	for cause, request := range map[string]Request{
		"no title":            {Title: " "},
		"4096 bytes":          {Title: strings.Repeat("x", MaxTitle+1)},
		"2 MiB":               {Title: "t", Diffs: []Diff{{New: strings.Repeat("x", MaxSize)}}},
		"100 options":         {Title: "t", Options: make([]Option, MaxOptions+1)},
		"two options":         {Title: "t", Options: []Option{{ID: "a"}, {ID: "a"}}},
		"two fields":          {Title: "t", Fields: []Field{{Name: "a", Kind: Text}, {Name: "a", Kind: Text}}},
		"unsupported pattern": {Title: "t", Fields: []Field{{Kind: Text, Pattern: "(?=x)"}}},
	} {
		if _, err := New().Ask(t.Context(), request); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), cause) {
			t.Errorf("want a refusal with %q, got %v", cause, err)
		}
	}
}

func TestFieldCheck(t *testing.T) {
	choices := []Option{{ID: "a"}, {ID: "b"}}
	for _, c := range []struct {
		field     Field
		good, bad Value
	}{
		{Field{Kind: Text, Required: true}, Value{Text: "x"}, Value{Text: " "}},
		{Field{Kind: Text, Max: new(2.0)}, Value{Text: "éé"}, Value{Text: "abc"}},
		{Field{Kind: Text, Pattern: "^[a-z]+$"}, Value{}, Value{Text: "A"}},
		{Field{Kind: Text, Format: Email}, Value{Text: "a@b.org"}, Value{Text: "A <a@b.org>"}},
		{Field{Kind: Text, Format: URI}, Value{Text: "https://b.org"}, Value{Text: "b.org"}},
		{Field{Kind: Text, Format: Date}, Value{Text: "2027-02-28"}, Value{Text: "2027-02-29"}},
		{Field{Kind: Text, Format: DateTime}, Value{Text: "2027-02-28T09:00:00+01:00"}, Value{Text: "2027-02-28"}},
		{Field{Kind: Number}, Value{Text: " -0.5 "}, Value{Text: "NaN"}},
		{Field{Kind: Integer}, Value{Text: "12"}, Value{Text: "1.5"}},
		{Field{Kind: Integer}, Value{Text: "9007199254740991"}, Value{Text: "9007199254740993"}},
		{Field{Kind: OneOf, Choices: choices}, Value{Chosen: []string{"b"}}, Value{Chosen: []string{"a", "b"}}},
		{Field{Kind: AnyOf, Choices: choices, Min: new(2.0)}, Value{Chosen: []string{"b", "a"}}, Value{Chosen: []string{"a", "a"}}},
	} {
		if good, bad := c.field.Check(c.good), c.field.Check(c.bad); good != nil || bad == nil {
			t.Errorf("%+v: %+v gave %v, and %+v gave %v", c.field, c.good, good, c.bad, bad)
		}
	}
}

func TestAnotherProcessAsksOverTheSocket(t *testing.T) {
	dir, in := t.TempDir(), New()
	if _, err := Remote(dir)(t.Context(), yesOrNo); !errors.Is(err, control.ErrNotRunning) {
		t.Fatalf("with no Agentik: %v", err)
	}
	server, err := control.Listen(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	in.Register(server)
	serving, quit := context.WithCancel(t.Context())
	defer quit()
	go server.Serve(serving)
	await := func(count int) {
		for len(in.Pending()) != count {
			<-in.Changed()
		}
	}
	try := func(ctx context.Context, act func(Request)) (Answer, error) {
		await(0)
		acted := make(chan struct{})
		defer func() { <-acted }()
		go func() {
			defer close(acted)
			await(1)
			act(in.Pending()[0])
		}()
		forged := yesOrNo
		forged.ID, forged.From.PID = "chosen", 1
		return Remote(dir)(ctx, forged)
	}

	answer, err := try(t.Context(), func(request Request) {
		if request.ID == "chosen" || request.From.PID != os.Getpid() {
			t.Errorf("the sender named itself: %+v", request)
		}
		_ = in.Answer(request.ID, Answer{Action: Choose, Option: "no"})
	})
	if err != nil || answer.Option != "no" {
		t.Errorf("got %+v, %v", answer, err)
	}
	leaving, leave := context.WithCancel(t.Context())
	if answer, err := try(leaving, func(Request) { leave() }); err == nil {
		t.Errorf("a sender that left got %+v", answer)
	}
	if answer, err := try(t.Context(), func(Request) { quit() }); err == nil {
		t.Errorf("an Agentik that quit gave %+v", answer)
	}
}
