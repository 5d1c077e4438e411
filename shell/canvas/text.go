package canvas

import (
	"image"
	"time"
	"unicode/utf8"

	"gioui.org/f32"
	"gioui.org/io/input"
	"gioui.org/io/key"
)

// surroundingRunes is how much text an input method sees on each side of the
// caret. At four bytes a rune, both sides fit text-input-v3's 4000 bytes.
const surroundingRunes = 450

// Edit is one step of an input method, applied in the order of text-input-v3.
// Lengths and offsets are in bytes.
type Edit struct {
	// DeleteBefore and DeleteAfter remove text around the selection or the old preedit.
	DeleteBefore, DeleteAfter int
	Commit                    string
	// Preedit is text still being composed. It replaces the previous Edit's.
	Preedit string
	// PreeditCursor is the caret's place in Preedit. If negative, the caret goes to the end.
	PreeditCursor int
}

// Editor is what an input method needs to know of the focused editor.
type Editor struct {
	// Text surrounds the caret, without any preedit.
	Text string
	// Cursor and Anchor are the ends of the selection, as byte offsets into Text.
	Cursor, Anchor int
	// Caret is where the caret is drawn, in pixels.
	Caret image.Rectangle
}

// imeState is what Gio's router leaves to the window.
type imeState struct {
	preedit   string
	composing key.Range
	// fetched is the editor's state just after its surrounding text was last asked for.
	fetched input.EditorState
}

// Type replaces the focused editor's selection with text.
func (c *Canvas) Type(now time.Time, text string) { c.Edit(now, Edit{Commit: text}) }

// Edit applies a step of an input method to the focused editor.
func (c *Canvas) Edit(now time.Time, e Edit) {
	c.settle(now)
	state := c.router.EditorState()
	deletes := e.DeleteBefore > 0 || e.DeleteAfter > 0
	if deletes || c.ime.preedit != "" {
		state = c.editorState(now)
	}
	wasComposing := c.ime.preedit != ""
	target := ordered(state.Selection.Range)
	if wasComposing {
		target = c.ime.composing
	} else if !deletes && e.Commit == "" && e.Preedit == "" {
		return
	}
	before, after := textAround(state.Snippet, target)
	target.Start -= utf8.RuneCountInString(before[len(before)-clamp(e.DeleteBefore, len(before)):])
	target.End += utf8.RuneCountInString(after[:clamp(e.DeleteAfter, len(after))])

	start := target.Start + utf8.RuneCountInString(e.Commit)
	c.ime.preedit = e.Preedit
	c.ime.composing = key.Range{Start: start, End: start + utf8.RuneCountInString(e.Preedit)}
	caret := c.ime.composing.End
	if e.PreeditCursor >= 0 {
		caret = start + utf8.RuneCountInString(e.Preedit[:clamp(e.PreeditCursor, len(e.Preedit))])
	}
	c.router.Queue(key.EditEvent{Range: target, Text: e.Commit + e.Preedit}, key.SelectionEvent{Start: caret, End: caret})
	if e.Preedit != "" {
		c.router.Queue(key.CompositionEvent(c.ime.composing))
	} else if wasComposing {
		c.router.Queue(noComposition)
	}
	c.handleEvents(now)
}

var noComposition = key.CompositionEvent{Start: -1, End: -1}

// Editor describes the focused editor, if there is one. It may lay the view out.
func (c *Canvas) Editor(now time.Time) (editor Editor, focused bool) {
	state := c.editorState(now)
	if !isEditor(state) {
		return Editor{}, false
	}
	selection := state.Selection
	caret := image.Rectangle{
		Min: selection.Transform.Transform(selection.Pos.Sub(f32.Pt(0, selection.Ascent))).Round(),
		Max: selection.Transform.Transform(selection.Pos.Add(f32.Pt(1, selection.Descent))).Round(),
	}
	// Gio keeps the caret at the start of the range, whichever end that is.
	cursor, anchor := selection.Start, selection.End
	gap := key.Range{Start: cursor, End: cursor}
	if c.ime.preedit != "" {
		gap, anchor = c.ime.composing, cursor
	}
	before, after := textAround(state.Snippet, gap)
	before = before[byteOffset(before, utf8.RuneCountInString(before)-surroundingRunes):]
	after = after[:byteOffset(after, surroundingRunes)]
	text := before + after
	return Editor{
		Text:   text,
		Cursor: len(before),
		Anchor: byteOffset(text, utf8.RuneCountInString(before)+anchor-cursor),
		Caret:  caret,
	}, true
}

// editorState returns the focused editor's state with the text around its
// caret, which an editor gives only when asked.
func (c *Canvas) editorState(now time.Time) input.EditorState {
	state := c.router.EditorState()
	if isEditor(state) && state != c.ime.fetched {
		caret, reach := state.Selection.Start, surroundingRunes+utf8.RuneCountInString(c.ime.preedit)
		c.deliver(now, key.SnippetEvent{Start: max(caret-reach, 0), End: caret + reach})
		state = c.router.EditorState()
	}
	c.ime.fetched = state
	if c.ime.preedit != "" && !c.ime.stillComposing(state) {
		c.ime.preedit = ""
		c.deliver(now, noComposition)
	}
	return state
}

// stillComposing is false once a click or the view has moved the caret or changed the preedit.
func (s *imeState) stillComposing(state input.EditorState) bool {
	before, after := textAround(state.Snippet, s.composing)
	text, caret := state.Snippet.Text, state.Selection.Start
	return caret >= s.composing.Start && caret <= s.composing.End && text[len(before):len(text)-len(after)] == s.preedit
}

// isEditor tells an editor from other focused widgets, which report no caret.
func isEditor(state input.EditorState) bool { return state.Selection.Caret != key.Caret{} }

// textAround returns the parts of snippet before and after r.
func textAround(snippet key.Snippet, r key.Range) (before, after string) {
	text := snippet.Text
	return text[:byteOffset(text, r.Start-snippet.Start)], text[byteOffset(text, r.End-snippet.Start):]
}

// byteOffset returns where the rune with the given index starts, or the nearer end of text.
func byteOffset(text string, index int) int {
	for offset := range text {
		if index <= 0 {
			return offset
		}
		index--
	}
	return len(text)
}

func ordered(r key.Range) key.Range {
	return key.Range{Start: min(r.Start, r.End), End: max(r.Start, r.End)}
}

func clamp(n, limit int) int { return min(max(n, 0), limit) }
