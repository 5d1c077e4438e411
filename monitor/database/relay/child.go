package relay

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"

	"agentik/monitor/database"
)

// request is one line to a child. It does one of three things.
type request struct {
	Open      string `json:"open,omitempty"` // a path
	Query     string `json:"query,omitempty"`
	Arguments []any  `json:"arguments,omitempty"`
	Close     bool   `json:"close,omitempty"`
}

// reply is the line that answers a request.
type reply struct {
	Rows    []database.Row `json:"rows,omitempty"`
	Failure string         `json:"failure,omitempty"`
}

var errEnded = errors.New("the database reader has ended")

// child is a process that runs Serve. If we die, the end of its input ends it.
type child struct {
	cmd      *exec.Cmd
	requests *json.Encoder
	replies  *json.Decoder
}

func start(cmd *exec.Cmd) (*child, error) {
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() { _ = cmd.Wait() }() // whoever asks next learns that it has ended
	return &child{cmd: cmd, requests: json.NewEncoder(input), replies: json.NewDecoder(output)}, nil
}

func (c *child) ask(asked request) ([]database.Row, error) {
	var answer reply
	err := c.requests.Encode(asked)
	if err == nil {
		err = c.replies.Decode(&answer)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errEnded, err)
	}
	if answer.Failure != "" {
		return nil, errors.New(answer.Failure)
	}
	return answer.Rows, nil
}

// end is safe at any moment, since the child only reads.
func (c *child) end() { _ = c.cmd.Process.Kill() }
