package notes

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Keyword is the word that says where a task stands.
type Keyword string

// The keywords that Agentik writes.
const (
	Delegated Keyword = "DELEGATED"
	Doing     Keyword = "DOING"
	Paused    Keyword = "PAUSED"
	ToReview  Keyword = "TOREVIEW"
	NeedOK    Keyword = "NEEDOK"
	Errored   Keyword = "ERRORED"
	HitLimit  Keyword = "HITLIMIT"
	Done      Keyword = "DONE"
)

var (
	// followingKeywords are those that a session may replace. Any other, or none, is the user's decision.
	followingKeywords = []Keyword{Doing, Delegated, ToReview, NeedOK, Errored, HitLimit, "QUEUED"}
	finishedKeywords  = []Keyword{Done, "CANCELED", "CANCELLED", "FAILED"}
	otherKeywords     = []Keyword{
		"TODO", "LATER", "NOW", "WAITING", "WAIT", "TODOFORAI", "TODO4AI", "TODO2AI", "TODOTOAI", "IN-PROGRESS", Paused, "SUSPENDED",
	}
)

var (
	beforeKeyword = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\*\*\d\d?:\d\d\*\*[ \t]+)?(?:\[(.)\](?:[ \t]+|$))?`)
	})
	aroundText  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:\[#[A-Z]\]\s+)?|(?:\s+\^[\w-]+)?\s*$`) })
	leadingTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?:\d\d(?:-\d\d?:\d\d)?\s+`) })
)

// task is a list item, split around its keyword.
type task struct {
	before, after string
	keyword       Keyword
	ticked        bool
}

func taskOf(l *line) task {
	match := beforeKeyword().FindStringSubmatch(l.body())
	start := l.content + len(match[0])
	t := task{before: l.text[:start], after: l.text[start:], ticked: match[1] != "" && strings.Contains("xX-", match[1])}
	word := t.after
	if end := strings.IndexAny(word, " \t"); end >= 0 {
		word = word[:end]
	}
	if slices.Contains(slices.Concat(followingKeywords, finishedKeywords, otherKeywords), Keyword(word)) {
		t.keyword, t.after = Keyword(word), t.after[len(word):]
	}
	return t
}

func (t task) finished() bool { return t.ticked || slices.Contains(finishedKeywords, t.keyword) }

// text keeps a leading time, which may be part of what is asked.
func (t task) text() string { return aroundText().ReplaceAllString(t.after, "") }

func (t task) title() string { return leadingTime().ReplaceAllString(t.text(), "") }

func (t task) with(keyword Keyword) string {
	if t.keyword == "" {
		return t.before + string(keyword) + " " + t.after
	}
	return t.before + string(keyword) + t.after
}

// delegable says why a line, counted from 0, cannot be handed to an agent.
func (n *note) delegable(at int) error {
	if at < 0 || at >= len(n.lines) {
		return fmt.Errorf("there is no such line; the note has %d", len(n.lines))
	}
	l := &n.lines[at]
	switch {
	case l.kind == code:
		return errors.New("the line is in a code block")
	case l.kind == frontMatter:
		return errors.New("the line is in the front matter")
	case l.kind != item || taskOf(l).title() == "" || isRecord(l.body()):
		return errors.New(`the line is no task; a task is a list item, such as "- TODO Fix the cart total"`)
	case taskOf(l).finished():
		return errors.New("the task is finished")
	case slices.ContainsFunc(n.children(at), func(child int) bool { return isSessionLink(n.lines[child].body()) }):
		return errors.New("the task is already bound to a session; delete its " + linkSign + " line to unbind it")
	case n.lines[n.end(at)].unclosed:
		return errUnclosed
	case !utf8.ValidString(n.prompt(at)):
		return errors.New("the task is not UTF-8 text")
	}
	return nil
}

// prompt is a task and the lines in it, without their common indent and without the records of sessions.
func (n *note) prompt(at int) string {
	lines := []string{taskOf(&n.lines[at]).text()}
	unquoted := func(text string) string {
		for range n.lines[at].depth {
			text, _ = unquote(text)
		}
		return text
	}
	indent := unquoted(n.childIndent(at))
	for _, l := range n.lines[at+1 : n.end(at)+1] {
		if l.kind != item || !isSessionLink(l.body()) {
			lines = append(lines, strings.TrimPrefix(unquoted(l.text), indent))
		}
	}
	return strings.Join(lines, "\n")
}

// place tells a line from others with the same text, wherever they all move.
type place struct {
	text           string
	ordinal, alike int
}

func (n *note) linesLike(text string) (found []int) {
	for i := range n.lines {
		if n.lines[i].text == text {
			found = append(found, i)
		}
	}
	return found
}

func (n *note) placeOf(at int) place {
	alike := n.linesLike(n.lines[at].text)
	return place{strings.Clone(n.lines[at].text), slices.Index(alike, at), len(alike)}
}

// find locates a task again after the note may have changed.
func (n *note) find(was place) (int, error) {
	alike := n.linesLike(was.text)
	if len(alike) != was.alike {
		return 0, errors.New("the task, or one with the same text, was changed or removed while the agent started")
	}
	return alike[was.ordinal], n.delegable(alike[was.ordinal])
}
