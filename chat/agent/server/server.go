// Package server offers the built-in agent over protocol 1 of the Agent Client Protocol.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"agentik/chat/agent/host"
	"agentik/internal/version"
)

// server handles each request in the order of arrival. Only turns run beside that.
type server struct {
	conn
	life     context.Context
	host     func() (*host.Host, error)
	sessions map[string]*session
	steers   bool // the client keeps a queue of steering messages
	turns    sync.WaitGroup
}

// parameters holds those of every method.
type parameters struct {
	SessionID string    `json:"sessionId"`
	Cwd       string    `json:"cwd"`
	Prompt    []content `json:"prompt"`
	ConfigID  string    `json:"configId"`
	Value     string    `json:"value"`
}

// Serve answers a client until its input or ctx ends. Then it cancels the turns and closes the sessions.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	s := &server{
		conn: conn{out: out, waiting: map[string]chan incoming{}},
		life: ctx, host: sync.OnceValues(host.Load), sessions: map[string]*session{},
	}
	defer func() {
		stop()
		s.turns.Wait()
		for _, open := range s.sessions {
			open.Close()
		}
	}()
	messages, ended := make(chan incoming), make(chan error, 1)
	go func() { ended <- s.read(ctx, in, messages) }()
	for {
		select {
		case message := <-messages:
			s.handle(message)
		case err := <-ended:
			return err
		case <-ctx.Done():
			return nil
		}
	}
}

// errLater stands for the answer of a request that gives its own.
var errLater = errors.New("answered later")

func (s *server) handle(message incoming) {
	result, err := s.dispatch(message)
	if message.ID != nil && !errors.Is(err, errLater) {
		s.reply(message.ID, result, err)
	}
}

func (s *server) dispatch(message incoming) (object, error) {
	var params parameters
	if err := json.Unmarshal(message.Params, &params); err != nil && message.Params != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	switch message.Method {
	case "initialize":
		s.steers = gjson.GetBytes(message.Params, "clientCapabilities._meta.agentik.steering").Bool()
		return capabilities(), nil
	case "session/list":
		return s.list(params.Cwd)
	case "session/new":
		return s.open(host.Opening{Cwd: params.Cwd}, false)
	case "session/load", "session/resume", "session/fork":
		return s.reopen(message.Method, params)
	case "session/prompt", "session/cancel", "session/close", "session/set_config_option":
		return s.useSession(message, params)
	default:
		return nil, sdk.NewMethodNotFound(message.Method)
	}
}

func capabilities() object {
	return object{
		"protocolVersion": 1,
		"agentInfo":       object{"name": "agentik-agent", "title": "Agentik", "version": version.String()},
		"authMethods":     []object{},
		"agentCapabilities": object{
			"loadSession":         true,
			"promptCapabilities":  object{"image": true, "embeddedContext": true},
			"sessionCapabilities": object{"list": object{}, "resume": object{}, "fork": object{}, "close": object{}},
			"_meta":               object{"agentik": object{"steering": true}},
		},
	}
}

func (s *server) useSession(message incoming, params parameters) (object, error) {
	open := s.sessions[params.SessionID]
	switch {
	case open == nil:
		return nil, fmt.Errorf("the session %q is not open", params.SessionID)
	case message.Method == "session/cancel":
		open.cancel()
		return object{}, nil
	case message.Method == "session/close":
		return object{}, s.close(open)
	case open.busy.Load():
		return nil, errors.New("a turn is running in this session")
	case message.Method == "session/prompt":
		return nil, open.prompt(message.ID, params.Prompt)
	case params.ConfigID != "model":
		return nil, sdk.NewInvalidParams("the only option is model")
	}
	err := open.Choose(params.Value)
	return object{"configOptions": open.options()}, err
}

func (s *server) close(open *session) error {
	open.cancel()
	open.turn.Wait()
	delete(s.sessions, open.id)
	return open.Close()
}

func (s *server) reopen(method string, params parameters) (object, error) {
	open := s.sessions[params.SessionID]
	switch {
	case params.SessionID == "":
		return nil, sdk.NewInvalidParams("sessionId is missing")
	case method == "session/fork":
		return s.open(host.Opening{Cwd: params.Cwd, Fork: params.SessionID}, false)
	case open != nil:
		if err := s.close(open); err != nil {
			return nil, err
		}
	}
	return s.open(host.Opening{Cwd: params.Cwd, Resume: params.SessionID}, method == "session/load")
}

func (s *server) open(how host.Opening, replay bool) (object, error) {
	if !filepath.IsAbs(how.Cwd) {
		return nil, sdk.NewInvalidParams("cwd must be a full path")
	}
	loaded, err := s.host()
	if err != nil {
		return nil, err
	}
	open := &session{server: s, id: how.Resume, choices: loaded.Choices(), cancel: func() {}}
	how.Cwd, how.OnEvent, how.Approve = filepath.Clean(how.Cwd), open.report, open.approve
	if replay {
		how.Replay = open.replay
	}
	if s.steers {
		how.Steering, how.FollowUps = open.steering, open.followUps
	}
	if open.Session, err = loaded.Open(how); err != nil {
		return nil, err
	}
	open.id, open.damage = open.Journal.ID, open.Damage()
	s.sessions[open.id] = open
	return object{"sessionId": open.id, "configOptions": open.options()}, nil
}

func (s *server) list(cwd string) (object, error) {
	loaded, err := s.host()
	if err != nil {
		return nil, err
	}
	sessions := []object{}
	for _, stored := range loaded.Shelf.List() {
		if cwd == "" || stored.Cwd == filepath.Clean(cwd) {
			updated := stored.Updated.UTC().Format(time.RFC3339)
			sessions = append(sessions, object{"sessionId": stored.ID, "cwd": stored.Cwd, "title": stored.Title, "updatedAt": updated})
		}
	}
	return object{"sessions": sessions}, nil
}
