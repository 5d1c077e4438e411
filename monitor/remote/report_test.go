package remote

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"agentik/monitor"
)

func document(sessions ...string) []byte {
	return []byte(`{"version":1,"sessions":[` + strings.Join(sessions, ",") + `]}`)
}

func TestRowsAreCleanedAndNeverLocal(t *testing.T) {
	got, err := decode("far", document(
		`{"id":"a","harness":"omp","state":"blocked","pid":1,"ownership":"proven","journal":"/etc/passwd",`+
			`"title":"\u001b[2Jx\ny","reply":"`+strings.Repeat("é", 5000)+`"}`,
		`{"id":"a","harness":"omp","state":"running"}`,
		`{"id":"relayed","harness":"omp","state":"running","host":"third"}`,
		`{"id":"odd","harness":"omp","state":"exploded"}`))
	if err != nil || len(got.sessions) != 1 {
		t.Fatalf("got %+v, %v", got, err)
	}
	if s := got.sessions[0]; s.Host != "far" || s.PID != 0 || s.Ownership != "" || s.Journal != "" || s.Title != "x y" ||
		len(s.Reply) > maxText || !utf8.ValidString(s.Reply) {
		t.Errorf("got %+v", s)
	}
}

func TestAnOversizedListIsRefusedBeforeItIsDecoded(t *testing.T) {
	for _, sessions := range []string{
		strings.Repeat(`{},`, maxSessions) + `{}`,
		`{"tools":[` + strings.Repeat(`{},`, maxObjects) + `{}]}`,
	} {
		if _, err := decode("far", document(sessions)); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("got %v", err)
		}
	}
}

func TestExcludedProjectsTakeTheirSubagentsWithThem(t *testing.T) {
	got, _ := decode("far", document(
		`{"id":"a","state":"running","cwd":"/far/home/work/x"}`,
		`{"id":"b","state":"running","cwd":"/tmp/tree","parent":"a"}`,
		`{"id":"c","state":"running","cwd":"/srv/Secret"}`,
		`{"id":"d","state":"running","cwd":"/far/home/workshop"}`))
	got.home = "/far/home"
	shown := got.visible(monitor.Exclude([]string{"~/work", "secret"}, "/near"), "/near")
	if len(shown) != 1 || shown[0].ID != "d" {
		t.Errorf("got %+v", shown)
	}
}

func TestAQuotedWordReachesTheShellWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringOf(rapid.RuneFrom([]rune("a '\"\\$()`;\n-*~é"))).Draw(t, "word")
		if got, err := exec.Command("sh", "-c", "printf '[%s]' "+quote(word)).Output(); string(got) != "["+word+"]" {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestOnlyHostNamesReachSSH(t *testing.T) {
	for host, valid := range map[string]bool{
		"build1": true, "dev@10.0.0.2": true, "ssh://dev@[::1]:2222": true,
		"-oProxyCommand=x": false, "a b": false, "a\nb": false, "$(x)": false, "a'b": false, "dev@-x": false, "": false,
	} {
		if _, err := sshArgs(host, nil); (err == nil) != valid {
			t.Errorf("%q: %v", host, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(document(`{"id":"a","state":"waiting","tools":[{"name":"\u001b"}],"question":{"choices":[{"label":"x"}]}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		got, _ := decode("far", line)
		if encoded, _ := json.Marshal(got.sessions); strings.Contains(strings.ReplaceAll(string(encoded), `\\`, ""), `\u001b`) {
			t.Errorf("an escape got through: %s", encoded)
		}
	})
}
