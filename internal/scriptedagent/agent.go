package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var choices = map[string][]string{
	"mode":   {"default", "plan", "auto", "workspace-write", "agent", "read-only"},
	"model":  {"scripted-large", "scripted-small"},
	"effort": {"medium", "low", "high"},
}

type agent struct {
	wire
	session  string
	settings map[string]string
	cancel   context.CancelFunc
}

func newAgent() *agent {
	return &agent{
		wire:     wire{out: bufio.NewWriterSize(os.Stdout, 64<<10), waiting: map[int64]chan gjson.Result{}},
		settings: map[string]string{"mode": *mode, "model": choices["model"][0], "effort": choices["effort"][0]},
		cancel:   func() {},
	}
}

func (a *agent) serve() {
	for in := bufio.NewReader(os.Stdin); ; {
		line, err := in.ReadString('\n')
		if err != nil {
			return
		}
		message := gjson.Parse(line)
		switch method := message.Get("method").Str; method {
		case "":
			a.resolve(message)
		case "session/cancel":
			a.cancel()
		case "session/prompt":
			var ctx context.Context
			ctx, a.cancel = context.WithCancel(context.Background())
			go (&turn{agent: a, ctx: ctx, call: message}).play()
		default:
			if message.Get("id").Exists() {
				result, failed := a.handle(method, message.Get("params"))
				a.respond(message, result, failed)
			}
		}
	}
}

func (a *agent) handle(method string, params gjson.Result) (object, *failure) {
	switch {
	case method == "initialize":
		return greeting(), nil
	case *start == "login":
		return nil, &failure{Code: -32000, Message: "Authentication required"}
	case method == "session/new":
		a.session = strings.ToLower(rand.Text())
		a.record("")
		return a.describe(), nil
	case *bare:
	case method == "session/load", !*legacy && (method == "session/resume" || method == "session/fork"):
		return a.reopen(method, params.Get("sessionId").Str)
	case method == "session/set_mode":
		return object{}, a.set("mode", params.Get("modeId").Str)
	case method == "session/set_model" && *legacy:
		return object{}, a.set("model", params.Get("modelId").Str)
	case method == "session/set_config_option" && !*legacy:
		failed := a.set(params.Get("configId").Str, params.Get("value").Str)
		return a.describe(), failed
	}
	return nil, &failure{Code: -32601, Message: "Method not found"}
}

func greeting() object {
	can := object{"loadSession": !*bare, "promptCapabilities": object{"image": !*bare, "embeddedContext": !*bare}}
	if !*bare && !*legacy {
		can["sessionCapabilities"] = object{"resume": object{}, "fork": object{}}
	}
	version := 1
	if *start == "version" {
		version = 2
	}
	return object{"protocolVersion": version, "agentCapabilities": can}
}

func (a *agent) set(name, value string) *failure {
	if !slices.Contains(choices[name], value) || name == "mode" && *stuckMode {
		return &failure{Code: -32602, Message: "Invalid params"}
	}
	a.settings[name] = value
	return nil
}

func (a *agent) describe() object {
	list := func(name, idKey string) (items []object) {
		for _, id := range choices[name] {
			items = append(items, object{idKey: id, "name": strings.ToUpper(id[:1]) + strings.ReplaceAll(id[1:], "-", " ")})
		}
		return items
	}
	option := func(name, category string) object {
		return object{
			"id": name, "name": name, "category": category, "type": "select",
			"currentValue": a.settings[name], "options": list(name, "value"),
		}
	}
	session := object{"sessionId": a.session}
	if *legacy {
		session["modes"] = object{"currentModeId": a.settings["mode"], "availableModes": list("mode", "id")}
		session["models"] = object{"currentModelId": a.settings["model"], "availableModels": list("model", "modelId")}
	} else if !*bare {
		session["configOptions"] = []object{option("mode", "mode"), option("model", "model"), option("effort", "thought_level")}
	}
	return session
}

// reopen replays for a load, and for a fork under an id that the client does not know yet.
func (a *agent) reopen(method, id string) (object, *failure) {
	past, err := os.ReadFile(filepath.Join(*dir, filepath.Base(id)))
	if err != nil && *dir != "" {
		return nil, &failure{Code: -32603, Message: "Internal error", Data: object{"details": "session not found: " + id}}
	}
	if a.session = id; method == "session/fork" {
		a.session = strings.ToLower(rand.Text())
		a.record(string(past))
	}
	if method == "session/resume" {
		return a.describe(), nil
	}
	a.chunk("user_message_chunk", "<session_context>not the user's words</session_context>")
	for i := range *history {
		a.chunk([]string{"user_message_chunk", "agent_message_chunk"}[i%2], fmt.Sprint("Message ", i))
	}
	for line := range strings.Lines(string(past)) {
		a.chunk(gjson.Get(line, "0").Str, gjson.Get(line, "1").Str)
	}
	return a.describe(), nil
}

func (a *agent) record(lines string) {
	if *dir == "" {
		return
	}
	if file, err := os.OpenFile(filepath.Join(*dir, a.session), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprint(file, lines)
		file.Close()
	}
}

func (a *agent) update(update object) {
	a.send(object{"method": "session/update", "params": object{"sessionId": a.session, "update": update}})
}

func (a *agent) chunk(kind, text string) {
	a.update(object{"sessionUpdate": kind, "content": object{"type": "text", "text": text}})
}
