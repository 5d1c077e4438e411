package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func (t *turn) misbehave(verb, rest string) bool {
	switch verb {
	case "crash":
		fmt.Fprintln(os.Stderr, "panic: out of cheese")
		os.Exit(2)
	case "noise":
		t.print("Update available: 2.0\n", true)
	case "flood": // never ACP
		for {
			t.print(strings.Repeat("y", 99)+"\n", false)
		}
	case "chatter": // valid, and without end
		for text := strings.Repeat("again and ", 10_000); ; {
			t.chunk("agent_message_chunk", text)
		}
	case "huge":
		size, _ := strconv.Atoi(rest)
		t.update(object{"sessionUpdate": "agent_message_chunk", "content": object{"type": "image", "data": strings.Repeat("A", size<<20)}})
	case "deaf": // to a cancellation, the end of its input and SIGTERM
		signal.Ignore(syscall.SIGTERM)
		lingers.Store(true)
		t.say("Not listening")
		time.Sleep(time.Hour)
	case "quit": // right after the reply
		t.quits = true
	case "child": // in its own group, unless "child near"
		child := exec.Command("sleep", "600")
		child.SysProcAttr = &syscall.SysProcAttr{Setpgid: rest != "near"}
		if child.Start() == nil {
			t.say(fmt.Sprint("child=", child.Process.Pid))
		}
	case "retract": // a request, after DURATION
		length, _ := time.ParseDuration(rest)
		id, answer := t.requestPermission(object{"toolCallId": "r", "title": "Retracted"})
		t.pause(length)
		t.send(object{"method": "$/cancel_request", "params": object{"requestId": id}})
		<-answer
	case "stray": // what a client must pass over
		t.update(object{"sessionUpdate": "from_the_future"})
		t.send(object{"method": "auth/status_update", "params": object{}})
		t.send(object{"method": "session/update", "params": object{"sessionId": "another", "update": object{
			"sessionUpdate": "agent_message_chunk", "content": object{"type": "text", "text": "Not for this chat"},
		}}})
		_, answer := t.request("fs/read_text_file", object{"path": "README.md"})
		<-answer
	default:
		return false
	}
	return true
}
