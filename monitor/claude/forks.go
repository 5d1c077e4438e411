package claude

import (
	"slices"
	"strings"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// discountUnmarkedForks handles forks made by older versions, whose copied rows bear no mark.
// They give themselves away by beginning with the same call as another session. Each shared
// call counts for the session that fell silent first.
func discountUnmarkedForks(p *monitor.Probe, sessions []monitor.Session) {
	related := map[string][]*monitor.Session{}
	for i := range sessions {
		if s := &sessions[i]; s.Parent == "" && s.Journal != "" {
			if first := p.Journal(s.Journal, Format).FirstCall; first != "" {
				related[s.Cwd+"\x00"+first] = append(related[s.Cwd+"\x00"+first], s)
			}
		}
	}
	for _, family := range related {
		if len(family) < 2 {
			continue
		}
		slices.SortFunc(family, func(a, b *monitor.Session) int { return a.LastActivity.Compare(b.LastActivity) })
		payers := map[string]string{}
		for _, s := range family {
			if err := recount(s, payers); err != nil {
				p.Warn(err)
			}
		}
	}
}

// recount sums the calls that no earlier session has paid for, and notes s as their payer.
func recount(s *monitor.Session, payers map[string]string) error {
	file, err := journal.Open(s.Journal)
	if err != nil {
		return err
	}
	defer file.Close()
	own := map[string]monitor.Tokens{}
	parser := Format.NewParser()
	out := &monitor.Emitter{Want: monitor.KindUsage, Handle: func(e *monitor.Event) {
		if payer, paid := payers[e.Usage.CallID]; paid {
			s.ForkedFrom = payer
		} else if !e.Usage.Inherited {
			own[strings.Clone(e.Usage.CallID)] = e.Usage.Tokens
		}
	}}
	if _, err := Format.Framing.Read(file, 0, file.Size, func(_ int64, record string) bool {
		monitor.Feed(parser, record, out)
		return true
	}); err != nil {
		return err
	}
	s.Tokens = monitor.Tokens{}
	for id, tokens := range own {
		s.Tokens, payers[id] = s.Tokens.Plus(tokens), s.ID
	}
	return nil
}
