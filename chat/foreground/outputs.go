package foreground

import (
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// Outputs returns the writers of a turn. On a terminal, a message starts on a line of its own
// even in the middle of the reply.
func Outputs(stdout, stderr io.Writer) (reply, messages io.Writer) {
	if !isTerminal(stdout) || !isTerminal(stderr) {
		return stdout, stderr
	}
	shared := &cursor{}
	return output{stdout, shared, false}, output{stderr, shared, true}
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

type cursor struct {
	mu      sync.Mutex // guards midLine
	midLine bool
}

type output struct {
	file       io.Writer
	cursor     *cursor
	startsLine bool
}

func (o output) Write(text []byte) (int, error) {
	o.cursor.mu.Lock()
	defer o.cursor.mu.Unlock()
	if o.startsLine && o.cursor.midLine {
		_, _ = io.WriteString(o.file, "\n") // the write below reports a failure
	}
	if len(text) > 0 {
		o.cursor.midLine = text[len(text)-1] != '\n'
	}
	return o.file.Write(text)
}
