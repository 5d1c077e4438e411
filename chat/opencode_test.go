package chat_test

import (
	"os"
	"path/filepath"
	"testing"

	"agentik/chat"
	"agentik/internal/loginenv"
	"agentik/internal/settings"
	"agentik/monitor"
)

func TestWhatOpenCodesUserDeniesStaysDenied(t *testing.T) {
	for name, c := range map[string]struct{ config, variable, want string }{
		"a tool":     {config: `{"permission":{"edit":"deny"}}`, want: `{"edit *":{"*":"deny"},"bash *":{"*":"ask"},"webfetch *":{"*":"ask"}}`},
		"everything": {config: `{"permission":"deny"}`, want: `{"edit *":{"*":"deny"},"bash *":{"*":"deny"},"webfetch *":{"*":"deny"}}`},
		"patterns, in order": {
			config: `{"permission":{"*":"allow","bash":{"rm *":"deny","rm *.o":"allow","*token*":"***"}}}`,
			want:   `"bash *":{"*":"ask","rm *":"deny","rm *.o":"ask","*token*":"deny"}`,
		},
		"the variable": {variable: `{"read":"deny"}`, want: `{"read":"deny","edit *":`},
		"a server's tool": {
			config: `{"mcp":{"my.db":{}},"permission":{"my_db_drop":"deny"}}`,
			want:   `"my_db_* *":{"*":"ask"},"my_db_drop *":"deny"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.check(os.WriteFile(filepath.Join(r.project, "opencode.json"), []byte(c.config), 0o600))
			r.options.Env = func() loginenv.Env { return loginenv.Env{"HOME=" + r.home, "OPENCODE_PERMISSION=" + c.variable} }
			r.restart()
			id := r.begin(chat.Start{Harness: monitor.OpenCode, Message: text("env OPENCODE_PERMISSION")})
			r.contains(r.ends(id, chat.Idle).Row.Reply, c.want)
		})
	}
}

func TestNothingIsSentToOpenCodeUnderUnknownRules(t *testing.T) {
	r := newRig(t)
	r.check(os.WriteFile(filepath.Join(r.project, "opencode.json"), []byte(`{"permission":`), 0o600))
	r.fails(r.begin(chat.Start{Harness: monitor.OpenCode, Message: text("say sent")}), "Nothing was sent")
}

func TestOpenCodeIsKnownBehindAPackageRunner(t *testing.T) {
	r := newRig(t)
	runner := filepath.Join(r.home, "npx")
	r.check(os.Symlink("/bin/sh", runner))
	script := `[ "$0" = opencode-ai@latest ] && exec ` + scriptedAgent + ` "$@"`
	r.config.Harness["mine"] = settings.Harness{Command: []string{runner, "-c", script, "opencode-ai@latest", "acp"}}
	r.check(os.WriteFile(filepath.Join(r.project, "opencode.json"), []byte(`{"permission":{"bash":"deny"}}`), 0o600))
	r.restart()
	id := r.begin(chat.Start{Harness: "mine", Message: text("env OPENCODE_PERMISSION")})
	r.contains(r.ends(id, chat.Idle).Row.Reply, `"bash *":{"*":"deny"}`)
}

func TestAnOpenCodeAgentsOwnRulesAskToo(t *testing.T) {
	r := newRig(t)
	const config = `{"permission":{"edit":"deny"},"agent":{"plain":{},"v1.2":{"permission":{"bash":{"*":"allow","rm *":"deny"}}}}}`
	r.check(os.WriteFile(filepath.Join(r.project, "opencode.json"), []byte(config), 0o600))
	overlay := `{"model":"mine"}`
	r.options.Env = func() loginenv.Env { return loginenv.Env{"HOME=" + r.home, "OPENCODE_CONFIG_CONTENT=" + overlay} }
	r.restart()
	id := r.begin(chat.Start{Harness: monitor.OpenCode, Message: text("env OPENCODE_CONFIG_CONTENT")})
	r.contains(r.ends(id, chat.Idle).Row.Reply,
		`{"model":"mine","agent":{"v1.2":{"permission":{"edit *":{"*":"deny"},"bash *":{"*":"ask","rm *":"deny"},"webfetch *":{"*":"ask"}}}}}`)
	overlay = "// a comment\n{}"
	r.fails(r.begin(chat.Start{Harness: monitor.OpenCode, Message: text("say sent")}), "not plain JSON")
}

func TestNothingIsSentToOpenCodeWhereARuleWouldOutrankOurs(t *testing.T) {
	const rules = `{"permission":{"bash *":"ask","*":"allow"}}`
	for name, config := range map[string]string{"general": rules, "an agent's": `{"agent":{"build":` + rules + `}}`} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.check(os.WriteFile(filepath.Join(r.project, "opencode.json"), []byte(config), 0o600))
			r.fails(r.begin(chat.Start{Harness: monitor.OpenCode, Message: text("say sent")}), `a permission named "bash *"`)
		})
	}
}
