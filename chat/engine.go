package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"agentik/chat/inbox"
	"agentik/internal/loginenv"
	"agentik/internal/settings"
	"agentik/internal/wake"
	"agentik/monitor"
)

// MaxChats is how many chats an engine holds. The oldest whose agent has ended makes room.
const MaxChats = 32

var (
	// ErrDisabled means that the settings switch chat off.
	ErrDisabled = errors.New("chat is off in the settings")
	// ErrNoChat means that the chat was closed, or never was.
	ErrNoChat = errors.New("no such chat")
)

// Options is what stays the same for an engine's life.
type Options struct {
	Dir string      // private folder for drafts, locks and logs: "chat" under the state folder
	Ask inbox.Asker // puts an agent's request to the user: Inbox.Ask

	NoDrafts     bool                // leave the drafts on disk to the running pill
	Env          func() loginenv.Env // what agents get; nil means the login shell's
	StartTimeout time.Duration       // for each step of a launch; zero means 30 seconds
	CancelGrace  time.Duration       // before an agent that ignores Cancel is ended; zero means 5 seconds
	IdleAfter    time.Duration       // before an unused agent is ended; zero means 10 minutes
}

// Engine owns the chats. Its methods are safe for concurrent use and never wait for an agent.
// It reads nothing and starts nothing until it is used.
type Engine struct {
	options Options
	changed chan struct{}
	unsaved chan struct{}
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup

	mu       sync.Mutex // guards the rest, and every conversation
	config   config
	chats    []*conversation
	guests   map[ChatID]*row
	store    store
	missing  map[monitor.Harness]error // nil until Prepare has looked
	prepared bool
	state    *State // nil after a change
}

type config struct {
	enabled  bool
	tables   map[string]settings.Harness
	watching monitor.Options
	excluded monitor.Exclusions
}

// New returns an engine. Configure it before use.
func New(options Options) *Engine {
	options.StartTimeout = cmp.Or(options.StartTimeout, 30*time.Second)
	options.CancelGrace = cmp.Or(options.CancelGrace, 5*time.Second)
	options.IdleAfter = cmp.Or(options.IdleAfter, 10*time.Minute)
	if options.Env == nil {
		options.Env = loginenv.Get
	}
	e := &Engine{options: options, changed: make(chan struct{}, 1), unsaved: make(chan struct{}, 1)}
	e.life, e.end = context.WithCancel(context.Background())
	e.guests = map[ChatID]*row{}
	return e
}

// Run saves what changes until ctx ends. Then it ends every agent, and saves once more.
func (e *Engine) Run(ctx context.Context) error {
	const saveDelay = 500 * time.Millisecond
	var due <-chan time.Time
	for {
		select {
		case <-e.unsaved:
			if due == nil {
				due = time.After(saveDelay)
			}
		case <-due:
			due = nil
			_ = e.save() // State.Warning shows it
		case <-ctx.Done():
			e.mu.Lock()
			e.end()
			e.mu.Unlock()
			_ = e.save() // before the wait, in case Agentik is killed during it
			e.workers.Wait()
			return e.save()
		}
	}
}

// Configure applies the settings, at the start and at every change. watching is what the monitor
// is given. A chat in a project that is now excluded is closed.
func (e *Engine) Configure(given settings.Settings, watching monitor.Options) {
	defer e.change()()
	e.config = config{given.Chat, given.Harness, watching, monitor.Exclude(given.ExcludedProjects, watching.Home)}
	for _, c := range slices.Clone(e.chats) {
		if e.config.excluded.Covers(c.cwd) {
			e.remove(c)
		}
	}
	if e.prepared {
		e.prepare()
	}
}

// Changed has one receiver, and yields a value after State or a transcript has changed once or more.
func (e *Engine) Changed() <-chan struct{} { return e.changed }

// change locks the engine, and returns what announces the change and unlocks it.
func (e *Engine) change() (done func()) {
	e.mu.Lock()
	return e.announce
}

func (e *Engine) announce() {
	e.state = nil
	e.mu.Unlock()
	wake.Send(e.changed)
}

// State returns the present state. It is cheap.
func (e *Engine) State() State {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.state == nil {
		e.state = e.snapshot()
	}
	return *e.state
}

func (e *Engine) snapshot() *State {
	known := e.store.known
	state := &State{
		Enabled:      e.config.enabled,
		RecentDirs:   slices.DeleteFunc(slices.Clone(known.RecentDirs), e.config.excluded.Covers),
		LastHarness:  known.LastHarness,
		DraftVersion: e.store.draftVersion,
		Warning:      e.store.warning,
		ownSessions:  known.Sessions,
	}
	for _, c := range e.chats {
		chat := c.snapshot()
		state.Chats = append(state.Chats, chat)
		if !c.faded {
			state.rows = append(state.rows, row{Session: chat.Row, Agent: c.processes})
		}
	}
	state.rows = append(state.rows, e.guestRows(state.rows)...)
	if e.missing != nil {
		state.Harnesses = []Harness{}
		for _, name := range harnessNames(e.config.tables) {
			state.Harnesses = append(state.Harnesses, e.describe(name))
		}
	}
	return state
}

func (e *Engine) find(id ChatID) *conversation {
	if i := slices.IndexFunc(e.chats, func(c *conversation) bool { return c.id == id }); i >= 0 {
		return e.chats[i]
	}
	return nil
}
