package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
)

// maxLine holds the largest prompt that Agentik sends, with its attachments in base64.
// The SDK's connection stops at 10 MiB, which is why it is not used here.
const maxLine = 128 << 20

type object = map[string]any

type incoming struct {
	ID     json.RawMessage   `json:"id"`
	Method string            `json:"method"`
	Params json.RawMessage   `json:"params"`
	Result json.RawMessage   `json:"result"`
	Error  *sdk.RequestError `json:"error"`
}

// conn is JSON-RPC over lines, and the calls that await an answer.
type conn struct {
	writing sync.Mutex // guards out
	out     io.Writer

	mu      sync.Mutex // guards the rest
	lastID  int
	waiting map[string]chan incoming
}

func (c *conn) send(message object) {
	message["jsonrpc"] = "2.0"
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = json.NewEncoder(c.out).Encode(message) // a client that has gone closes our input too
}

func (c *conn) reply(id json.RawMessage, result object, err error) {
	if err == nil {
		c.send(object{"id": id, "result": result})
		return
	}
	refusal, worded := errors.AsType[*sdk.RequestError](err)
	if !worded {
		refusal = &sdk.RequestError{Code: -32603, Message: err.Error()}
	}
	c.send(object{"id": id, "error": refusal})
}

func (c *conn) call(ctx context.Context, method string, params object) (json.RawMessage, error) {
	answered := make(chan incoming, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.waiting[id] = answered
	c.mu.Unlock()
	c.send(object{"id": json.RawMessage(id), "method": method, "params": params})
	select {
	case answer := <-answered:
		if answer.Error != nil {
			return nil, answer.Error
		}
		return answer.Result, nil
	case <-ctx.Done():
		c.answer(incoming{ID: json.RawMessage(id)})
		return nil, ctx.Err()
	}
}

func (c *conn) answer(message incoming) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answered, awaited := c.waiting[string(message.ID)]; awaited {
		delete(c.waiting, string(message.ID))
		answered <- message
	}
}

// read hands on each request, and gives each answer to its call.
func (c *conn) read(ctx context.Context, in io.Reader, requests chan<- incoming) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		var message incoming
		switch err := json.Unmarshal(lines.Bytes(), &message); {
		case len(bytes.TrimSpace(lines.Bytes())) == 0:
		case err != nil:
			c.reply(nil, nil, sdk.NewParseError(err.Error()))
		case message.Method == "":
			c.answer(message)
		default:
			select {
			case requests <- message:
			case <-ctx.Done():
				return nil
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is longer than the limit of %d MiB", maxLine>>20)
	}
	return lines.Err()
}
