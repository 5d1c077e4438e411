package host_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agentik/chat/agent"
	"agentik/chat/agent/host"
	mock "agentik/internal/mockmodel"
)

func TestTheSDKsSendNothingOfTheirOwnFinding(t *testing.T) {
	const secret = "gateway-secret-1234"
	setUps := map[string]func(*rig){
		"headers": func(r *rig) {
			r.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway-Key: "+secret)
			r.Setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: "+secret)
		},
		"a profile": func(r *rig) {
			r.write(r.home, ".config/anthropic/configs/default.json", `{"authentication":{"type":"user_oauth"},"workspace_id":"`+secret+`"}`)
		},
		"federation": func(r *rig) {
			r.Setenv("ANTHROPIC_FEDERATION_RULE_ID", "rule")
			r.Setenv("ANTHROPIC_ORGANIZATION_ID", "organisation")
			r.Setenv("ANTHROPIC_IDENTITY_TOKEN", secret)
		},
	}
	for name, setUp := range setUps {
		for _, provider := range mock.Providers {
			t.Run(name+" "+provider, func(t *testing.T) {
				r := newRig(t, provider, mock.Use("bash", `{"command":"env"}`))
				setUp(r)
				r.write(r.home, ".config/agentik/config.toml", fmt.Sprintf("[agent.models.other]\nmodel = '%s/a'\nbase_url = %q", provider, r.model.URL))
				r.say(r.open(r.load(), host.Opening{Model: "other", Approve: allow}), "go")
				r.holds(r.lastRequest(), "PATH=")
				r.lacks(r.lastRequest(), "ANTHROPIC_API_KEY")
				r.lacks(fmt.Sprint(r.model.Requests()), secret)
			})
		}
	}
}

func TestAKeyCommandIsGivenNoStandInKey(t *testing.T) {
	r := newRig(t, "openai")
	r.write(r.home, ".config/agentik/config.toml", `[agent.models.'openai/mock']
key_command = ["sh", "-c", "echo ${ANTHROPIC_API_KEY:-from-the-vault}"]`)
	r.say(r.open(r.load(), host.Opening{}), "go")
	r.holds(r.model.Requests()[0].Key, "from-the-vault")
}

func TestAReplyThatTheProviderGaveUpIsNotComplete(t *testing.T) {
	r := newRig(t, "openai", mock.Reply{Text: "half", Finish: "insufficient_system_resource"})
	_, err := r.open(r.load(), host.Opening{}).Prompt(r.Context(), agent.Say("go"))
	r.holds(fmt.Sprint(err), "gave up")
}

func TestAFaultInsideAStreamHasNoStatus(t *testing.T) {
	eachWire(t, []mock.Reply{{Text: "half", Error: "Overloaded", ErrorType: "overloaded_error"}}, func(r *rig, h *host.Host) {
		_, err := r.open(h, host.Opening{}).Prompt(r.Context(), agent.Say("go"))
		r.holds(fmt.Sprint(err), "the model call failed: Overloaded")
	})
}

func TestSpentCreditIsNotWaitedFor(t *testing.T) {
	r := newRig(t, "openai", mock.Reply{Status: http.StatusTooManyRequests, Error: "check your plan", ErrorType: "insufficient_quota"})
	_, err := r.open(r.load(), host.Opening{}).Prompt(r.Context(), agent.Say("go"))
	r.holds(fmt.Sprint(err), "quota is used up (429): check your plan")
}

func TestCallsShareAConnection(t *testing.T) {
	const calls = 10
	eachWire(t, nil, func(r *rig, h *host.Host) {
		session, connections := r.open(h, host.Opening{}), map[string]bool{}
		for range calls {
			r.say(session, "go")
		}
		for _, request := range r.model.Requests() {
			connections[request.From] = true
		}
		// A call may begin before the end of the last one's stream has been read.
		if len(connections) == calls {
			r.Fatal("each call made a connection of its own")
		}
	})
}

func TestACompactionRecordsWhatIsLeft(t *testing.T) {
	r := newRig(t, "openai", mock.Reply{Text: strings.Repeat("long", 10_000)}, mock.Reply{Text: "short"}, mock.Reply{Text: strings.Repeat("gist", 500)})
	session := r.open(r.load(), host.Opening{})
	r.say(session, "first")
	r.say(session, "second")
	r.must(session.Compact(r.Context()))
	left := gjson.Get(r.read(session.Journal.Path), `..#(type=="compaction").tokensAfter`).Int()
	r.say(session, "third")
	if sent := int64(len(r.lastRequest()) / 4); left < sent*3/4 || left > sent {
		t.Fatalf("tokensAfter is %d, and the next request has about %d", left, sent)
	}
}
