package chat_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"agentik/chat"
	"agentik/monitor"
)

func TestTurnStreamsIntoTranscriptAndRow(t *testing.T) {
	r := newRig(t)
	id := r.prompt("think Hm; plan; tool go test; stray; say Done\x1b.")
	done := r.ends(id, chat.Idle)
	equal(t, r.said(id), "user: think Hm; plan; tool go test; stray; say Done.\nthinking: Hm\ntool: go test\nassistant: Done.")
	equal(t, r.messages(id)[2].Tool.Result, "output of go test")
	equal(t, done.Context, monitor.Context{Used: 50_000, Size: 200_000})
	equal(t, done.Row.Task, "Fix the tax rounding")
	equal(t, done.Row.Todos, monitor.Progress{Done: 1, Total: 3})
	equal(t, done.Row.State, monitor.Waiting)
	equal(t, done.Row.LastTurn, monitor.TurnCompleted)
	equal(t, done.Row.Key(), done.Key)
}

func TestAgentStaysWarmThenEndsAndResumes(t *testing.T) {
	r := newRig(t)
	r.options.IdleAfter = 500 * time.Millisecond
	r.restart()
	id := r.begin(chat.Start{Model: "Scripted Small", Message: text("state")})
	r.check(r.Send(id, text("state")))
	key := r.ends(id, chat.Idle).Key
	first := r.number(id, "pid")
	equal(t, strings.Count(r.said(id), fmt.Sprint("pid=", first)), 2)

	r.until("the agent ends", func() bool { return !r.chat(id).Warm })
	r.awaitExit(first)
	equal(t, r.chat(id).Row.State, monitor.Completed)
	r.check(r.Send(id, text("state")))
	again := r.ends(id, chat.Idle)
	equal(t, again.Key, key)
	r.contains(again.Row.Reply, "model=scripted-small")
	equal(t, len(r.messages(id)), 6)
}

func TestQueueKeepsOrderAndGivesTheLastBack(t *testing.T) {
	r := newRig(t)
	id := r.prompt("run make")
	request := r.request()
	for _, prompt := range []string{"say one", "say two", "say three"} {
		r.check(r.Send(id, text(prompt)))
	}
	taken, _ := r.TakeBack(id)
	equal(t, taken.Text, "say three")
	equal(t, len(r.chat(id).Queue), 2)
	r.check(r.inbox.Answer(request.ID, choose("once")))
	r.ends(id, chat.Idle)
	r.contains(r.said(id), "Ran: make\nuser: say one\nassistant: one\nuser: say two\nassistant: two")
}

func TestCancelReturnsTheQueueToTheDraft(t *testing.T) {
	r := newRig(t)
	id := r.prompt("say working; stop end_turn; wait") // OpenCode reports end_turn after some cancellations
	r.awaitText(id, "assistant: working")
	r.check(r.Send(id, text("next")))
	r.SetDraft(r.chat(id).Key, text("typing"))
	r.Cancel(id)
	cancelled := r.ends(id, chat.Cancelled)
	equal(t, cancelled.Warm, true)
	equal(t, cancelled.Row.LastTurn, monitor.TurnCancelled)
	equal(t, r.Draft(cancelled.DraftKey()).Text, "next\n\ntyping")
}

func TestCancelEndsAnAgentThatDoesNotListen(t *testing.T) {
	r := newRig(t)
	r.options.CancelGrace = 50 * time.Millisecond
	r.restart()
	id := r.prompt("deaf")
	r.awaitText(id, "Not listening")
	pid := r.chat(id).Row.PID
	r.Cancel(id)
	equal(t, r.ends(id, chat.Cancelled).Warm, false)
	r.awaitExit(pid)
}

func TestCancelDuringAHungLaunchKeepsTheDraft(t *testing.T) {
	r := newRig(t, "-start", "hang")
	id := r.prompt("my words")
	r.awaitText(id, "accept the terms")
	r.Cancel(id)
	equal(t, r.Draft(r.ends(id, chat.Cancelled).DraftKey()).Text, "my words")
	r.Close(id)
	equal(t, r.Draft(chat.NewChatDraft).Text, "my words")
}

func TestBadTurnsNameTheCauseAndKeepEverything(t *testing.T) {
	for step, cause := range map[string]string{
		"crash":            "exited with status 2. It printed: panic: out of cheese",
		"huge 30":          "longer than the limit of 24 MiB",
		"flood":            "8 MiB that is not ACP",
		"chatter":          "limit of 64 MiB in one turn",
		"error no credit":  "scripted: no credit",
		"fault HTTP 400":   "HTTP 400",
		"stop refusal":     "refused",
		"stop max_tokens":  "limit of tokens",
		"stop overheating": "overheating",
	} {
		t.Run(step, func(t *testing.T) {
			r := newRig(t)
			prompt := "say so far; tool ls; " + step
			id := r.prompt(prompt)
			failed := r.fails(id, cause)
			equal(t, failed.Row.LastTurn, monitor.TurnFailed)
			equal(t, r.Draft(failed.DraftKey()).Text, prompt)
			equal(t, r.messages(id)[1].Text, "so far")
			r.check(r.Send(id, text("say again")))
			equal(t, r.ends(id, chat.Idle).Row.Reply, "again")
		})
	}
}

func TestBadLaunchesNameTheCauseAndTheDraftSurvivesARestart(t *testing.T) {
	for fault, cause := range map[string]string{
		"hang":    "did not answer within 1s. It printed: Press Enter to accept the terms",
		"crash":   "exited with status 3. It printed: Error: cannot find module",
		"login":   "needs a login",
		"version": "version 2",
	} {
		t.Run(fault, func(t *testing.T) {
			r := newRig(t, "-start", fault)
			if fault == "hang" {
				r.options.StartTimeout = time.Second
				r.restart()
			}
			r.SetDraft(chat.NewChatDraft, text("my words"))
			failed := r.fails(r.prompt("my words"), cause)
			equal(t, failed.Row.State, monitor.Failed)
			equal(t, r.Draft(failed.DraftKey()).Text, "my words")
			r.restart()
			equal(t, r.Draft(chat.NewChatDraft).Text, "my words")
		})
	}
}

func TestHarmlessOdditiesDoNotFailATurn(t *testing.T) {
	r := newRig(t)
	id := r.prompt("noise; huge 22; say fine")
	r.ends(id, chat.Idle)
	r.contains(r.said(id), "not ACP, which is ignored: Update available")
	r.contains(r.said(id), "assistant: [image]fine")
}

func TestAReplyRightBeforeTheExitCounts(t *testing.T) {
	r := newRig(t)
	for range 25 {
		id := r.prompt("say bye; quit")
		equal(t, r.ends(id, chat.Idle).Row.Reply, "bye")
	}
}

func TestAFollowerGetsABurstWhole(t *testing.T) {
	const chunks = 20_000
	r := newRig(t)
	id := r.prompt(fmt.Sprint("burst ", chunks))
	var held []monitor.Message
	next := chat.Began
	r.until("the end of the burst", func() bool {
		over := !r.chat(id).Status.Busy()
		page, err := r.Transcript(t.Context(), id, monitor.PageRequest{Direction: monitor.From, Cursor: next, Limit: 1000})
		r.check(err)
		held, next = append(held[:page.Start-chat.Began], page.Messages...), page.Next
		return over
	})
	var reply strings.Builder
	for i, message := range held[1:] {
		equal(t, message.Continues, i > 0)
		reply.WriteString(message.Text)
	}
	words := strings.Fields(reply.String())
	equal(t, len(words), chunks)
	for i, word := range words {
		if word != fmt.Sprint("w", i) {
			t.Fatalf("word %d is %s", i, word)
		}
	}
}

func TestClosingLeavesNoProcess(t *testing.T) {
	r := newRig(t)
	id := r.prompt("state; child")
	r.ends(id, chat.Idle)
	agent, child := r.number(id, "pid"), r.number(id, "child")
	r.Close(id)
	r.awaitExit(agent)
	r.awaitExit(child)
	equal(t, errors.Is(r.Send(id, text("hello")), chat.ErrNoChat), true)
}

func TestSettingsAreObeyedLive(t *testing.T) {
	r := newRig(t)
	id := r.prompt("hello")
	r.ends(id, chat.Idle)
	r.config.Chat = false
	r.Configure(r.config, r.watching)
	_, err := r.Start(chat.Start{Harness: scripted, Cwd: r.project, Message: text("hello")})
	equal(t, err, chat.ErrDisabled)
	equal(t, r.Send(id, text("hello")), chat.ErrDisabled)

	r.config.Chat, r.config.ExcludedProjects = true, []string{"Shop"}
	r.Configure(r.config, r.watching)
	_, err = r.Start(chat.Start{Harness: scripted, Cwd: r.project})
	r.contains(fmt.Sprint(err), "excluded")
	equal(t, len(r.State().Chats)+len(r.State().RecentDirs), 0)
}
