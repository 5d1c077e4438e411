package monitor

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestTheDocumentLeavesAbsentValuesOutAndChecksItsVersion(t *testing.T) {
	var document strings.Builder
	must(t, Snapshot{Sessions: []Session{{ID: "a", Harness: Pi, State: Waiting}}}.WriteJSON(&document))
	if want := `{"version":1,"warnings":[],"sessions":[{"id":"a","harness":"pi","state":"waiting"}]}` + "\n"; document.String() != want {
		t.Errorf("document is %s", document.String())
	}
	var read Snapshot
	if err := json.Unmarshal([]byte(`{"version":2}`), &read); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("error is %v", err)
	}
}

func TestFindTakesAUniquePrefix(t *testing.T) {
	snapshot := Snapshot{Sessions: []Session{{ID: "ab"}, {ID: "abc"}, {ID: "xyz"}}}
	for prefix, want := range map[string]string{"ab": "ab", "x": "xyz", "a": "", "q": "", "": ""} {
		if s, err := snapshot.Find(prefix); s.ID != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v", prefix, s.ID, err)
		}
	}
}

func TestASnapshotKeepsItsRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sessions := make([]Session, rapid.IntRange(0, 24).Draw(t, "count"))
		for i := range sessions {
			sessions[i] = Session{
				ID:     fmt.Sprint(i),
				State:  rapid.SampledFrom([]State{Running, Completed, Completed}).Draw(t, "state"),
				Cwd:    rapid.SampledFrom([]string{"/a/shop", "/a/shop", "/a/topsecret", "/a/secret", "/b/sub"}).Draw(t, "cwd"),
				Parent: rapid.SampledFrom([]string{"", "", "", "0", "1"}).Draw(t, "parent"),
				Ended:  time.Unix(int64(i), 0),
			}
		}
		hidden := func(s Session) bool { return s.Cwd == "/a/secret" || s.Cwd == "/b/sub" }
		listed := assemble([]report{{sessions: sessions}}, Exclude([]string{"secret", "/b"}, "/home"), LiveAndRecent).Sessions
		outcomes := 0
		for _, s := range listed {
			if i := indexOf(sessions, Key{ID: s.Parent}); hidden(s) || i >= 0 && hidden(sessions[i]) {
				t.Fatalf("%+v is listed", s)
			}
			if !s.State.Live() && s.Parent == "" {
				outcomes++
			}
		}
		for _, s := range sessions {
			if s.State.Live() && s.Parent == "" && !hidden(s) && indexOf(listed, s.Key()) < 0 {
				t.Fatalf("%+v is missing", s)
			}
		}
		if outcomes > MaxRecent || !slices.IsSortedFunc(listed, func(a, b Session) int { return listOrder(&a, &b) }) {
			t.Fatalf("%d outcomes in %+v", outcomes, listed)
		}
	})
}

func TestOnlyNormalAbsolutePathsAreProjects(t *testing.T) {
	for path, want := range map[string]string{
		"/src/shop": "/src/shop", "/src/shop/": "/src/shop", "/": "/",
		"shop": "", "--help": "", "file:///src": "", "/src/../etc": "", "/src//shop": "", "/a\x00b": "", "/\xff": "",
	} {
		if got := projectPath(path); got != want {
			t.Errorf("%q gives %q", path, got)
		}
	}
}

func TestWorkFollowsTheToolThenItsIntentThenItsCommand(t *testing.T) {
	for op, want := range map[ToolOp]Work{
		{Name: "Edit", Input: "cart_test.go"}:                      Creating,
		{Name: "web_fetch"}:                                        Connecting,
		{Name: "mcp__tracker__list"}:                               Connecting,
		{Name: "bash", Intent: "Listing files", Input: "ls tests"}: Searching,
		{Name: "bash", Input: "cargo test"}:                        Verifying,
		{Name: "bash", Input: "./latest.sh"}:                       Working,
	} {
		if got := workOf(op); got != want {
			t.Errorf("%+v is %s", op, got)
		}
	}
}

func FuzzOneLine(f *testing.F) {
	f.Add("\x1b[31mred\x1b[0m\r\n\u202E\xff\u0085世界\x1b[", 12)
	f.Fuzz(func(t *testing.T, text string, limit int) {
		limit &= 63
		for _, kept := range []string{OneLine(text, limit), strings.Join(strings.Fields(ending(text, limit)), " ")} {
			if len(kept) > limit+2*len(ellipsis) || !utf8.ValidString(kept) || strings.ContainsFunc(kept, unicode.IsControl) {
				t.Errorf("%q", kept)
			}
		}
	})
}

func TestAnExcludedNameCoversWhatIsBelowItsFolder(t *testing.T) {
	excluded := Exclude([]string{"Secret", "dev"}, "/home/dev")
	for cwd, want := range map[string]bool{
		"/home/dev/src/secret": true, "/home/dev/src/secret/api": true, "/srv/SECRET/.claude/worktrees/fix": true,
		"/home/dev/dev/tools": true, "/home/dev": true,
		"/home/dev/src/secrets": false, "/home/dev/topsecret/api": false, "/home/dev/shop": false, "": false,
	} {
		if excluded.Covers(cwd) != want {
			t.Errorf("%q is excluded: %v", cwd, !want)
		}
	}
}
