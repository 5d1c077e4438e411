package host_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"agentik/chat/agent"
	"agentik/chat/agent/host"
	"agentik/chat/agent/journal"
	mock "agentik/internal/mockmodel"
)

type rig struct {
	*testing.T
	model   *mock.Server
	home    string
	project string
}

func newRig(t *testing.T, provider string, replies ...mock.Reply) *rig {
	r := &rig{T: t, model: mock.Start(replies...), home: t.TempDir(), project: t.TempDir()}
	t.Cleanup(r.model.Close)
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if family, _, _ := strings.Cut(name, "_"); strings.Contains(" ANTHROPIC OPENAI AGENTIK XDG ", " "+family+" ") {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	for _, variable := range append(r.model.Env(provider), "HOME="+r.home) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	xdg.Reload()
	return r
}

func eachWire(t *testing.T, replies []mock.Reply, test func(*rig, *host.Host)) {
	for _, provider := range mock.Providers {
		t.Run(provider, func(t *testing.T) {
			r := newRig(t, provider, replies...)
			test(r, r.load())
		})
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) load() *host.Host {
	h, err := host.Load()
	r.must(err)
	return h
}

func (r *rig) open(h *host.Host, how host.Opening) *host.Session {
	r.Helper()
	how.Cwd = r.project
	session, err := h.Open(how)
	r.must(err)
	r.Cleanup(func() { session.Close() })
	return session
}

func (r *rig) say(session *host.Session, text string) agent.Message {
	r.Helper()
	last, err := session.Prompt(r.Context(), agent.Say(text))
	r.must(err)
	return last
}

func (r *rig) write(dir, name, text string) {
	r.must(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
	r.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func (r *rig) read(path string) string {
	text, err := os.ReadFile(path)
	r.must(err)
	return string(text)
}

func (r *rig) lastRequest() string {
	requests := r.model.Requests()
	return requests[len(requests)-1].Body
}

// holds wants the parts in order.
func (r *rig) holds(text string, parts ...string) {
	r.Helper()
	rest := text
	var found bool
	for _, part := range parts {
		if _, rest, found = strings.Cut(rest, part); !found {
			r.Fatalf("no %q in its place in %.3000s", part, text)
		}
	}
}

func (r *rig) lacks(text, part string) {
	r.Helper()
	if strings.Contains(text, part) {
		r.Fatalf("found %q in %.3000s", part, text)
	}
}

func allow(context.Context, agent.Request) (bool, error) { return true, nil }

func TestATurnStreamsAndUsesTools(t *testing.T) {
	first := mock.Reply{Thinking: "pondering", Text: "looking", Calls: []mock.Call{{Name: "read", Arguments: `{"path":"a.txt"}`}}}
	eachWire(t, []mock.Reply{first}, func(r *rig, h *host.Host) {
		r.write(r.project, "a.txt", "apples")
		r.write(r.project, "AGENTS.md", "\uFEFFUse tabs.\r\n")
		r.write(r.project, ".agents/skills/x/SKILL.md", "---\r\nname: brew\r\ndescription: >\r\n  Makes\r\n  tea\r\n---\r\nBoil.")
		events := ""
		last := r.say(r.open(h, host.Opening{OnEvent: func(event agent.Event) { events += fmt.Sprintf("%T ", event) }}), "go")
		r.holds(events, "ThinkingDelta", "TextDelta", "Replied", "ToolStarted", "ToolEnded", "TextDelta", "Replied")
		for _, part := range []string{"Use tabs.", "Makes tea", "pondering", "apples"} {
			r.holds(r.lastRequest(), part)
		}
		if want := (agent.Usage{Input: mock.InputTokens, Output: mock.OutputTokens, CacheRead: mock.CachedTokens}); last.Usage != want {
			r.Fatalf("usage %+v", last.Usage)
		}
	})
}

func TestBadCallsAreExplainedToTheModel(t *testing.T) {
	replies := []mock.Reply{
		mock.Use("teleport", `{}`), mock.Use("read", `{}`), mock.Use("read", `{"path":7}`), mock.Use("bash", `{"command":"touch x"}`),
		mock.Use("read", `{"path": "a`),
	}
	eachWire(t, replies, func(r *rig, h *host.Host) {
		r.say(r.open(h, host.Opening{}), "go")
		r.holds(r.lastRequest(), "unknown tool", "is missing", "do not fit", "nobody to ask", "not a valid JSON object")
	})
}

func TestPassingFaultsAreRetried(t *testing.T) {
	for cause, fault := range map[string]mock.Reply{"rate limit": {Status: 429, Error: "slow down"}, "cut off": {Thinking: "half", Cut: true}} {
		eachWire(t, []mock.Reply{fault}, func(r *rig, h *host.Host) {
			retried := ""
			session := r.open(h, host.Opening{OnEvent: func(event agent.Event) {
				if retry, is := event.(agent.Retrying); is {
					retried = retry.Cause.Error()
				}
			}})
			r.holds(r.say(session, "go").Text(), "done")
			r.holds(retried, cause)
			r.lacks(r.read(session.Journal.Path), "half")
		})
	}
}

func TestAReplyCutHalfWayFailsTheTurnAndIsKept(t *testing.T) {
	eachWire(t, []mock.Reply{{Text: "half", Cut: true}}, func(r *rig, h *host.Host) {
		session := r.open(h, host.Opening{})
		_, err := session.Prompt(r.Context(), agent.Say("first"))
		r.holds(fmt.Sprint(err), "cut off")
		r.say(session, "second")
		r.holds(r.lastRequest(), "first", "half", "second")
	})
}

func TestARejectedImageDoesNotSpoilTheSession(t *testing.T) {
	eachWire(t, []mock.Reply{{Status: 400, Error: "no images"}}, func(r *rig, h *host.Host) {
		session, picture := r.open(h, host.Opening{}), agent.Block{Type: agent.ImageBlock, Data: []byte("x"), MimeType: "image/png"}
		_, err := session.Prompt(r.Context(), agent.Message{Role: agent.User, Content: []agent.Block{picture}})
		r.holds(fmt.Sprint(err)+r.lastRequest(), "no images", "image/png")
		r.say(session, "never mind")
		r.lacks(r.lastRequest(), "image/png")
	})
}

func TestANearlyFullContextIsCompactedBeforeTheNextCall(t *testing.T) {
	r := newRig(t, "openai", mock.Reply{Text: "lengthy answer"}, mock.Reply{Text: "the gist"})
	r.write(r.home, ".config/agentik/config.toml", "[agent.models.'openai/mock']\ncontext = 160")
	session := r.open(r.load(), host.Opening{})
	r.say(session, "ancient")
	r.say(session, "recent")
	r.holds(r.lastRequest(), "the gist", "recent")
	r.lacks(r.lastRequest(), "ancient")
}

func TestARefusedKeyFailsTheTurnAndNotTheSession(t *testing.T) {
	eachWire(t, []mock.Reply{{Status: 401, Error: "bad key " + mock.Key}}, func(r *rig, h *host.Host) {
		session := r.open(h, host.Opening{})
		_, err := session.Prompt(r.Context(), agent.Say("first"))
		r.holds(fmt.Sprint(err), "refused the API key (401): bad key [key]")
		r.say(session, "second")
		r.holds(r.lastRequest(), "first", "second")
	})
}

func TestOverflowCompactsAndTheSummaryIsResumed(t *testing.T) {
	overflow := mock.Reply{Status: 400, Error: "prompt is too long: 9 tokens > 8 maximum"}
	eachWire(t, []mock.Reply{{Text: "lengthy answer"}, overflow, {Text: "the gist"}}, func(r *rig, h *host.Host) {
		session := r.open(h, host.Opening{})
		r.say(session, "ancient")
		r.say(session, "recent")
		r.must(session.Close())
		r.say(r.open(h, host.Opening{Resume: session.Journal.ID}), "newest")
		r.holds(r.lastRequest(), "the gist", "recent", "newest")
		r.lacks(r.lastRequest(), "ancient")
		r.holds(r.read(session.Journal.Path), "ancient")
	})
}

func TestAJournalCutAnywhereResumes(t *testing.T) {
	eachWire(t, []mock.Reply{{Calls: []mock.Call{{Name: "list", Arguments: "{}"}, {Name: "list", Arguments: "{}"}}}}, func(r *rig, h *host.Host) {
		session := r.open(h, host.Opening{})
		r.say(session, "first")
		r.must(session.Close())
		whole := r.read(session.Journal.Path)
		for end := strings.IndexByte(whole, '\n'); end < len(whole); end += 97 {
			r.write("", session.Journal.Path, whole[:end])
			for _, prompt := range []string{"second", "third"} {
				resumed := r.open(h, host.Opening{Resume: session.Journal.ID})
				r.say(resumed, prompt)
				r.must(resumed.Close())
			}
			r.holds(r.lastRequest(), "second", "third")
		}
	})
}

func TestOneWriterAndForks(t *testing.T) {
	r := newRig(t, "openai")
	h := r.load()
	session := r.open(h, host.Opening{})
	r.say(session, "trunk")
	if _, err := h.Open(host.Opening{Resume: session.Journal.ID}); !errors.Is(err, journal.ErrInUse) {
		t.Fatalf("a second writer got %v", err)
	}
	r.say(r.open(h, host.Opening{Fork: session.Journal.ID[:8]}), "twig")
	r.holds(r.lastRequest(), "trunk", "twig")
	r.lacks(r.read(session.Journal.Path), "twig")
}

func TestKeysReachNoCommandJournalOrOtherServer(t *testing.T) {
	r := newRig(t, "openai", mock.Use("bash", `{"command":"env | cut -d= -f1; cat copy"}`))
	t.Setenv("ALIAS_OF_IT", mock.Key)
	r.write(r.project, "copy", mock.Key)
	r.write(r.home, ".config/agentik/config.toml", fmt.Sprintf(`
[agent.models.local]
model = "openai/a"
base_url = %[1]q
[agent.models.vault]
model = "anthropic/b"
base_url = %[1]q
key_command = ["echo", "short-lived-key"]`, r.model.URL))
	session := r.open(r.load(), host.Opening{Approve: allow})
	r.say(session, "go")
	r.holds(r.lastRequest(), "PATH", "[key]")
	for _, secret := range []string{mock.Key, "OPENAI_API_KEY", "ALIAS_OF_IT"} {
		r.lacks(r.lastRequest()+r.read(session.Journal.Path), secret)
	}
	for _, choice := range []string{"local", "vault"} {
		r.must(session.Choose(choice))
		r.say(session, "go")
	}
	if sent := r.model.Requests(); sent[0].Key != mock.Key || sent[2].Key != "" || sent[3].Key != "short-lived-key" {
		t.Fatalf("keys %q, %q, %q", sent[0].Key, sent[2].Key, sent[3].Key)
	}
}

func TestSaysWhatToSet(t *testing.T) {
	r := newRig(t, "openai")
	for model, want := range map[string]string{"": "set AGENTIK_MODEL", "claude-x": "set ANTHROPIC_API_KEY", "gpt": "openai/NAME"} {
		t.Setenv("AGENTIK_MODEL", model)
		_, err := r.load().Open(host.Opening{Cwd: r.project})
		r.holds(fmt.Sprint(err), want)
	}
}

func TestSteeringComesAtTheNextCallAndFollowUpsAfter(t *testing.T) {
	for mode, calls := range map[string]int{"one-at-a-time": 5, "all": 3} {
		r := newRig(t, "anthropic", mock.Use("bash", `{"command":"true"}`))
		r.write(r.home, ".config/agentik/config.toml", fmt.Sprintf("[agent]\nsteering = %[1]q\nfollow_ups = %[1]q", mode))
		var session *host.Session
		session = r.open(r.load(), host.Opening{Approve: func(context.Context, agent.Request) (bool, error) {
			session.FollowUp(agent.Say("later-1"))
			session.Steer(agent.Say("steer-1"))
			session.FollowUp(agent.Say("later-2"))
			session.Steer(agent.Say("steer-2"))
			session.Steer(agent.Say("regret"))
			session.TakeBack()
			return true, nil
		}})
		r.say(session, "go")
		r.holds(r.model.Requests()[1].Body, "steer-1")
		r.holds(r.lastRequest(), "steer-1", "steer-2", "later-1", "later-2")
		r.lacks(r.lastRequest(), "regret")
		if got := len(r.model.Requests()); got != calls {
			t.Errorf("%s made %d calls", mode, got)
		}
	}
}

func TestSubagentsShareMemoryAskTheUserAndNestOnlySoDeep(t *testing.T) {
	delegate := mock.Use("subagent", `{"agent":"scout","task":"look"}`)
	r := newRig(t, "openai", delegate, delegate, delegate, mock.Use("memory", `{"key":"k","value":"treasure"}`),
		mock.Use("bash", `{"command":"true"}`), mock.Reply{Text: "inner"}, mock.Reply{Text: "outer"}, mock.Use("memory", `{"key":"k"}`))
	t.Setenv("AGENTIK_SUBAGENTS", `[{"id":"scout","model":"openai/small","tools":["bash","subagent"]}]`)
	asker := ""
	r.say(r.open(r.load(), host.Opening{Approve: func(_ context.Context, request agent.Request) (bool, error) {
		asker = request.Subagent
		return false, nil
	}}), "go")
	r.holds(asker, "scout")
	r.holds(r.model.Requests()[5].Body, "nested only 2 deep", "refused by the user", `"small"`)
	r.lacks(r.model.Requests()[5].Body, `"webfetch"`)
	r.holds(r.lastRequest(), "outer", "treasure")
}

func TestThinkingIsSentOrRefusedByCause(t *testing.T) {
	r := newRig(t, "anthropic")
	r.write(r.home, ".config/agentik/config.toml", `[agent.models]
deep = { model = "claude-a", thinking = 4000 }
small = { model = "claude-a", thinking = 500 }
large = { model = "claude-a", thinking = 32000 }
other = { model = "openai/a", base_url = "http://127.0.0.1:1", thinking = 4000, max_output = 8000 }`)
	session := r.open(r.load(), host.Opening{Model: "deep"})
	for _, choice := range []string{"small", "large", "other"} {
		r.holds(fmt.Sprint(session.Choose(choice)), choice, "thinking needs")
	}
	r.say(session, "go")
	r.holds(r.lastRequest(), `"budget_tokens":4000`)
}

func TestTheJournalNamesTheContextWindowWheneverItChanges(t *testing.T) {
	r := newRig(t, "openai")
	session := r.open(r.load(), host.Opening{})
	r.say(session, "first")
	r.say(session, "second")
	r.must(session.Close())
	r.write(r.home, ".config/agentik/config.toml", "[agent.models.'openai/mock']\ncontext = 32000")
	r.say(r.open(r.load(), host.Opening{Resume: session.Journal.ID}), "third")
	stored := r.read(session.Journal.Path)
	r.holds(stored, "model_change", `"contextWindow":128000`, "second", "model_change", `"contextWindow":32000`, "third")
	if count := strings.Count(stored, "model_change"); count != 2 {
		t.Errorf("%d changes of model", count)
	}
}
