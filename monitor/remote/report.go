package remote

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/internal/plain"
	"agentik/monitor"
)

// Limits on what one host can make us keep. Those on text are in bytes.
const (
	maxSessions = 2000
	maxObjects  = 40 * maxSessions
	maxWarnings = 16
	maxChoices  = 12
	maxName     = 200
	maxText     = 1024
	maxNesting  = 16
)

// report is a host's last good list, and what has gone wrong since.
type report struct {
	sessions []monitor.Session
	warnings []monitor.Warning
	home     string
	received time.Time
	failure  string
	failed   time.Time
}

func decode(host string, document []byte) (report, error) {
	// Counted first: an empty object of three bytes decodes to hundreds.
	if count, objects := measure(document); count > maxSessions || objects > maxObjects {
		return report{}, fmt.Errorf("it lists more than the limit of %d sessions", maxSessions)
	}
	var snapshot monitor.Snapshot
	if err := json.Unmarshal(document, &snapshot); err != nil {
		return report{}, fmt.Errorf("the Agentik there is incompatible: %w", err)
	}
	var decoded report
	listed := map[monitor.Key]bool{}
	for _, session := range snapshot.Sessions {
		relayed := session.Host != "" // from that host's own remotes, perhaps this machine
		session.Host = host
		clean(&session)
		if !relayed && session.ID != "" && knownState(session.State) && !listed[session.Key()] {
			listed[session.Key()] = true
			decoded.sessions = append(decoded.sessions, session)
		}
	}
	for _, warning := range snapshot.Warnings[:min(len(snapshot.Warnings), maxWarnings)] {
		warning.Message = monitor.OneLine(warning.Source+": "+warning.Message, maxText)
		warning.Source = host
		decoded.warnings = append(decoded.warnings, warning)
	}
	return decoded, nil
}

// measure counts a document's sessions, and the elements of all its lists.
func measure(document []byte) (sessions, elements int64) {
	inText := false
	for i := 0; i < len(document); i++ {
		switch c := document[i]; {
		case c == '\\':
			i++
		case c == '"':
			inText = !inText
		case !inText && (c == '[' || c == ',' && startsElement(document[i+1:])):
			elements++
		}
	}
	return gjson.GetBytes(document, "sessions.#").Int(), elements
}

// startsElement tells the comma of a list from that of an object, which a key follows.
func startsElement(rest []byte) bool { return len(rest) > 0 && rest[0] != '"' }

func knownState(state monitor.State) bool {
	return state.Live() || state == monitor.Completed || state == monitor.Failed || state == monitor.Cancelled
}

// clean bounds every string, and drops what could be mistaken for this machine's.
func clean(s *monitor.Session) {
	s.PID, s.Ownership, s.Journal = 0, "", ""
	oneLine(maxName, &s.ID, &s.Parent, &s.ForkedFrom, &s.Project, &s.Branch, &s.Model,
		(*string)(&s.Harness), (*string)(&s.LastTurn), (*string)(&s.Work), (*string)(&s.Question.Kind))
	oneLine(maxText, &s.Cwd, &s.Intent, &s.Title, &s.Task, &s.Prompt, &s.Failure, &s.Evidence)
	block(&s.Reply, &s.Question.Text, &s.Question.Detail)
	s.Question.Choices = slices.Clone(s.Question.Choices[:min(len(s.Question.Choices), maxChoices)])
	for i := range s.Question.Choices {
		oneLine(maxText, &s.Question.Choices[i].Label, &s.Question.Choices[i].Description)
	}
	s.Tools = slices.Clone(s.Tools[max(0, len(s.Tools)-monitor.MaxTools):])
	for i := range s.Tools {
		tool := &s.Tools[i]
		oneLine(maxName, &tool.ID, &tool.Name, (*string)(&tool.Status))
		oneLine(maxText, &tool.Intent)
		block(&tool.Input, &tool.Result)
	}
}

func oneLine(limit int, texts ...*string) {
	for _, text := range texts {
		*text = monitor.OneLine(*text, limit)
	}
}

func block(texts ...*string) {
	for _, text := range texts {
		*text = strings.Clone(plain.Text(strings.ToValidUTF8((*text)[:min(len(*text), maxText)], "")))
	}
}

// visible lists the sessions outside excluded projects, as stale while the link is down.
func (r report) visible(excluded monitor.Exclusions, localHome string) []monitor.Session {
	byKey := make(map[monitor.Key]*monitor.Session, len(r.sessions))
	for i := range r.sessions {
		byKey[r.sessions[i].Key()] = &r.sessions[i]
	}
	covered := func(session *monitor.Session) bool {
		for depth := 0; session != nil && depth < maxNesting; depth++ {
			// "~/work" means the same folder below each machine's home.
			below, inHome := strings.CutPrefix(session.Cwd+"/", strings.TrimSuffix(r.home, "/")+"/")
			if excluded.Covers(session.Cwd) || r.home != "" && inHome && excluded.Covers(path.Join(localHome, below)) {
				return true
			}
			parent, _ := session.ParentKey()
			session = byKey[parent]
		}
		return false
	}
	shown := make([]monitor.Session, 0, len(r.sessions))
	for _, session := range r.sessions {
		down := r.failure != ""
		if !covered(&session) && (!down || session.State.Live()) {
			session.Stale = session.Stale || down
			shown = append(shown, session)
		}
	}
	return shown
}

func (r report) allWarnings(host string) []monitor.Warning {
	if r.failure == "" {
		return r.warnings
	}
	down := monitor.Warning{Source: monitor.OneLine(host, maxName), Message: r.failure, Since: r.failed}
	if !r.received.IsZero() { // the list held until the link fell
		down.LastSuccess, down.Stale = r.failed, true
	}
	return []monitor.Warning{down}
}
