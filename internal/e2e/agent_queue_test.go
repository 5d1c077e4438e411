package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	mock "agentik/internal/mockmodel"
	"agentik/monitor"
)

// chatInPanel begins a turn of the built-in agent, and returns once the model has been called.
func (d *Desk) chatInPanel(model *mock.Server) *Process {
	d.Agent(monitor.Claude, "shop") // its folder is offered as the project
	app := d.Start()
	d.Wait("the session", func() bool { return len(d.Sessions().Sessions) == 1 })
	d.Do("panel-open", "chat")
	d.WaitPanel()
	d.Type("begin")
	d.waitDraft("begin")
	d.Key("Return")
	d.Wait("the first call", func() bool { return len(model.Requests()) == 1 })
	return app
}

func TestThePanelCompactsInMidTurnAndSendsAllFollowUpsAtOnce(t *testing.T) {
	d := NewDesk(t, bin)
	d.Write(".config/agentik/config.toml", "[agent]\nfollow_ups = \"all\"\n")
	hold := make(chan struct{})
	model := withModel(t, d, "openai", mock.Reply{Text: "a long first answer", Hold: hold}, mock.Reply{Text: "the gist"})
	d.chatInPanel(model)
	for _, queued := range [][2]string{{"/compact", "Return"}, {"apples", "alt+Return"}, {"pears", "alt+Return"}} {
		d.Type(queued[0])
		d.Key(queued[1])
		d.waitDraft(queued[0])
	}
	close(hold)
	d.Wait("the follow-ups", func() bool { return len(model.Requests()) >= 3 })
	last := model.Requests()[2].Body
	if inOrder(t, last, "the gist", "apples", "pears"); strings.Contains(last, "/compact") {
		t.Error("/compact went to the model")
	}
}

func TestACommandFindsNoKeyInTheAgentsProcesses(t *testing.T) {
	d := NewDesk(t, bin)
	// The agent's children include the guard of its process group.
	const command = `for p in $PPID $(cat /proc/$PPID/task/*/children); do cat /proc/$p/environ; done > ~/seen`
	model := withModel(t, d, "openai", mock.Use("bash", `{"command":"`+command+`"}`))
	d.Env = append(d.Env, "ALIAS_OF_IT="+mock.Key)
	d.chatInPanel(model)
	d.waitBuiltin(monitor.Blocked)
	d.allow()
	d.Wait("the result", func() bool { return len(model.Requests()) == 2 })
	seen, err := os.ReadFile(filepath.Join(d.Stage.Home, "seen"))
	d.Check(err)
	if inOrder(t, string(seen), "AGENTIK_MODEL"); strings.Contains(string(seen), mock.Key) {
		t.Errorf("the command read %q", seen)
	}
}
