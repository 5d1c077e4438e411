package setup

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"agentik/monitor"
)

const (
	claudeServers  = ".claude.json"
	claudeSettings = ".claude/settings.json"
	codexConfig    = ".codex/config.toml"
)

type home struct {
	*testing.T
	Options
	dir string
	env map[string]string
}

func newHome(t *testing.T, files map[string]string) *home {
	h := &home{T: t, dir: t.TempDir(), env: map[string]string{}}
	h.Options = Options{
		Program: "/opt/my apps/agentik", StateDir: t.TempDir(), OnPath: func(string) bool { return false },
		Where: monitor.Options{Home: h.dir, Getenv: func(name string) string { return h.env[name] }},
	}
	for name, text := range files {
		h.write(name, text)
	}
	return h
}

func (h *home) check(err error) {
	if h.Helper(); err != nil {
		h.Fatal(err)
	}
}

func (h *home) write(name, text string) {
	h.check(os.MkdirAll(filepath.Dir(filepath.Join(h.dir, name)), 0o700))
	h.check(os.WriteFile(filepath.Join(h.dir, name), []byte(text), 0o640))
}

func (h *home) files() map[string]string {
	files := map[string]string{}
	h.check(fs.WalkDir(os.DirFS(h.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(filepath.Join(h.dir, name))
			files[name] = string(text)
		}
		return err
	}))
	return files
}

func (h *home) run() string {
	h.Helper()
	var said strings.Builder
	h.check(Run(h.Options, &said))
	return said.String()
}

func (h *home) want(files map[string]string) {
	if h.Helper(); !maps.Equal(h.files(), files) {
		h.Fatalf("the files are\n%q\nand not\n%q", h.files(), files)
	}
}

func TestEverythingIsAddedOnceAndRemovedByteForByte(t *testing.T) {
	const theirs = `{
	"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "audit"}]}], "Stop": []},
	"statusLine": {"type": "command", "command": "echo \u0027it\u0027 \"$HOME\" \/", "padding": 1}
}`
	for name, files := range map[string]map[string]string{
		"no files": {},
		"blank":    {claudeServers: "", claudeSettings: " \n", codexConfig: ""},
		"empty":    {claudeServers: `{"mcpServers": { }}`, claudeSettings: "{}\n", codexConfig: "\n"},
		"in use": {
			claudeServers: `{"key":"SECRET","mcpServers":{"other":{"command":"x"}}}`, claudeSettings: theirs,
			codexConfig: "# mine\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = 'x' # no line end",
		},
		"windows": {
			claudeServers: "\uFEFF{\r\n    \"a\": 1\r\n}\r\n", claudeSettings: strings.ReplaceAll(theirs, "\n", "\r\n"),
			codexConfig: "\uFEFFmodel = 'x'\r\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, files)
			h.Targets, h.PermissionHook, h.StatusLine, h.DryRun = Targets, true, true, true
			if said := h.run(); !strings.Contains(said, "hook claude-permission-request") || strings.Contains(said, "SECRET") {
				t.Fatal(said)
			}
			h.want(files)
			h.DryRun = false
			h.run()
			added := h.files()
			for file, text := range added {
				if !strings.Contains(text, h.Program) ||
					name == "windows" && files[file] != "" && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
					t.Fatalf("%s: %q", file, text)
				}
			}
			if len(added) != 5 || strings.Contains(h.run(), "Written") {
				t.Fatalf("%q", added)
			}
			h.Program = "/usr/bin/agentik"
			h.run()
			for file, text := range h.files() {
				if strings.Contains(text, "my apps") || strings.Count(text, "agentik") != strings.Count(added[file], "agentik") {
					t.Fatalf("after a move, %s: %s", file, text)
				}
			}
			h.Remove = true
			h.run()
			h.want(files)
		})
	}
}

func TestOnlyInstalledAgentsGetTheServerAndNothingElse(t *testing.T) {
	h := newHome(t, map[string]string{"work/settings.json": "{}", "dotfiles/codex.toml": "model = 'x'\n"})
	h.env["CLAUDE_CONFIG_DIR"], h.env["CODEX_HOME"] = filepath.Join(h.dir, "work"), filepath.Join(h.dir, "dotfiles")
	link := filepath.Join(h.dir, "dotfiles/config.toml")
	h.check(os.Symlink("codex.toml", link))
	h.run()
	files := h.files()
	target, _ := os.Readlink(link)
	info, _ := os.Stat(link)
	if len(files) != 4 || files["work/settings.json"] != "{}" || target != "codex.toml" || info.Mode() != 0o640 ||
		gjson.Get(files["work/.claude.json"], "mcpServers.agentik.args.0").Str != "mcp" ||
		!strings.Contains(files["dotfiles/codex.toml"], "[mcp_servers.agentik]") {
		t.Fatalf("%q", files)
	}
}

func TestRemoveKeepsWhatCameLater(t *testing.T) {
	h := newHome(t, map[string]string{claudeServers: "{}", codexConfig: "a = 1\n"})
	h.run()
	const later = "\n[mcp_servers.agentik.tools.x]\napproval_mode = 'prompt'\n\n# theirs\n[projects.x]\ntrust = true\n"
	h.write(codexConfig, h.files()[codexConfig]+later)
	h.write(claudeServers, `{"mcpServers": {"agentik": {"command": "agentik", "args": ["mcp"]}, "b": {}}, "n": 1}`)
	h.Remove = true
	h.run()
	h.want(map[string]string{claudeServers: `{"mcpServers": {"b": {}}, "n": 1}`, codexConfig: "a = 1\n\n# theirs\n[projects.x]\ntrust = true\n"})
}

func TestADoubtfulFileIsLeftAloneAndNamed(t *testing.T) {
	for _, bad := range []struct{ name, text, why string }{
		{claudeServers, "{\n// mine\n}", "line 2"},
		{claudeServers, "[]", "not a JSON object"},
		{claudeServers, `{"mcpServers": []}`, "mcpServers is not"},
		{claudeServers, `{"mcpServers": {"agentik": {"command": "other"}}}`, "another MCP server"},
		{claudeServers, "{ }", "read-only"},
		{codexConfig, "a = \n", "line 1"},
		{codexConfig, "mcp_servers = {}\n", "inline"},
	} {
		h := newHome(t, map[string]string{bad.name: bad.text, ".gemini/settings.json": "{}"})
		if bad.why == "read-only" {
			h.check(os.Chmod(filepath.Join(h.dir, bad.name), 0o444))
		}
		err := Run(h.Options, new(bytes.Buffer))
		if err == nil || !strings.Contains(err.Error(), bad.name+" was left alone") || !strings.Contains(err.Error(), bad.why) {
			t.Errorf("%q: %v", bad.text, err)
		}
		if files := h.files(); files[bad.name] != bad.text || files[".gemini/settings.json"] == "{}" {
			t.Errorf("%q", files)
		}
	}
}

func TestTheShellGetsBackAWrappedStatusLineWhole(t *testing.T) {
	const theirs = "jq -r '.model' | sed \"s/'/`id`/\" # $HOME\nexit"
	file := &jsonFile{`{"statusLine":{"command":` + quote(theirs) + `}}`, map[string]string{}}
	if err := wrapStatusLine(file, "args"); err != nil {
		t.Fatal(err)
	}
	said, err := exec.Command("sh", "-c", `args() { printf '%s|' "$@"; }; `+file.get(statusCommand...).Str).Output()
	if string(said) != "statusline|--|"+theirs+"|" {
		t.Fatalf("%q, %v", said, err)
	}
}

// roundTrip adds to a file, and if that works, wants the same bytes back.
func roundTrip(t interface{ Fatalf(string, ...any) }, harness monitor.Harness, text string) {
	options := Options{Program: "/bin/agentik", PermissionHook: true, StatusLine: true}
	options.Where.Getenv = func(string) string { return "" }
	_, adding := options.target(harness)
	options.Remove = true
	_, removing := options.target(harness)
	for i := range adding {
		was := map[string]string{}
		added, err := adding[i].apply(text, was)
		if err != nil || strings.Contains(text, "agentik") {
			continue
		}
		if removed, err := removing[i].apply(added, was); added == text || removed != text {
			t.Fatalf("%q became %q and then %q: %v", text, added, removed, err)
		}
	}
}

func TestAnyJSONComesBack(t *testing.T) {
	keys := rapid.SampledFrom([]string{"hooks", "PermissionRequest", "mcpServers", "statusLine", "command", "a.b", "é"})
	var value func(t *rapid.T, depth, kind int) string
	value = func(t *rapid.T, depth, kind int) string {
		if depth == 0 || kind == 2 {
			return quote(rapid.String().Draw(t, "text"))
		}
		var parts []string
		for _, key := range rapid.SliceOfN(keys, 0, 3).Draw(t, "keys") {
			parts = append(parts, []string{quote(key) + ":", ""}[kind]+value(t, depth-1, rapid.IntRange(0, 2).Draw(t, "kind")))
		}
		return "{["[kind:kind+1] + strings.Join(parts, ",") + "}]"[kind:kind+1]
	}
	rapid.Check(t, func(t *rapid.T) {
		text := bytes.NewBufferString(value(t, 4, 0))
		if indent := rapid.SampledFrom([]string{"", "\t", "    "}).Draw(t, "indent"); indent != "" {
			compact := text.String()
			text.Reset()
			_ = json.Indent(text, []byte("\n"+compact+"\n"), "", indent)
		}
		roundTrip(t, monitor.Claude, text.String())
	})
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{` {"hooks":{"PermissionRequest":[ ]}} `, "a = '''\n[x]\n'''\n[mcp_servers]\n\n", "[[a]]\r\nb = [1,\r\n2]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		roundTrip(t, monitor.Claude, text)
		roundTrip(t, monitor.Codex, text)
	})
}
