package main

import (
	"context"
	"crypto/rand"
	"runtime/debug"
	"sync"
	"time"

	"agentik/chat/desk"
	"agentik/chat/inbox"
	"agentik/internal/bench"
	"agentik/internal/control"
	"agentik/internal/proc"
	"agentik/internal/settings"
	"agentik/internal/swaytest"
	"agentik/monitor"
	"agentik/shell"
	"agentik/shell/state"
)

const (
	frameCount = 400
	scrollStep = 24 // logical pixels in a frame
)

// flood returns once so many requests are pending, each from a row of its own.
func flood(t swaytest.T, client desk.Client, count int) (withdraw func()) {
	ctx, stop := context.WithCancel(context.Background())
	var senders sync.WaitGroup
	for range count {
		asking := desk.Asking{
			Sender: desk.Sender{Client: "deploy", Cwd: "/src/" + rand.Text()[:8]}, Timeout: time.Hour,
			Request: inbox.Request{
				Title: "Deploy " + rand.Text() + "?", Argv: []string{"./deploy.sh", rand.Text()},
				Options: []inbox.Option{{ID: "approve", Label: "Approve", Kind: inbox.AllowOnce}},
			},
		}
		settled := make(chan error, 2)
		senders.Go(func() {
			_, err := client.Ask(ctx, asking, func(inbox.ID) { settled <- nil })
			settled <- err
		})
		bench.Check(t, <-settled)
	}
	return func() {
		stop()
		senders.Wait()
	}
}

// frames scrolls the Attention tab, fed as the shell feeds it.
func frames(t swaytest.T) {
	dir := bench.Scratch(t)
	server, err := control.Listen(dir)
	bench.Check(t, err)
	defer server.Close()
	requests := desk.New(desk.Options{Inbox: inbox.New(), Processes: proc.System{}, LogDir: dir, OnError: func(error) {}})
	requests.Register(server)
	go server.Serve(context.Background())
	defer flood(t, desk.Client{Dir: dir}, desk.MaxRequests)()

	debug.SetGCPercent(shell.PanelGCPercent)
	model := state.New(settings.Default())
	observe := func(now time.Time) {
		view := requests.Observe(monitor.Snapshot{}, now)
		model.SetRequests(view.Pending)
		model.Observe(view.Snapshot, now)
	}
	observe(time.Now())
	panel := bench.NewPanel(model, state.Place{Tab: state.TabAttention}, func(state.Action) {})
	panel.Draw(time.Now())
	measure := func(what string, before func(time.Time)) {
		bench.TimeFrames(what, frameCount, func(int) {
			now := time.Now()
			before(now)
			panel.Scroll(now, scrollStep)
			panel.Draw(now)
		})
	}
	bench.Heading("1,000 pending requests in the panel at scale 2")
	measure("scrolling", func(time.Time) {})
	measure("scrolling, with a change in every frame", observe)
}
