package monitor

import (
	"cmp"
	"time"

	"agentik/internal/proc"
)

// Owner is the process that a source has tied to a session, and how.
type Owner struct {
	proc.Process
	Ownership Ownership
	Evidence  string
}

// Ended returns the session of a journal that no process owns.
func (d *Digest) Ended() Session {
	s := d.session()
	s.End("no process owns it")
	return s
}

// Live returns the session of a journal that has an owner, in the state that the journal alone implies.
func (d *Digest) Live(owner Owner) Session {
	s := d.session()
	s.PID, s.Ownership, s.Evidence = owner.PID, owner.Ownership, owner.Evidence
	if owner.Ownership == Ambiguous {
		s.PID = 0
	}
	s.Started = cmp.Or(s.Started, owner.Started.UTC().Truncate(time.Second))
	switch {
	case s.LastTurn != TurnOpen:
		s.State = Waiting
	case !d.TurnMoved.IsZero() && !owner.AliveAt(d.TurnMoved):
		s.State, s.LastTurn, s.Failure = Waiting, TurnFailed, diedMidTurn
		s.Because("the open turn is older than the process")
	default:
		s.State = Running
		if question, asked := d.Asked(); asked {
			s.Block(question, "the journal ends in an unanswered request")
		}
	}
	return s
}

func (d *Digest) session() Session {
	s := d.Session
	s.Tools, d.published = d.tools, true
	s.LastActivity = cmp.Or(s.LastActivity, s.Started)
	if s.Context.Used == 0 { // not known, rather than empty
		s.Context = Context{}
	}
	return s
}

// Asked returns the request that the journal shows to be unanswered.
func (d *Digest) Asked() (Question, bool) {
	for _, a := range d.asks {
		if !a.unsure {
			return a.question, true
		}
	}
	return Question{}, false
}

// MayBeAsking returns the first open call that needs approval unless a rule has allowed it.
func (d *Digest) MayBeAsking() (callID string, since time.Time, found bool) {
	for _, a := range d.asks {
		if a.unsure {
			return a.callID, a.at, true
		}
	}
	return "", time.Time{}, false
}

const diedMidTurn = "The agent stopped in the middle of a turn"

// End makes the session an outcome, judged by its last turn.
func (s *Session) End(evidence string) {
	s.State, s.PID, s.Ownership, s.Evidence = s.LastTurn.Outcome(), 0, "", evidence
	if s.LastTurn == TurnOpen {
		s.LastTurn, s.Failure = TurnFailed, diedMidTurn
	}
}

// Block marks the session as stopped on a question.
func (s *Session) Block(question Question, evidence string) {
	s.State, s.Question = Blocked, question
	s.Because(evidence)
}

// Because adds to the evidence for the session's state.
func (s *Session) Because(evidence string) { s.Evidence += "; " + evidence }

// Reopen marks the session as in a turn that its journal does not show yet.
func (s *Session) Reopen() {
	s.State, s.LastTurn, s.Failure, s.Limit = Running, TurnOpen, "", Limit{}
}

// OpenCall returns the oldest call that has no result.
func (s *Session) OpenCall() (ToolOp, bool) {
	for _, op := range s.Tools {
		if op.Status == ToolRunning {
			return op, true
		}
	}
	return ToolOp{}, false
}

// Approval describes the wait for permission to make a call. The zero ToolOp stands for a call that is not recorded.
func Approval(op ToolOp) Question {
	if op.Name == "" {
		return Question{Kind: AsksApproval, Text: "Needs permission to go on"}
	}
	if commandTools[toolKey(op.Name)] {
		return Question{Kind: AsksApproval, Text: "Needs permission to run a command", Detail: op.Input}
	}
	return Question{Kind: AsksApproval, Text: "Needs permission to use " + op.Name, Detail: op.Input}
}

// WithSubagents returns a session followed by its subagents.
func WithSubagents(parent Session, subagents []Session) []Session {
	for i := range subagents {
		child := &subagents[i]
		child.Parent, child.ForkedFrom, child.Cwd = parent.ID, "", cmp.Or(child.Cwd, parent.Cwd)
	}
	return KeepParentsRunning(append([]Session{parent}, subagents...))
}

// KeepParentsRunning marks as running each waiting session that has a subagent at work.
func KeepParentsRunning(sessions []Session) []Session {
	for i := range sessions {
		if child := &sessions[i]; child.Parent != "" && child.State.Live() {
			for j := range sessions {
				if parent := &sessions[j]; parent.ID == child.Parent && parent.State == Waiting {
					parent.State = Running
					parent.Because("a subagent is at work")
				}
			}
		}
	}
	return sessions
}

// Subagent returns the session of a subagent, which lives only while its turn is open under a living owner.
func (d *Digest) Subagent(owner Owner, ownerAlive bool) Session {
	if ownerAlive && d.LastTurn == TurnOpen {
		if s := d.Live(owner); s.State != Waiting {
			return s
		}
	}
	s := d.session()
	s.End("the subagent has finished")
	return s
}
