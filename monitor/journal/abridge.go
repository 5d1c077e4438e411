package journal

import "bytes"

const (
	// MaxString is about how much of each JSON string an abridged line keeps.
	MaxString = 128 << 10
	// MaxRecord is the length past which even an abridged line is passed on as empty.
	MaxRecord = 16 << 20
)

// abridger copies JSON with its long strings cut short. What makes a line long is an image
// or a tool's output; the fields around it, such as token counts, survive.
type abridger struct {
	kept     []byte
	inString bool
	length   int  // of the current string so far
	cut      bool // the rest of the current string is being dropped
	escaped  bool // the previous byte was a backslash that opens an escape
	hex      int  // digits still to come in a \u escape
}

func (a *abridger) write(data []byte) {
	for len(data) > 0 && len(a.kept) <= MaxRecord {
		if a.cut {
			data = a.skip(data)
			continue
		}
		if run := a.plainRun(data); run > 0 {
			a.kept, a.length, data = append(a.kept, data[:run]...), a.length+run, data[run:]
			continue
		}
		a.keep(data[0])
		data = data[1:]
	}
}

// plainRun is how many leading bytes can be kept without a look at each.
func (a *abridger) plainRun(data []byte) (run int) {
	if !a.inString || a.escaped || a.hex > 0 {
		return 0
	}
	for _, c := range data[:max(min(len(data), MaxString-a.length), 0)] {
		if c == '"' || c == '\\' {
			break
		}
		run++
	}
	return run
}

func (a *abridger) keep(c byte) {
	startsCharacter := c&0xC0 != 0x80 && !a.escaped && a.hex == 0
	if a.inString && a.length >= MaxString && startsCharacter && c != '"' {
		a.kept = append(a.kept, "…"...)
		a.cut, a.escaped = true, c == '\\'
		return
	}
	a.kept = append(a.kept, c)
	a.length++
	switch {
	case a.escaped:
		a.escaped = false
		if c == 'u' {
			a.hex = 4
		}
	case c == '"':
		a.inString, a.length, a.hex = !a.inString, 0, 0
	case c == '\\':
		a.escaped = a.inString
	case a.hex > 0:
		a.hex--
	}
}

// skip drops data up to the next quote, and ends the string if that quote is not escaped.
func (a *abridger) skip(data []byte) []byte {
	if a.escaped {
		a.escaped = false
		return data[1:]
	}
	before, after, found := bytes.Cut(data, []byte{'"'})
	backslashes := len(before) - len(bytes.TrimRight(before, `\`))
	escapes := backslashes%2 == 1
	if !found {
		a.escaped = escapes
	} else if !escapes {
		a.kept = append(a.kept, '"')
		a.inString, a.cut = false, false
	}
	return after
}

func (a *abridger) finish(last []byte) []byte {
	a.write(last)
	if len(a.kept) > MaxRecord {
		return nil
	}
	return a.kept
}
