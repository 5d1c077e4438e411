package notes

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"agentik/internal/plain"
	"agentik/monitor"
)

// The signs that open the three lines of a record. They and the punctuation are Agent Deck's.
const (
	linkSign  = "🔗"
	replySign = "💬"
	timeSign  = "⏱"
)

// journalSign marks a session's line in the daily journal.
const journalSign = "🤖"

const addressPrefix = "agentik://session/"

// Address is the link that opens a session in the panel.
func Address(session monitor.Key) string {
	return addressPrefix + url.QueryEscape(string(session.Harness)) + "/" + url.QueryEscape(session.ID)
}

// ParseAddress reads what Address wrote.
func ParseAddress(address string) (monitor.Key, error) {
	path, ours := strings.CutPrefix(address, addressPrefix)
	harness, id, _ := strings.Cut(path, "/")
	harness, harnessErr := url.QueryUnescape(harness)
	id, idErr := url.QueryUnescape(id)
	session := monitor.Key{Harness: monitor.Harness(harness), ID: id}
	if !ours || harnessErr != nil || idErr != nil || !linkable(session) {
		return monitor.Key{}, fmt.Errorf("%q is not a link like %sHARNESS/ID", address, addressPrefix)
	}
	return session, nil
}

// linkable refuses an id that has taken in some of the text around its link.
func linkable(session monitor.Key) bool {
	foreign := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune("()[]{}<>", r)
	}
	return session.Harness != "" && session.ID != "" && !strings.ContainsFunc(session.ID, foreign)
}

func linkText(session monitor.Key, title string) string {
	const longest = 60
	title = strings.NewReplacer("[", " ", "]", " ", "(", " ", ")", " ").Replace(session.Harness.Name() + "：" + title)
	return fmt.Sprintf("%s [%s](%s)", linkSign, escape(plain.Line(title, longest)), Address(session))
}

// linkedSession reads one of our own link lines.
func linkedSession(body string) (monitor.Key, bool) {
	if !strings.HasPrefix(body, linkSign) {
		return monitor.Key{}, false
	}
	_, rest, _ := strings.Cut(body, "]("+addressPrefix)
	path, _, closed := strings.Cut(rest, ")")
	session, err := ParseAddress(addressPrefix + path)
	return session, closed && err == nil
}

var sessionLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^` + linkSign + ".*(\\]\\((agentik|claude|codex|workbuddy|dsh):|obsidian://agent-deck|`[\\w -]{8,}`)")
})

// isSessionLink holds for Agent Deck's links too, so that a task is never bound twice.
func isSessionLink(body string) bool { return sessionLink().MatchString(body) }

func isRecord(body string) bool {
	return isSessionLink(body) || strings.HasPrefix(body, replySign) || strings.HasPrefix(body, timeSign)
}

// bound is a task with one of our links under it.
type bound struct{ task, link int }

// bindings finds each session's task. If a link was copied, the first counts.
func (n *note) bindings() map[monitor.Key]bound {
	found := map[monitor.Key]bound{}
	for i := len(n.lines) - 1; i >= 0; i-- {
		if l := &n.lines[i]; n.isChild(i) {
			if session, isLink := linkedSession(l.body()); isLink {
				found[session] = bound{l.parent, i}
			}
		}
	}
	return found
}

// bind puts a link under a task, after its own text and before its other children.
func (n *note) bind(at int, session monitor.Key) {
	subject, after := taskOf(&n.lines[at]), n.end(at)
	if children := n.children(at); len(children) > 0 {
		after = children[0] - 1
	}
	n.replaced[at] = subject.with(Delegated)
	n.addAfter(after, n.childIndent(at)+"- "+linkText(session, subject.title()))
}
