package chat

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"agentik/chat/acp"
	"agentik/monitor"
)

func TestSplittingALongReplyLosesNothing(t *testing.T) {
	pieces := []string{"\n", "\n\n", "\n```\n", "word ", "é", strings.Repeat("line of text\n", 900), strings.Repeat("日", 30_000)}
	rapid.Check(t, func(t *rapid.T) {
		chunks := rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "chunks")
		var held transcript
		for _, chunk := range chunks {
			held.stream(monitor.RoleAssistant, acp.Update{Text: chunk}, time.Time{})
		}
		var whole strings.Builder
		for _, message := range held.own {
			if len(message.Text) > splitAnywhere+utf8.UTFMax || !utf8.ValidString(message.Text) {
				t.Fatalf("a part of %d bytes", len(message.Text))
			}
			whole.WriteString(message.Text)
		}
		if whole.String() != strings.Join(chunks, "") {
			t.Fatal("the parts are not the reply")
		}
	})
}

func TestACodeBlockIsNotSplitAtItsBlankLines(t *testing.T) {
	code := "````go\n" + strings.Repeat("x := 1\n\n```\n", 5000) + "````\n"
	var held transcript
	held.stream(monitor.RoleAssistant, acp.Update{Text: code + "After."}, time.Time{})
	if len(held.own) != 2 || held.own[0].Text != code {
		t.Errorf("%d parts, the first of %d bytes", len(held.own), len(held.own[0].Text))
	}
}
