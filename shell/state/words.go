package state

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"
	"sync"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
)

// Identity is a number that stays with a session, from which views pick its marker's colour.
func Identity(key monitor.Key) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(key.Host + "\x00" + string(key.Harness) + "\x00" + key.ID))
	return hash.Sum32()
}

// Name is a session's primary label.
func (m *Model) Name(session *monitor.Session) string {
	var chosen string
	switch m.settings.PrimaryLabel {
	case settings.LabelSession:
		chosen = session.Title
	case settings.LabelModel:
		chosen = session.Model
	}
	return cmp.Or(chosen, session.Project, session.Title, session.Harness.Name())
}

// PublicName is the name for places that others may see: the pill and notifications.
func (m *Model) PublicName(session *monitor.Session) string {
	if m.settings.Privacy {
		return session.Harness.Name()
	}
	return m.Name(session)
}

// Announcement is the name and the line with which the pill and notifications call for attention.
func (m *Model) Announcement(session *monitor.Session) (name, detail string) {
	if m.settings.Privacy {
		return m.PublicName(session), "Needs your attention"
	}
	return cmp.Or(session.Project, m.Name(session)), cmp.Or(m.Line(session), Status(session))
}

// Line is a row's second line: the question, the failure, an unseen turn's last sentence, or the task.
func (m *Model) Line(session *monitor.Session) string {
	switch {
	case session.State == monitor.Blocked && session.Question.Text != "":
		return session.Question.Text
	case session.State == monitor.Blocked && session.Question.Kind == monitor.AsksApproval:
		return "Needs permission"
	case session.State != monitor.Running && session.LastTurn == monitor.TurnFailed && session.Failure != "":
		return session.Failure
	case m.Unseen(session.Key()) && session.Reply != "":
		return LastSentence(session.Reply)
	case m.settings.ShowTask:
		return cmp.Or(m.tasks[session.Key()].Title, session.Task, session.Prompt, session.Title)
	default:
		return ""
	}
}

// Status is a session's state in a word or two. A running one is named by its work.
func Status(session *monitor.Session) string {
	switch {
	case session.Stale:
		return "Stale"
	case session.State == monitor.Running:
		return capitalised(string(cmp.Or(session.Work, monitor.Working)))
	case session.State != monitor.Blocked && session.Limit.Reached:
		return "Usage limit"
	case session.State == monitor.Waiting && session.LastTurn == monitor.TurnFailed:
		return "Turn failed"
	default:
		return capitalised(string(session.State))
	}
}

func capitalised(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + strings.ReplaceAll(word[1:], "_", " ")
}

// LastActivity says when a session last did anything, in now's time zone. It is empty if unknown.
func LastActivity(at, now time.Time) string {
	switch {
	case at.IsZero():
		return ""
	case now.Sub(at).Abs() >= 24*time.Hour:
		return "Last activity " + at.In(now.Location()).Format("02/01/2006")
	default:
		return "Last activity at " + at.In(now.Location()).Format("15:04")
	}
}

// LastSentence is the final sentence of a reply's prose, without Markdown's marks.
func LastSentence(reply string) string {
	var last string
	inCode := false
	for line := range strings.Lines(reply) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			inCode = !inCode
		} else if !inCode && line != "" && line[0] != '|' {
			last = line
		}
	}
	last = strings.NewReplacer("**", "", "`", "").Replace(strings.TrimLeft(last, "#>-* "))
	if ends := sentenceEnd().FindAllStringIndex(last, -1); len(ends) > 0 {
		if final := ends[len(ends)-1]; final[1] < len(last) {
			return last[final[1]:]
		} else if len(ends) > 1 {
			return last[ends[len(ends)-2][1]:]
		}
	}
	return last
}

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?]\s+|[。！？]`) })

// Plural writes a count with its noun.
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// Resets says when a limit is lifted. It is empty if that is unknown or past.
func Resets(at, now time.Time) string {
	switch left := at.Sub(now); {
	case left <= 0:
		return ""
	case left >= 24*time.Hour:
		return "resets " + at.In(now.Location()).Format("Mon 15:04")
	default:
		return "resets at " + at.In(now.Location()).Format("15:04")
	}
}
