package tools

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentik/chat/agent"
	"agentik/internal/proc"
)

type bench struct {
	*testing.T
	*Workspace
	ctx    context.Context
	answer func(agent.Request) error
}

func newBench(t *testing.T, files map[string]string) *bench {
	b := &bench{T: t, ctx: t.Context(), answer: func(agent.Request) error { return nil }}
	project := filepath.Join(t.TempDir(), "project")
	b.must(os.Mkdir(project, 0o700))
	var err error
	b.Workspace, err = NewWorkspace(project)
	b.must(err)
	b.Env = []string{"PATH=/usr/bin:/bin"}
	for name, text := range files {
		b.put(name, text)
	}
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) put(name, text string) {
	b.must(os.MkdirAll(filepath.Dir(filepath.Join(b.root, name)), 0o700))
	b.must(os.WriteFile(filepath.Join(b.root, name), []byte(text), 0o750))
}

func (b *bench) get(name string) string {
	text, _ := os.ReadFile(filepath.Join(b.root, name)) // empty if it is absent
	return string(text)
}

// use takes a tool's name and arguments, and wants a part of its output or error.
func (b *bench) use(call, want string) string {
	b.Helper()
	name, arguments, _ := strings.Cut(call, " ")
	all := b.Tools()
	output, err := all[slices.IndexFunc(all, func(tool agent.Tool) bool { return tool.Name == name })].Run(b.ctx, []byte(arguments), b.answer)
	if err != nil {
		output += err.Error()
	}
	if !strings.Contains(output, want) || len(output) > maxOutput+200 {
		b.Errorf("%s gave %d bytes, %.300q; want %q", call, len(output), output, want)
	}
	return output
}

func TestOnlyReadingOrdinaryProjectFilesIsFree(t *testing.T) {
	b := newBench(t, map[string]string{
		"src/a.go": "word one\n", ".env": "word secret", ".git/config": "word secret", "tls.KEY": "word secret",
		"../outside/b.go": "word secret", "../project2/c": "word secret",
	})
	b.must(os.Symlink("../outside", filepath.Join(b.root, "door")))
	b.must(os.Symlink(".env", filepath.Join(b.root, "plain.txt")))
	b.answer = func(agent.Request) error { return agent.ErrRefused }
	for call, want := range map[string]string{
		`read {"path":"src/a.go"}`: "word one", `list {}`: "src/", `grep {"pattern":"WORD","ignore_case":true}`: "src/a.go:1: word one",
		`glob {"pattern":"**/*.go"}`: "src/a.go", `glob {"pattern":"src/*.go"}`: "src/a.go", `find {"pattern":"A.GO"}`: "src/a.go",
	} {
		if output := b.use(call, want); strings.Contains(output, "secret") || strings.Contains(output, "b.go") {
			t.Errorf("%s gave %q", call, output)
		}
	}
	for _, path := range []string{".env", ".git/config", "tls.KEY", "plain.txt", "door/b.go", "../outside/b.go", "../project2/c"} {
		for _, tool := range []string{"read", "grep", "list", "find", "edit", "write"} {
			b.use(fmt.Sprintf(`%s {"path":%q,"pattern":".","old_text":"guess","new_text":"","content":""}`, tool, path), "refused")
		}
	}
	for _, call := range []string{
		`glob {"pattern":"../outside/*"}`, `write {"path":"new/file","content":"x"}`, `bash {"command":"touch new"}`,
		`edit {"path":"src/a.go","old_text":"one","new_text":"two"}`,
	} {
		b.use(call, "refused")
	}
	if _, err := os.Stat(filepath.Join(b.root, "new")); err == nil || b.get("src/a.go") != "word one\n" {
		t.Error("a refused call had an effect")
	}
}

func TestOddFilesAreNamedOrBounded(t *testing.T) {
	b := newBench(t, map[string]string{"binary": "a\x00b", "huge": "", "long": strings.Repeat("line\n", 9000), "wide": strings.Repeat("é", 1e5)})
	b.must(os.Truncate(filepath.Join(b.root, "huge"), 1<<30))
	for path, want := range map[string]string{"binary": "binary", "huge": "too large", "long": "offset 2001", "wide": "line cut", ".": "folder"} {
		b.use(fmt.Sprintf(`read {"path":%q}`, path), want)
	}
	b.use(`grep {"pattern":"line"}`, "There is more")
	b.use(`write {"path":"long"}`, `"content" is missing`)
}

func TestEditsKeepTheFileAsItWasSaved(t *testing.T) {
	b := newBench(t, map[string]string{"a": "\uFEFFone\r\ntwo\r\ntwo\r\n"})
	b.use(`read {"path":"a"}`, "one\ntwo")
	b.use(`edit {"path":"a","old_text":"two","new_text":"2"}`, "occurs 2 times")
	b.use(`update {"path":"a","edits":[{"old_text":"one","new_text":"x"},{"old_text":"three","new_text":"3"}]}`, "edit 2")
	b.use(`edit {"path":"a","old_text":"one\ntwo","new_text":"1\n2"}`, "Wrote")
	b.use(`update {"path":"a","edits":[{"old_text":"two","new_text":"3"}]}`, "Wrote")
	if info, _ := os.Stat(filepath.Join(b.root, "a")); b.get("a") != "\uFEFF1\r\n2\r\n3\r\n" || info.Mode()&0o100 == 0 {
		t.Errorf("got %q, %v", b.get("a"), info.Mode())
	}
}

func TestAChangeBySomeoneElseIsNeverOverwritten(t *testing.T) {
	b := newBench(t, map[string]string{"a": "one"})
	b.use(`read {"path":"a"}`, "one")
	b.put("a", "one more")
	b.use(`write {"path":"a","content":"x"}`, "has changed")
	b.use(`read {"path":"a"}`, "one more")
	b.answer = func(request agent.Request) error {
		b.put(filepath.Base(request.Change.Path), "theirs")
		return nil
	}
	b.use(`edit {"path":"a","old_text":"one","new_text":"x"}`, "has changed")
	b.use(`write {"path":"b","content":"x"}`, "has changed")
	if b.get("a")+b.get("b") != "theirstheirs" {
		t.Error("their change is lost")
	}
}

func TestCommandsAreBoundedAndCancelKillsTheGroup(t *testing.T) {
	b := newBench(t, nil)
	b.use(`bash {"command":"seq 1000000; exit 3"}`, "1000000\nexit status 3")
	b.use(`bash {"command":"sleep 60","timeout":1}`, "timed out")
	ctx, cancel := context.WithCancel(b.ctx)
	b.ctx = ctx
	go func() {
		eventually(func() bool { return strings.HasSuffix(b.get("pid"), "\n") })
		cancel()
	}()
	b.use(`bash {"command":"sleep 60 & echo $! > pid; wait"}`, "cancel")
	pid, err := strconv.Atoi(strings.TrimSpace(b.get("pid")))
	b.must(err)
	if !eventually(func() bool { _, alive := (proc.System{}).Process(pid); return !alive }) {
		t.Error("the command's child lives on")
	}
}

func eventually(holds func() bool) bool {
	for end := time.Now().Add(10 * time.Second); !holds() && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
	return holds()
}

func TestFetchAsksAndStaysOnTheApprovedHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("an unapproved host was reached") }))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, other.URL, http.StatusFound)
		}
		_, _ = io.WriteString(w, "<html><script>x()</script><h1>Thé</h1><p>a &amp; b")
	}))
	defer site.Close()
	b := newBench(t, nil)
	b.use(fmt.Sprintf(`webfetch {"url":%q}`, site.URL), "Thé\na & b")
	b.use(fmt.Sprintf(`webfetch {"url":%q}`, site.URL+"/away"), "not fetched")
	b.answer = func(agent.Request) error { return agent.ErrRefused }
	b.use(fmt.Sprintf(`webfetch {"url":%q}`, other.URL), "refused")
}

func TestOutputKeepsItsEndsHoweverItArrives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var pieces, whole ends
		var all []byte
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, maxOutput), 0, 5).Draw(t, "sizes") {
			piece := []byte(strings.Repeat(strconv.Itoa(i), size))
			all = append(all, piece...)
			_, _ = pieces.Write(piece)
		}
		_, _ = whole.Write(all)
		if got := pieces.text(strings.Clone); got != whole.text(strings.Clone) || got != agent.Abridge(string(all), maxOutput) {
			t.Fatal("the pieces' sizes changed the output")
		}
	})
}

func TestBackupsOfSecretsAndRenamedSSHKeysAsk(t *testing.T) {
	b := newBench(t, nil)
	b.answer = func(agent.Request) error { return agent.ErrRefused }
	for name := range strings.FieldsSeq("terraform.tfstate.backup a.auto.tfvars.json prod.env.bak tls.key~ id_dsa id_ed25519_sk id_rsa-work") {
		b.put(name, "secret")
		b.use(fmt.Sprintf(`read {"path":%q}`, name), "refused")
	}
	b.use(`grep {"pattern":"secret"}`, "Nothing found")
	for name := range strings.FieldsSeq("api.key.ts credentials.go id_rsa_test.go environment") {
		b.put(name, "code")
		b.use(fmt.Sprintf(`read {"path":%q}`, name), "code")
	}
}

func TestAnArgumentGivenTwiceIsRefused(t *testing.T) {
	b := newBench(t, nil)
	b.use(`bash {"command":"true","command":"echo other"}`, "given twice")
	b.use(`bash {"command":"true","Command":"echo other"}`, "given twice")
}

func TestChangesKeepWhatTheModelIsNotShown(t *testing.T) {
	const edit = `edit {"path":"a","old_text":"one\ntwo\nthree","new_text":"1\n2"}`
	for _, c := range []struct{ before, call, said, after string }{
		{"\uFEFFone\r\n", `write {"path":"a","content":"1\n2\n"}`, "Wrote", "\uFEFF1\r\n2\r\n"},
		{"0\r\none\ntwo\r\nthree\r\n4\n", edit, "Wrote", "0\r\n1\r\n2\r\n4\n"},
		{"0\none\r\ntwo\nthree\n4\r\n", edit, "Wrote", "0\n1\n2\n4\r\n"},
		{"0\rone\rtwo\rthree\r4\r", edit, "Wrote", "0\r1\r2\r4\r"},
		{"one\rtwo\r", `write {"path":"a","content":"1\n2\n"}`, "Wrote", "1\r2\r"},
		{"a\r\nb\na\r\nb", `edit {"path":"a","old_text":"a\nb","new_text":"c","replace_all":true}`, "Wrote", "c\nc"},
		{"caf\xe9\none\ntwo\nthree", edit, "Wrote", "caf\xe9\n1\n2"},
		{"caf\xe9", `write {"path":"a","content":"caf\uFFFD!"}`, "not in UTF-8", "caf\xe9"},
		{"caf\xe9 tea", `edit {"path":"a","old_text":"tea","new_text":"thé"}`, "not in UTF-8", "caf\xe9 tea"},
	} {
		b := newBench(t, map[string]string{"a": c.before})
		if b.use(c.call, c.said); b.get("a") != c.after {
			t.Errorf("%s on %q gave %q", c.call, c.before, b.get("a"))
		}
	}
}

func TestFetchReadsUndeclaredUTF8AfterALongASCIIStart(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, strings.Repeat("word ", 300)+"thé 配置")
	}))
	defer site.Close()
	newBench(t, nil).use(fmt.Sprintf(`webfetch {"url":%q}`, site.URL), "thé 配置")
}

func TestCarriageReturnsAloneEndLines(t *testing.T) {
	b := newBench(t, map[string]string{"a": "one\rtwo\rthree\r"})
	b.use(`read {"path":"a","offset":2}`, "two\nthree\n")
	b.use(`grep {"pattern":"^two$"}`, "a:2: two\n")
}

func TestNoLimitLeavesAPartOfAKey(t *testing.T) {
	const key = "KEY-QQQQQQQQQQQQQQQQQQQQQQQQQQQQQ-END"
	b := newBench(t, nil)
	b.Redact = strings.NewReplacer(key, "[key]").Replace
	site := httptest.NewServer(http.FileServer(http.Dir(b.root)))
	defer site.Close()
	calls := []string{`read {"path":"a"}`, `grep {"pattern":"x"}`, `bash {"command":"cat a"}`, `webfetch {"url":"` + site.URL + `/a"}`}
	for _, cut := range []int{maxMatchLength, maxLineLength, maxOutput / 4, headSize, maxOutput - maxOutput/4, tailSize} {
		near := strings.Repeat("x", cut-len(key)/2)
		for _, middle := range []int{maxOutput, 4 * maxOutput} {
			b.put("a", near+key+strings.Repeat("x", middle)+key+near)
			for _, call := range calls {
				if strings.Contains(b.use(call, "xxx"), "Q") {
					t.Errorf("%s shows a part of a key that lies across byte %d", call, cut)
				}
			}
		}
	}
}
