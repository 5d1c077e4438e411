package console

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync"

	"golang.org/x/term"

	"agentik/internal/plain"
)

// The line editor has no use for these keys, or another one, so they reach it as private characters.
const (
	keyAltEnter = '\uE000' + iota
	keyUp
	keyInterrupt
)

const (
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	longestInline        = 200
)

var translations = map[string]string{
	"\x1b\r": string(keyAltEnter) + "\r", "\x1b[A": string(keyUp), "\x1bOA": string(keyUp), "\x03": string(keyInterrupt),
}

// editor is a line of input below a stream of output.
type editor struct {
	*term.Terminal
	input     *bufio.Reader
	pending   strings.Reader
	alt       bool
	folded    []string // pairs of a label and the text that it stands for
	takeBack  func() string
	interrupt func()

	mu      sync.Mutex // guards the rest
	width   int
	partial string // of the reply: the editor redraws its prompt after each write, so only whole lines go out
}

func newEditor(in io.Reader, out io.Writer) *editor {
	e := &editor{input: bufio.NewReader(in), width: 80}
	e.Terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{readerFunc(e.readKeys), out}, "> ")
	e.AutoCompleteCallback = e.press
	return e
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

func (e *editor) readKeys(into []byte) (int, error) {
	for e.pending.Len() == 0 {
		keys, err := e.nextKey()
		if err != nil {
			return 0, err
		}
		e.pending.Reset(keys)
	}
	return e.pending.Read(into)
}

func (e *editor) nextKey() (string, error) {
	if _, err := e.input.Peek(1); err != nil {
		return "", err
	}
	if e.skip(pasteStart) {
		var pasted strings.Builder
		for !strings.HasSuffix(pasted.String(), pasteEnd) {
			part, err := e.input.ReadString('~')
			if err != nil {
				return "", err
			}
			pasted.WriteString(part)
		}
		return e.fold(strings.NewReplacer(pasteEnd, "", "\r\n", "\n", "\r", "\n").Replace(pasted.String())), nil
	}
	for sequence, translated := range translations {
		if e.skip(sequence) {
			return translated, nil
		}
	}
	key, _, err := e.input.ReadRune()
	return string(key), err
}

func (e *editor) skip(sequence string) bool {
	if arrived, _ := e.input.Peek(min(len(sequence), e.input.Buffered())); string(arrived) != sequence {
		return false
	}
	_, err := e.input.Discard(len(sequence))
	return err == nil
}

// fold returns a label for a text that does not fit on a line.
func (e *editor) fold(text string) string {
	if plain.Line(text, longestInline) == text {
		return text
	}
	label := fmt.Sprintf("[text %d: %d bytes]", len(e.folded)/2+1, len(text))
	e.folded = append(e.folded, label, text)
	return label
}

func (e *editor) press(line string, position int, key rune) (string, int, bool) {
	switch key {
	case keyAltEnter:
		e.alt = true
	case keyUp:
		if line == "" {
			line = e.fold(e.takeBack())
			position = len(line)
		}
	case keyInterrupt:
		e.interrupt()
		line, position = "", 0
	default:
		return "", 0, false
	}
	return line, position, true
}

// entry is a line that the user has entered.
type entry struct {
	text string
	alt  bool
}

func (e *editor) next() (entry, error) {
	e.alt = false
	line, err := e.ReadLine()
	return entry{strings.TrimSpace(strings.NewReplacer(e.folded...).Replace(line)), e.alt}, err
}

func (e *editor) resize(width, height int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.width = width
	_ = e.SetSize(width, height) // a terminal that has gone ends the input too
}

// stream shows a reply as it comes, a screen line at a time.
func (e *editor) stream(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.partial += plain.Text(text)
	if end := strings.LastIndexByte(e.partial, '\n'); end >= 0 {
		fmt.Fprintln(e, e.partial[:end])
		e.partial = e.partial[end+1:]
	}
	for len(e.partial) > e.width {
		end := strings.LastIndexByte(e.partial[:e.width], ' ')
		if end <= 0 {
			return
		}
		fmt.Fprintln(e, e.partial[:end])
		e.partial = e.partial[end+1:]
	}
}

// say ends the reply's line, and shows text, if any, on lines of its own.
func (e *editor) say(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, line := range []string{e.partial, text} {
		if line != "" {
			fmt.Fprintln(e, plain.Visible(line))
		}
	}
	e.partial = ""
}
