// Package statetest has sessions and snapshots for the tests of the model and its views.
package statetest

import (
	"time"

	"agentik/monitor"
)

// Now is when the sessions are observed.
var Now = time.Date(2027, time.January, 2, 14, 2, 0, 0, time.UTC)

// Session is alone in a project that is named like its id.
func Session(id string, state monitor.State) monitor.Session {
	session := monitor.Session{
		ID: id, Harness: monitor.OMP, State: state, LastTurn: monitor.TurnCompleted, Work: monitor.AwaitingInput,
		Cwd: "/home/dev/src/" + id, Project: id, Title: "About " + id, Model: "model-of-" + id, Task: "Task of " + id,
		Started: Now.Add(-time.Hour), LastActivity: Now,
	}
	switch state {
	case monitor.Running:
		session.LastTurn, session.Work = monitor.TurnOpen, monitor.Creating
	case monitor.Blocked:
		session.LastTurn = monitor.TurnOpen
	case monitor.Failed:
		session.LastTurn = monitor.TurnFailed
	case monitor.Cancelled:
		session.LastTurn = monitor.TurnCancelled
	}
	return session
}

// Key is the key of Session(id).
func Key(id string) monitor.Key { return monitor.Key{Harness: monitor.OMP, ID: id} }

// Of makes a snapshot.
func Of(sessions ...monitor.Session) monitor.Snapshot { return monitor.Snapshot{Sessions: sessions} }

// Busy is a snapshot with one of everything.
func Busy() monitor.Snapshot {
	tests := Session("agentik", monitor.Running)
	tests.Work, tests.Intent, tests.Task = monitor.Verifying, "Running the tests", "Run the monitor tests"
	tests.Todos, tests.Tokens = monitor.Progress{Done: 2, Total: 5}, monitor.Tokens{Input: 12300}
	tests.Tools = []monitor.ToolOp{
		{ID: "1", Name: "read", Input: "go.mod", Result: "module agentik", Status: monitor.ToolUnknown},
		{ID: "2", Name: "bash", Input: "go vet ./...", Result: "vet: unreachable code", Status: monitor.ToolFailed},
		{ID: "3", Name: "edit", Input: "a.go", Result: "@@ -1 +1 @@\n-old\n+new", Status: monitor.ToolSucceeded},
		{ID: "4", Name: "bash", Intent: "Running the tests", Input: "go test ./...", Status: monitor.ToolRunning},
	}
	helper := Session("helper", monitor.Running)
	helper.Parent, helper.Work, helper.Title = "agentik", monitor.Searching, "Audit the fixtures"
	feed, theme := Session("feed", monitor.Running), Session("theme", monitor.Waiting)
	feed.Harness, feed.Work, feed.Title, feed.Task = monitor.Claude, monitor.Connecting, "Release feed", "Fetch the release feed"
	theme.Harness, theme.Title, theme.Task = monitor.Codex, "Dark theme", "Add a dark theme"
	feed.Project, feed.Cwd, theme.Project, theme.Cwd = "website", "/home/dev/src/website", "website", "/home/dev/src/website"
	billing := Session("billing", monitor.Blocked)
	billing.Question = monitor.Question{Kind: monitor.AsksAnswer, Text: "Which rollout should I use?", Choices: []monitor.Choice{
		{Label: "Canary", Description: "One region first"}, {Label: "All at once"},
	}}
	infra := Session("infra", monitor.Blocked)
	infra.Question = monitor.Question{Kind: monitor.AsksApproval, Detail: "./migrate.sh --production"}
	infra.LastActivity = Now.Add(-9 * time.Minute)
	return Of(tests, helper, feed, theme, billing, infra, Session("docs", monitor.Completed))
}

// Page answers a request from messages, each of which lies at the cursor of its index.
func Page(messages []monitor.Message, request monitor.PageRequest) monitor.Page {
	start, end := int(request.Cursor), int(request.Cursor)
	switch request.Direction {
	case monitor.Latest:
		start, end = len(messages)-monitor.DefaultPageSize, len(messages)
	case monitor.Before:
		start -= monitor.DefaultPageSize
	case monitor.From:
		end += monitor.DefaultPageSize
	}
	start, end = max(start, 0), min(end, len(messages))
	page := monitor.Page{Start: monitor.Cursor(start), Next: monitor.Cursor(end), HasOlder: start > 0, HasNewer: end < len(messages)}
	for i, message := range messages[start:end] {
		message.ID.At = monitor.Cursor(start + i)
		page.Messages = append(page.Messages, message)
	}
	return page
}
