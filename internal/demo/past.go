package demo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agentik/monitor"
	"agentik/monitor/quota"
)

var pastChores = [...]struct{ project, prompt, reply string }{
	{"agentik", "Why does the pill flicker on a second screen?", "Each output now keeps its own buffer, so the flicker is gone."},
	{"billing", "Round the invoice total only once", "Rounding now happens on the total, half to even."},
	{"website", "Make the release page load faster", "The images are lazy now, and the page loads in half the time."},
	{"agentik", "Add a test for a torn last line", "The reader waits for the newline, and the new test passes."},
	{"infra", "Find out why the nightly backup is slow", "It copied the cache folder too. That is excluded now."},
}

// Past writes a month of ended sessions and the subscriptions' quotas. It returns the variable that stands in for Oh My Pi.
func (s *Stage) Past(now time.Time) (variable string, err error) {
	const sessions, apart = 75, 587 * time.Minute
	var faults []error
	for i := range sessions {
		chore := pastChores[i%len(pastChores)]
		agent := s.newAgent(Role{Harness: Harnesses[i%len(Harnesses)], Project: chore.project})
		agent.writePast(now.Add(-20*time.Minute-time.Duration(i)*apart), 4+i*i%23, chore.prompt, chore.reply)
		faults = append(faults, agent.Err())
	}
	clerk, reports := s.newAgent(Role{}), filepath.Join(s.Home, "omp-usage.json")
	clerk.write(reports, object{"reports": []object{{
		"provider": "github-copilot", "fetchedAt": now.UnixMilli(), "metadata": object{"planType": "pro"},
		"limits": []object{{
			"label": "Premium requests", "window": object{"resetsAt": now.Add(140 * time.Hour).UnixMilli()},
			"amount": object{"unit": "requests", "used": 279, "limit": 300},
		}},
	}}})
	statusLine := clerk.encode(object{"rate_limits": object{
		"five_hour": object{"used_percentage": 35, "resets_at": now.Add(130 * time.Minute).Unix()},
		"seven_day": object{"used_percentage": 81, "resets_at": now.Add(92 * time.Hour).Unix()},
	}})
	faults = append(faults, clerk.Err(), quota.NoteStatusLine(filepath.Join(s.Home, ".local/state/agentik"), []byte(statusLine), now))
	return "AGENTIK_USAGE_JSON=" + reports, errors.Join(faults...)
}

// writePast writes one turn, of a call each two minutes, that ended at a time.
func (a *Agent) writePast(ended time.Time, calls int, prompt, reply string) {
	at := ended.Add(-time.Duration(2*calls) * time.Minute).UTC()
	var rows []object
	add := func(kind, field string, content object) {
		rows = append(rows, object{
			"type": kind, "timestamp": at, "id": fmt.Sprint(len(rows)), "sessionId": a.ID, "cwd": a.Cwd, field: content,
		})
	}
	text := func(said string) []object { return []object{{"type": "text", "text": said}} }
	switch a.Harness {
	case monitor.Claude:
		a.Journal = filepath.Join(".claude/projects", a.Project, a.ID+".jsonl")
		add("user", "message", object{"content": prompt})
	case monitor.Codex:
		a.Journal = ".codex/sessions/rollout-" + a.ID + ".jsonl"
		add("session_meta", "payload", object{"id": a.ID, "cwd": a.Cwd})
		add("event_msg", "payload", object{"type": "user_message", "message": prompt})
	default:
		a.Journal = filepath.Join(".omp/agent/sessions", a.Project, "old_"+a.ID+".jsonl")
		rows = append(rows, object{"type": "session", "id": a.ID, "cwd": a.Cwd})
		add("message", "message", object{"role": "user", "content": prompt})
	}
	for call := 1; call <= calls; call++ {
		at = at.Add(2 * time.Minute)
		id, cached, said := fmt.Sprint(a.ID, call), 9000+4000*call, ""
		if call == calls {
			said = reply
		}
		switch a.Harness {
		case monitor.Claude:
			add("assistant", "message", object{"id": id, "model": "claude-opus-5-6", "content": text(said), "stop_reason": "end_turn",
				"usage": object{"input_tokens": 40, "output_tokens": 600, "cache_read_input_tokens": cached, "cache_creation_input_tokens": 3400}})
		case monitor.Codex:
			add("response_item", "payload", assistantMessage(said))
			add("token_usage_record", "payload", object{"response_id": id, "model": "gpt-6.2-sol",
				"usage": object{"input_tokens": cached + 3400, "cached_input_tokens": cached, "output_tokens": 600}})
		default:
			add("message", "message", object{"role": "assistant", "model": "claude-sonnet-5-6", "content": text(said), "stopReason": "stop",
				"usage": object{"input": 40, "output": 600, "cacheRead": cached, "cacheWrite": 3400, "cost": object{"total": 0.04}}})
		}
	}
	if a.Harness == monitor.Codex {
		add("event_msg", "payload", object{"type": "token_count", "rate_limits": object{"plan_type": "plus",
			"secondary": object{"used_percent": 42, "window_minutes": 10080, "resets_at": at.Add(70 * time.Hour).Unix()}}})
		add("event_msg", "payload", object{"type": "task_complete"})
	}
	a.Journal = filepath.Join(a.stage.Home, a.Journal)
	a.append(a.Journal, rows...)
	a.check(os.Chtimes(a.Journal, ended, ended))
}
