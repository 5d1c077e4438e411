package chat

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"agentik/chat/inbox"
	"agentik/internal/loginenv"
	"agentik/internal/plain"
	"agentik/internal/proc"
)

// openCodeEnvironment locks the HTTP API that OpenCode serves beside ACP.
func openCodeEnvironment() []string {
	return []string{
		"OPENCODE_SERVER_USERNAME=opencode",
		"OPENCODE_SERVER_PASSWORD=" + rand.Text(),
		"OPENCODE_ENABLE_QUESTION_TOOL=0", // over ACP a question would hang the turn
	}
}

const (
	relayInterval = 300 * time.Millisecond
	stallHint     = "A subagent may be waiting for a permission that OpenCode does not pass on. If this step stalls, cancel it."
)

// relaySubagents fetches the requests of subagents from the agent's own API while one is at work.
// OpenCode 1.19 never sends them over ACP, and the turn would hang. It returns when ctx ends.
func (r *run) relaySubagents(ctx context.Context) {
	var asking sync.WaitGroup
	defer asking.Wait()
	open := map[string]context.CancelFunc{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(relayInterval):
		}
		r.chat.engine.mu.Lock()
		atWork := len(r.subagents) > 0
		r.chat.engine.mu.Unlock()
		var pending gjson.Result
		var err error
		if atWork {
			pending, err = r.openCodeCall(ctx, http.MethodGet, "/permission", "")
		}
		if r.showStall(err != nil); err != nil {
			continue
		}
		still := map[string]context.CancelFunc{}
		for _, permission := range pending.Array() {
			id := permission.Get("id").Str
			if still[id] = open[id]; still[id] == nil {
				request, withdraw := context.WithCancel(ctx)
				still[id] = withdraw
				if permission.Get("sessionID").Str != r.key.ID {
					asking.Go(func() { r.relay(request, permission) })
				}
			}
			delete(open, id)
		}
		for _, withdraw := range open {
			withdraw()
		}
		open = still
	}
}

func (r *run) showStall(stalled bool) {
	e, hint := r.chat.engine, ""
	if stalled {
		hint = stallHint
	}
	if e.mu.Lock(); r.chat.hint == hint {
		e.mu.Unlock()
		return
	}
	r.chat.hint = hint
	e.announce()
}

func (r *run) relay(ctx context.Context, permission gjson.Result) {
	reply := "reject"
	if answer, err := r.Ask(ctx, subagentRequest(permission), false); err == nil && answer.Action == inbox.Choose {
		reply = answer.Option
	}
	path := "/permission/" + url.PathEscape(permission.Get("id").Str) + "/reply"
	if _, err := r.openCodeCall(ctx, http.MethodPost, path, fmt.Sprintf(`{"reply":%q}`, reply)); err != nil && ctx.Err() == nil {
		r.Notice("The answer did not reach OpenCode's subagent: " + err.Error())
	}
}

// subagentRequest has the options that OpenCode offers for its own requests.
func subagentRequest(permission gjson.Result) inbox.Request {
	details := permission.Get("metadata")
	request := inbox.Request{
		Title:   "A subagent asks to use " + plain.Line(permission.Get("permission").Str, lineLength),
		Command: cmp.Or(details.Get("command").Str, details.Get("diff").Str),
		Options: []inbox.Option{
			{ID: "once", Label: "Allow once", Kind: inbox.AllowOnce},
			{ID: "always", Label: "Always allow", Kind: inbox.AllowAlways},
			{ID: "reject", Label: "Reject", Kind: inbox.RejectOnce},
		},
	}
	for _, pattern := range permission.Get("patterns").Array() {
		if pattern.Str != request.Command {
			request.Body += pattern.Str + "\n"
		}
	}
	return request
}

// openCodeCall talks only to a port on which the run's own agent listens.
func (r *run) openCodeCall(ctx context.Context, method, path, body string) (gjson.Result, error) {
	const patience, maxResponse = 5 * time.Second, 8 << 20
	port := 0
	for _, pid := range r.agent.Processes() {
		if ports := (proc.System{}).Ports(pid); len(ports) > 0 {
			port = ports[0]
			break
		}
	}
	if port == 0 {
		return gjson.Result{}, fmt.Errorf("%s serves no API", r.chat.harness.Name())
	}
	address := fmt.Sprintf("http://127.0.0.1:%d%s?directory=%s", port, path, url.QueryEscape(r.chat.cwd))
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.SetBasicAuth("opencode", loginenv.Env(r.command.Env).Value("OPENCODE_SERVER_PASSWORD"))
	// An http.Client would link TLS, which the pill would keep in memory all day.
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", request.URL.Host)
	if err != nil {
		return gjson.Result{}, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	if err := request.Write(conn); err != nil {
		return gjson.Result{}, err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxResponse))
	if err == nil && (response.StatusCode != http.StatusOK || !gjson.ValidBytes(content)) {
		err = fmt.Errorf("its API answered %s", response.Status)
	}
	return gjson.ParseBytes(content), err
}
