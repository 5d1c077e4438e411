package notes

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"pgregory.net/rapid"

	"agentik/monitor"
)

func TestForeignLinesSurviveAndWriteBackIsIdempotent(outer *testing.T) {
	shapes := []string{
		"- item %d", "\t- child %d", "  * 💬 said %d", "\t- ⏱ %dh", "text %d", "  more %d", "# %d", "1. x %d", "```%d", "\t\t- deep %d",
		"> - quoted %d", "\t> %d",
	}
	rapid.Check(outer, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		var foreign []string
		another := func() string {
			foreign = append(foreign, fmt.Sprintf(rapid.SampledFrom(shapes).Draw(t, "shape"), len(foreign))+newline)
			return foreign[len(foreign)-1]
		}
		lines := []string{"- Fix it" + newline}
		for range rapid.IntRange(0, 6).Draw(t, "lines") {
			lines = append(lines, another())
		}
		d := delegated(outer, strings.Join(lines, ""), 1)
		for range rapid.IntRange(1, 3).Draw(t, "turns") {
			lines = slices.Collect(strings.Lines(d.text()))
			d.write(strings.Join(slices.Insert(lines, rapid.IntRange(0, len(lines)).Draw(t, "at"), another()), ""))
			d.finish(rapid.String().Draw(t, "reply"))
			once := d.text()
			d.restart()
			d.load()
			for _, known := range d.notes[d.path].Entries {
				known.Applied = 0
			}
			if d.become(0, monitor.Waiting, monitor.TurnCompleted); d.text() != once {
				t.Fatalf("%q became %q", once, d.text())
			}
		}
		lines = slices.Collect(strings.Lines(d.text()))
		for _, line := range foreign {
			if !slices.Contains(lines, line) {
				t.Fatalf("%q is lost from %q", line, d.text())
			}
		}
	})
}

func TestNoConcurrentEditIsLost(t *testing.T) {
	const edits = 120
	for name, save := range map[string]func(path, line string) error{
		"appending": func(path, line string) error {
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
			if err == nil {
				defer file.Close()
				_, err = file.WriteString(line)
			}
			return err
		},
		"in place": func(path, line string) error {
			text, _ := os.ReadFile(path)
			return os.WriteFile(path, append(text, line...), 0o600)
		},
		"by rename": func(path, line string) error {
			text, _ := os.ReadFile(path)
			if err := os.WriteFile(path+"~", append(text, line...), 0o600); err != nil {
				return err
			}
			return os.Rename(path+"~", path)
		},
	} {
		d := delegated(t, "- Fix it\n", 1)
		synced := make(chan struct{})
		var editor sync.WaitGroup
		editor.Go(func() {
			for i := range edits {
				if err := save(d.path, fmt.Sprintf("mine %d\n", i)); err != nil {
					t.Error(err)
				}
				if i%3 == 0 {
					synced <- struct{}{}
				}
			}
			close(synced)
		})
		for range synced {
			d.finish(d.now.String())
		}
		editor.Wait()
		if kept := strings.Count(d.text(), "mine "); kept != edits {
			t.Errorf("%s: %d of %d lines are left", name, kept, edits)
		}
	}
}

func checkInert(t interface{ Fatalf(string, ...any) }, reply string) {
	line := inert(reply)
	var rendered bytes.Buffer
	source := []byte("x " + line)
	document := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(source)
	_ = html.New(html.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&rendered, source, document)
	unescaped := strings.NewReplacer(`\\`, " ", `\[`, " ", `\#`, " ", `\=`, " ", `\%`, " ", `\$`, " ", `\^`, " ").Replace(line)
	if strings.ContainsAny(line, "\r\n") || strings.Count(rendered.String(), "<") != 2 ||
		strings.ContainsAny(unescaped, "[#$^") || strings.Contains(unescaped, "==") || strings.Contains(unescaped, "%%") {
		t.Fatalf("%q became %q, which renders as %q", reply, line, rendered.String())
	}
}

func TestAReplyIsOneInertLine(t *testing.T) {
	if got := inert("## Done\n\n- [ ] **fixed** `a_b`\n```\nx\n```\nCard 4111111111111111."); got != `Done fixed a\_b Card ….` {
		t.Fatal(got)
	}
	pieces := rapid.SampledFrom([]string{
		"[[", "]]", "[a](b)", "![", "#tag", "=", "%", "$", "<b>", " ^id", "*", "_", "~", "`", "\\", "\n- [ ] ", "\r", " ", "a", "。",
		"https://a.test", "WWW.a.test", "a@b.test", "&lt;", strings.Repeat("long. ", 20),
	})
	rapid.Check(t, func(t *rapid.T) { checkInert(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "reply"), "")) })
}

func FuzzNote(f *testing.F) {
	f.Add("\uFEFF---\na: b\n---\n- [ ] TODO a\r\n\t- "+link+"\n```\n- b", "reply #tag")
	f.Add("> [!todo]\n>> - a\nb\n> ```", "")
	f.Add("", "##%#%")
	f.Fuzz(func(t *testing.T, text, reply string) {
		checkInert(t, reply)
		n, err := parse(text)
		if err != nil {
			return
		}
		if n.String() != text {
			t.Fatalf("%q was read as %q", text, n.String())
		}
		session := monitor.Key{Harness: monitor.OMP, ID: "fuzz/#?"}
		at := slices.IndexFunc(n.lines, func(l line) bool { return l.kind == item })
		if n.delegable(at) != nil {
			return
		}
		n.prompt(at)
		n.bind(at, session)
		if again, _ := parse(n.String()); len(again.lines) != len(n.lines)+1 || again.bindings()[session].task != at {
			t.Fatalf("%q became %q", text, n.String())
		}
	})
}
