package notes

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentik/chat"
	"agentik/internal/control"
	"agentik/internal/settings"
	"agentik/monitor"
)

// Delegation asks for a task to be handed to an agent. Empty choices come from the settings.
type Delegation struct {
	Note    string          `json:"note"` // absolute
	Line    int             `json:"line"` // from 1
	Harness monitor.Harness `json:"harness,omitempty"`
	Model   string          `json:"model,omitempty"`
	Effort  string          `json:"effort,omitempty"`
	Mode    string          `json:"mode,omitempty"`
	Cwd     string          `json:"cwd,omitempty"`
	// CallerCwd is the project if neither Cwd nor the settings name one.
	CallerCwd string `json:"caller_cwd"`
	Wait      bool   `json:"wait,omitempty"`
}

// Progress is sent when the task is bound and, if the caller waits, again with the reply.
type Progress struct {
	Session string `json:"session,omitempty"`
	Reply   string `json:"reply,omitempty"`
}

// Delegate has the running Agentik own the turn. The call fails unless the task was bound and,
// if it waits, the turn completed.
var Delegate = control.Method[Delegation, Progress]{Name: "delegate"}

// Prepare reads a task and returns the chat that does it. Nothing changes until the agent has named
// its session; then the task is bound, and only then is the prompt sent.
func (k *Keeper) Prepare(asked Delegation, defaults settings.Notes) (chat.Start, error) {
	start := chat.Start{
		Harness: cmp.Or(asked.Harness, monitor.Harness(defaults.Harness)),
		Cwd:     cmp.Or(asked.Cwd, string(defaults.Cwd), asked.CallerCwd),
		Model:   asked.Model, Effort: asked.Effort, Mode: asked.Mode,
	}
	if start.Harness == monitor.Harness(defaults.Harness) { // another harness has other models
		start.Model, start.Effort = cmp.Or(start.Model, defaults.Model), cmp.Or(start.Effort, defaults.Effort)
		start.Mode = cmp.Or(start.Mode, defaults.Mode)
	}
	var task place
	_, err := rewrite(asked.Note, func(n *note) error {
		if err := n.delegable(asked.Line - 1); err != nil {
			return err
		}
		task = n.placeOf(asked.Line - 1)
		start.Message.Text = strings.TrimSpace(defaults.Prefix + "\n\n" + n.prompt(asked.Line-1) + "\n\n" + defaults.Suffix)
		return writable(asked.Note)
	})
	if err != nil {
		return start, fmt.Errorf("%s:%d: %w", asked.Note, asked.Line, err)
	}
	if start.Harness == "" {
		return start, errors.New("no harness is chosen: give --harness, or set harness under [notes] in the settings")
	}
	start.BeforePrompt = func(session monitor.Key) error { return k.bind(asked.Note, task, session) }
	return start, nil
}

func (k *Keeper) bind(path string, task place, session monitor.Key) error {
	if !linkable(session) {
		return fmt.Errorf("no link can hold the session's id, %q", session.ID)
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	target := k.follow(path, time.Now())
	target.Entries[Address(session)] = &entry{Status: Doing}
	err := k.edit(target, func(n *note) error {
		at, err := n.find(task)
		if err == nil {
			n.bind(at, session)
		}
		return err
	})
	if err != nil {
		delete(target.Entries, Address(session))
	}
	delete(k.tasks, target.Path)
	k.tell(func() {})
	return err
}
