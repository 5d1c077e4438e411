package main

import (
	"slices"
	"strings"
	"testing"
)

func TestTheShellIsOfferedAFlagsChoices(t *testing.T) {
	for line, want := range map[string]string{
		"chat --harness": "codex", "delegate --harness": "claude", "usage --by": "project", "demo --tab": "quotas", "setup --target": "gemini",
	} {
		offered := outputOf(t, strings.Split("__complete "+line+" ", " ")...)
		if !slices.Contains(strings.Fields(offered), want) {
			t.Errorf("after %s, %s is not among %q", line, want, offered)
		}
	}
}

func TestAMistypedCommandGetsASuggestion(t *testing.T) {
	var out strings.Builder
	if err := execute(t.Context(), &out, "sesions"); err == nil || !strings.Contains(err.Error(), "sessions") {
		t.Errorf("the error is %v", err)
	}
}
