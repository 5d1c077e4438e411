package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"agentik/internal/plain"
	"agentik/internal/wake"
)

// Error is an agent's own refusal of a call.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// NeedsLogin reports whether the agent asks to be authenticated.
func (e *Error) NeedsLogin() bool { return e.Code == -32000 }

// Unknown reports whether the agent lacks the method.
func (e *Error) Unknown() bool { return e.Code == -32601 }

func (a *Agent) call(ctx context.Context, method string, params any) (gjson.Result, error) {
	fmt.Fprintln(a.log, "call", method)
	// An agent that does not read would hold the write for ever.
	defer context.AfterFunc(ctx, a.process.input.abandon)()
	result, err := sdk.SendRequest[json.RawMessage](a.conn, ctx, method, params)
	a.calls.finish()
	refusal, refused := errors.AsType[*sdk.RequestError](err)
	switch {
	case err == nil:
		return gjson.ParseBytes(result), nil
	case ctx.Err() != nil:
		return gjson.Result{}, context.Cause(ctx)
	case a.process.input.broken.Load():
		select {
		case <-a.done:
		case <-time.After(2 * exitWait):
			return gjson.Result{}, errors.New("closed its input")
		}
	}
	select {
	case <-a.done:
		return gjson.Result{}, a.cause
	default:
	}
	if refused {
		err = describe(refusal)
	}
	fmt.Fprintln(a.log, method, "failed:", err)
	return gjson.Result{}, err
}

func describe(refusal *sdk.RequestError) *Error {
	data := gjson.ParseBytes(refusal.Data)
	message := strings.TrimPrefix(refusal.Message, "Internal error: ")
	details := cmp.Or(data.Get("details").String(), data.Get("message").String(), data.Str)
	switch {
	case details != "" && message == "Internal error":
		message = details
	case !strings.Contains(message, details) && len(details) < 200:
		message += ": " + details
	}
	return &Error{refusal.Code, cmp.Or(plain.Line(message, 600), fmt.Sprint("error ", refusal.Code))}
}

// callCount holds back the end of the stream until each response has reached its caller.
// The SDK would otherwise lose, at random, a response that the end follows at once.
type callCount struct {
	unclaimed atomic.Int64
	returned  chan struct{}
}

func (c *callCount) finish() {
	c.unclaimed.Add(-1)
	wake.Send(c.returned)
}

func (c *callCount) settle() {
	for timeout := time.After(exitWait); c.unclaimed.Load() > 0; {
		select {
		case <-c.returned:
		case <-timeout: // a response to no call
			return
		}
	}
}
