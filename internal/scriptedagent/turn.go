package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

type turn struct {
	*agent
	ctx    context.Context
	call   gjson.Result
	reason string
	failed *failure
	quits  bool
	spoke  bool
}

func (t *turn) play() {
	text := t.call.Get(`params.prompt.#(type=="text").text`).Str
	t.remember("user_message_chunk", text)
	for step := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ';' }) {
		if step = strings.TrimSpace(step); step != "" && t.ctx.Err() == nil {
			verb, rest, _ := strings.Cut(step, " ")
			if !t.work(verb, rest) && !t.ask(verb, rest) && !t.misbehave(verb, rest) {
				t.say("You said: " + step)
			}
		}
	}
	if t.ctx.Err() != nil {
		t.reason = cmp.Or(t.reason, "cancelled")
	}
	t.respond(t.call, object{"stopReason": cmp.Or(t.reason, "end_turn")}, t.failed)
	if t.quits {
		os.Exit(0)
	}
}

func (t *turn) remember(kind, text string) {
	line, _ := json.Marshal([]string{kind, text})
	t.record(string(line) + "\n")
}

func (t *turn) say(text string) {
	if t.spoke {
		text = "\n\n" + text
	}
	t.spoke = true
	t.remember("agent_message_chunk", text)
	t.chunk("agent_message_chunk", text)
}

func (t *turn) pause(length time.Duration) {
	select {
	case <-t.ctx.Done():
	case <-time.After(length):
	}
}

func (t *turn) work(verb, rest string) bool {
	switch verb {
	case "say":
		t.say(rest)
	case "think":
		t.chunk("agent_thought_chunk", rest)
	case "slow":
		for word := range strings.SplitAfterSeq(rest, " ") {
			t.chunk("agent_message_chunk", word)
			t.pause(60 * time.Millisecond)
		}
	case "burst":
		count, _ := strconv.Atoi(rest)
		t.burst(count)
	case "clock":
		count, _ := strconv.Atoi(rest)
		for range count {
			t.chunk("agent_message_chunk", fmt.Sprint(time.Now().UnixMicro(), " "))
			t.pause(47 * time.Millisecond) // out of step with frames
		}
	case "tool":
		id := t.announce("execute", object{"command": rest})
		t.conclude(id, "completed", "output of "+rest)
	case "plan":
		t.update(object{"sessionUpdate": "plan", "entries": []object{
			{"content": "Read the cart code", "status": "completed"},
			{"content": "Fix the tax rounding", "status": "in_progress"},
			{"content": "Add a test", "status": "pending"},
		}})
		t.update(object{"sessionUpdate": "usage_update", "used": 50_000, "size": 200_000})
	case "sleep":
		length, _ := time.ParseDuration(rest)
		t.pause(length)
	case "wait":
		<-t.ctx.Done()
	case "state":
		t.say(fmt.Sprintf("mode=%s model=%s effort=%s pid=%d", t.settings["mode"], t.settings["model"], t.settings["effort"], os.Getpid()))
	case "env":
		t.say(rest + "=" + os.Getenv(rest))
	case "blocks":
		t.say(t.call.Get("params.prompt.#.type").Raw)
	case "stop":
		t.reason = rest
	case "error":
		t.failed = &failure{Code: -32603, Message: "Internal error: " + rest}
	case "fault":
		status := object{"threadStatus": object{"type": "systemError"}}
		t.update(object{"sessionUpdate": "session_info_update", "_meta": object{"codex": status}})
		t.say(rest)
	default:
		return false
	}
	return true
}

// burst sends the words "w0 w1 …", with a paragraph after each hundred.
func (t *turn) burst(count int) {
	const format = `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":%q,` +
		`"update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"w%d%s"}}}}` + "\n"
	for i := range count {
		gap := " "
		if i%100 == 99 {
			gap = `\n\n`
		}
		t.print(fmt.Sprintf(format, t.session, i, gap), i == count-1)
	}
}

// announce sends a call as Claude's adapter does: a stub, then its input.
func (t *turn) announce(kind string, input object) string {
	id := rand.Text()
	t.spoke = false
	t.update(object{
		"sessionUpdate": "tool_call", "toolCallId": id, "title": "Terminal", "kind": kind, "status": "pending", "rawInput": object{},
	})
	title := cmp.Or(input["command"], input["path"])
	t.update(object{"sessionUpdate": "tool_call_update", "toolCallId": id, "title": title, "rawInput": input})
	return id
}

func (t *turn) conclude(id, status, output string) {
	content := []object{{"type": "content", "content": object{"type": "text", "text": output}}}
	t.update(object{"sessionUpdate": "tool_call_update", "toolCallId": id, "status": status, "content": content})
}
