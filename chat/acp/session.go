package acp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

const protocolVersion = 1

// Capabilities is what an agent says that it can do.
type Capabilities struct {
	Load, Resume, Fork bool
	Images, Embedding  bool
	Steering           bool // it asks for steering messages before each call of its model
}

type object = map[string]any

// Initialize must be the first call.
func (a *Agent) Initialize(ctx context.Context) (Capabilities, error) {
	result, err := a.call(ctx, "initialize", object{
		"protocolVersion": protocolVersion,
		"clientInfo":      object{"name": "agentik", "title": "Agentik", "version": "1"},
		"clientCapabilities": object{
			"fs":          object{"readTextFile": false, "writeTextFile": false},
			"terminal":    false,
			"elicitation": object{"form": object{}},
			"_meta":       object{"agentik": object{"steering": true}},
		},
	})
	if err != nil {
		return Capabilities{}, err
	}
	if version := result.Get("protocolVersion").Int(); version != protocolVersion {
		return Capabilities{}, fmt.Errorf("speaks version %d of ACP, and Agentik speaks version %d", version, protocolVersion)
	}
	can := result.Get("agentCapabilities")
	return Capabilities{
		Load:      can.Get("loadSession").Bool(),
		Resume:    can.Get("sessionCapabilities.resume").IsObject(),
		Fork:      can.Get("sessionCapabilities.fork").IsObject(),
		Images:    can.Get("promptCapabilities.image").Bool(),
		Embedding: can.Get("promptCapabilities.embeddedContext").Bool(),
		Steering:  can.Get("_meta.agentik.steering").Bool(),
	}, nil
}

// Opening is a way to get a session.
type Opening string

// The ways to get a session. Load replays its history as updates; Resume and Fork may.
const (
	New    Opening = "session/new"
	Load   Opening = "session/load"
	Resume Opening = "session/resume"
	Fork   Opening = "session/fork"
)

// Open gets the agent's one session, and returns its id and settings. id is ignored for New.
func (a *Agent) Open(ctx context.Context, how Opening, cwd, id string) (string, Settings, error) {
	const maxID = 256
	params := object{"cwd": cwd, "mcpServers": []object{}}
	if how != New {
		params["sessionId"] = id
	}
	result, err := a.call(ctx, string(how), params)
	if err != nil {
		return "", Settings{}, err
	}
	switch named := result.Get("sessionId").Str; {
	case how == Load || how == Resume:
		if named != "" && named != id {
			return "", Settings{}, errors.New("opened another session than the one asked for")
		}
	case named == "" || len(named) > maxID || how == Fork && named == id:
		return "", Settings{}, errors.New("gave the new session no usable id")
	default:
		id = named
	}
	a.session.Store(&id)
	return id, parseSettings(result), nil
}

// Set changes a setting, and returns all of them if the agent reports them.
func (a *Agent) Set(ctx context.Context, setting Setting, value string) (Settings, error) {
	params := object{"sessionId": *a.session.Load()}
	if params[setting.argument] = value; setting.configID != "" {
		params["configId"] = setting.configID
	}
	result, err := a.call(ctx, setting.method, params)
	return parseSettings(result), err
}

// StopReason is why a turn ended. An agent may give one that is not listed.
type StopReason string

// The reasons that ACP names.
const (
	EndTurn         StopReason = "end_turn"
	MaxTokens       StopReason = "max_tokens"
	MaxTurnRequests StopReason = "max_turn_requests"
	Refusal         StopReason = "refusal"
	Cancelled       StopReason = "cancelled"
)

// ErrDeaf means that an agent went on after a cancellation. It must be stopped.
var ErrDeaf = errors.New("did not stop when it was told to")

// Prompt runs a turn. Ending ctx asks the agent to stop, and waits up to grace for it to do so.
func (a *Agent) Prompt(ctx context.Context, content []Content, grace time.Duration) (StopReason, error) {
	session := *a.session.Load()
	a.requests.Store(0)
	waiting, giveUp := context.WithCancelCause(context.Background())
	defer giveUp(nil)
	defer context.AfterFunc(ctx, func() {
		defer time.AfterFunc(grace, func() { giveUp(ErrDeaf) }).Stop()
		// It is repeated, since one that overtakes the prompt is ignored.
		for waiting.Err() == nil {
			_ = a.conn.SendNotification(waiting, "session/cancel", object{"sessionId": session})
			select {
			case <-waiting.Done():
			case <-time.After(time.Second):
			}
		}
	})()
	result, err := a.call(waiting, "session/prompt", object{"sessionId": session, "prompt": content})
	a.tools.forget()
	return stopReason(result), err
}

func stopReason(result gjson.Result) StopReason { return StopReason(label(result.Get("stopReason"))) }
