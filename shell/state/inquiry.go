package state

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
)

// Inquire runs a subcommand in a process of its own, which gives back all the memory that reading history takes.
type Inquire struct {
	Arguments []string
	// Answer receives what it printed, on the model's goroutine.
	Answer func(document []byte, err error)
}

func (Inquire) action() {}

// askAgainAfter is the least time between two askings of one question while agents work.
const askAgainAfter = 30 * time.Second

// Inquiry holds the latest answer to a view's question. One question is under way at a time.
type Inquiry[Document any] struct {
	Document *Document
	Err      error
	// Live questions are asked again after agents have worked, and in each new hour.
	Live bool

	arguments []string
	once      []string
	waiting   bool
	asked     time.Time
	spent     monitor.Tokens
	basis     *basis
}

// basis is the settings that an answer depends on.
type basis struct {
	Excluded settings.Projects
	Usage    settings.Usage
}

// Waiting reports whether an answer is on its way.
func (q *Inquiry[Document]) Waiting() bool { return q.waiting }

// Need returns the question to ask now, if any. Otherwise it may say when to try again.
func (q *Inquiry[Document]) Need(m *Model, now time.Time, arguments ...string) (ask *Inquire, retry time.Time) {
	if current := (basis{m.settings.ExcludedProjects, m.settings.Usage}); q.basis == nil || !reflect.DeepEqual(*q.basis, current) {
		q.basis, q.Document, q.arguments = &current, nil, nil // it may show a project that is now excluded
	}
	spent := m.spent()
	outdated := q.Live && (spent != q.spent || now.Hour() != q.asked.Hour() || now.YearDay() != q.asked.YearDay())
	switch {
	case q.waiting:
		return nil, time.Time{}
	case !slices.Equal(arguments, q.arguments):
	case !outdated:
		return nil, time.Time{}
	case within(q.asked, askAgainAfter, now):
		return nil, q.asked.Add(askAgainAfter)
	}
	q.arguments, q.waiting, q.asked, q.spent = arguments, true, now, spent
	askedOn := q.basis
	arguments, q.once = slices.Concat(arguments, q.once), nil
	return &Inquire{arguments, func(printed []byte, err error) {
		q.waiting = false
		document := new(Document)
		if err == nil {
			err = json.Unmarshal(printed, document)
		}
		if q.Err = err; err == nil && askedOn == q.basis {
			q.Document = document
		}
	}}, time.Time{}
}

// Again has the question asked anew, even if nothing has changed.
func (q *Inquiry[Document]) Again() { q.AgainWith() }

// AgainWith is Again with further arguments, for that one asking.
func (q *Inquiry[Document]) AgainWith(once ...string) { q.arguments, q.once, q.Err = nil, once, nil }

// spent changes when an agent on this machine makes a call.
func (m *Model) spent() (sum monitor.Tokens) {
	for i := range m.snapshot.Sessions {
		if session := &m.snapshot.Sessions[i]; session.Host == "" {
			sum = sum.Plus(session.Tokens)
		}
	}
	return sum
}
