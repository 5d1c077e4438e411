package tick

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentik/chat/desk"
)

func choicesOf(written ...string) (Choices, error) {
	var given []Choice
	for _, text := range written {
		choice, err := ParseChoice(text)
		if err != nil {
			return nil, err
		}
		given = append(given, choice)
	}
	choices, err := Complete(given)
	return choices.WithCancel(), err
}

func TestChoicesGetIdsAndKinds(t *testing.T) {
	for written, want := range map[string]string{
		"Ship it!|Ship  it|no=Not now": "ship_it:approve ship_it_2:approve no:deny",
		"是|a=b=c|stop:DENY=Stop":       "choice_1:approve a:approve stop:deny",
		"Go|go=Explicit":               "go_2:approve go:approve cancel:deny",
		"cancel:approve=Cancel order":  "cancel:approve cancel_2:deny",
		"No|NO":                        "no:deny no_2:deny",
		"a=x|a=y":                      `two choices have the id "a"`,
		"=x":                           "no id",
		"a= ":                          "no label",
		strings.Repeat("x|", 101):      "limit of 100",
	} {
		choices, err := choicesOf(strings.Split(written, "|")...)
		var got []string
		for _, choice := range choices {
			got = append(got, choice.ID+":"+string(choice.Kind))
		}
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, %v", written, got, err)
		}
	}
}

func TestFlagsAndTagsMustFit(t *testing.T) {
	choices := SanctionChoices()
	err := choices.Mark([]string{"approve=Production", "approve=production"}, []string{"reject=a=b"})
	if got := fmt.Sprint(choices[0].Flags, choices[1].Tags, err); got != "[production] [a=b] <nil>" {
		t.Error(got)
	}
	for _, flag := range []string{"approve=shiny", "other=favorite", "favorite"} {
		if choices.Mark([]string{flag}, nil) == nil {
			t.Errorf("%q was taken", flag)
		}
	}
	if choices.Mark(nil, []string{"approve=" + strings.Repeat("x", 41)}) == nil {
		t.Error("a long tag was taken")
	}
}

func TestTimeouts(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"250": 250 * time.Millisecond, "1.5s": 1500 * time.Millisecond, " 30 M\r": 30 * time.Minute, "2h": 2 * time.Hour, "0": 0,
		"": -1, "-1": -1, "1e3": -1, "1d": -1, "1m30s": -1, "inf": -1, "99999999999999h": -1,
	} {
		if got, err := ParseTimeout(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestAFlagBeatsOurVariableWhichBeatsCodexs(t *testing.T) {
	t.Setenv("CODEX_THREAD_ID", "7")
	for _, c := range []struct{ flag, variable, want string }{{"a", "b", "a"}, {"", "b", "b"}, {"", "", "codex_7"}} {
		t.Setenv("AGENT_TICK_SESSION_ID", c.variable)
		if sender, err := Identify(desk.Sender{Session: c.flag}); sender.Session != c.want || sender.Client != "tick" {
			t.Errorf("%+v gives %+v, %v", c, sender, err)
		}
	}
}

func FuzzChoices(f *testing.F) {
	f.Add("cancel:approve=x", "Cancel!", "5m")
	f.Fuzz(func(t *testing.T, first, second, timeout string) {
		if length, err := ParseTimeout(timeout); err == nil && length < 0 {
			t.Errorf("%q is %v", timeout, length)
		}
		if choices, err := choicesOf(first, second); err == nil {
			if err := (&Request{Title: "x", Choices: choices}).Fits(); err != nil || !choices.CanDeny() {
				t.Errorf("%+v: %v", choices, err)
			}
		}
	})
}
