package panel

import (
	"cmp"
	"image"
	"maps"
	"slices"
	"strconv"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"agentik/monitor"
	"agentik/shell/markdown"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// foldLine is the block number of the line that folds a tool call or a thought.
const foldLine = -1

// rowKey names a row for as long as its message is held, and orders rows.
type rowKey struct {
	message monitor.MessageID
	block   int
}

func (k rowKey) compare(other rowKey) int {
	return cmp.Or(cmp.Compare(k.message.At, other.message.At), k.message.Part-other.message.Part, k.block-other.block)
}

type row struct {
	key   rowKey
	entry *state.Entry
}

func (r row) block() *markdown.Block {
	if r.key.block == foldLine {
		return nil
	}
	return &r.entry.Blocks[r.key.block]
}

// reader shows messages. Each block is a row of its list, so a frame costs what is visible.
type reader struct {
	view *View
	list scroller

	entries   []state.Entry
	rows      []row
	unfolded  map[string]bool
	drawn     map[rowKey]*drawnRow
	frame     uint64
	top       int // where the first visible row starts
	selection selection

	trailer []layout.Widget // rows after the messages
	snug    bool            // take no more height than the rows need
}

func newReader(v *View) *reader {
	return &reader{view: v, unfolded: map[string]bool{}, drawn: map[rowKey]*drawnRow{}}
}

func foldable(entry *state.Entry) bool {
	return entry.Role == monitor.RoleTool || entry.Role == monitor.RoleThinking
}

func foldID(entry *state.Entry) string {
	return cmp.Or(entry.Tool.ID, strconv.FormatInt(int64(entry.ID.At), 10)+"."+strconv.Itoa(entry.ID.Part))
}

// setEntries replaces the messages, and keeps the row at the top of the screen where it is.
func (r *reader) setEntries(entries []state.Entry) {
	position := &r.list.Position
	anchored := position.First < len(r.rows)
	var anchor rowKey
	if anchored {
		anchor = r.rows[position.First].key
	}
	r.entries, r.rows = entries, r.rows[:0]
	for i := range entries {
		entry := &entries[i]
		if foldable(entry) {
			r.rows = append(r.rows, row{rowKey{entry.ID, foldLine}, entry})
			if !r.unfolded[foldID(entry)] {
				continue
			}
		}
		for block := range entry.Blocks {
			r.rows = append(r.rows, row{rowKey{entry.ID, block}, entry})
		}
	}
	if anchored {
		position.First = r.indexOf(anchor)
	}
}

func (r *reader) indexOf(key rowKey) int {
	index, _ := slices.BinarySearchFunc(r.rows, key, func(r row, key rowKey) int { return r.key.compare(key) })
	return index
}

func (r *reader) toggleFold(entry *state.Entry) {
	r.unfolded[foldID(entry)] = !r.unfolded[foldID(entry)]
	r.list.Position.BeforeEnd = true // the line that was clicked stays under the pointer
	r.setEntries(r.entries)
}

// reach says whether the screen is close to either end of the rows held.
func (r *reader) reach() state.Reach {
	const near = 40 // rows
	position := r.list.Position
	return state.Reach{Oldest: position.First < near, Newest: position.First+position.Count > len(r.rows)-near}
}

func (r *reader) layout(gtx layout.Context) layout.Dimensions {
	r.frame++
	r.updateSelection(gtx)
	if gtx.Constraints.Min = gtx.Constraints.Max; r.snug {
		gtx.Constraints.Min.Y = 0
	}
	drawing, size := theme.Record(gtx, func(gtx layout.Context) layout.Dimensions {
		return r.list.layout(gtx, r.view.Theme, len(r.rows)+len(r.trailer), r.drawRow)
	})
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, &r.selection)
	r.top = -r.list.Position.Offset
	maps.DeleteFunc(r.drawn, func(_ rowKey, drawn *drawnRow) bool { return drawn.frame != r.frame })
	// A list that follows its end puts a short conversation at the bottom; it reads better at the top.
	if spare := r.list.Position.OffsetLast; r.list.ScrollToEnd && spare > 0 {
		r.top -= spare
		defer op.Offset(image.Pt(0, -spare)).Push(gtx.Ops).Pop()
	}
	drawing.Add(gtx.Ops)
	return layout.Dimensions{Size: size}
}

func (r *reader) drawRow(gtx layout.Context, index int) layout.Dimensions {
	if index >= len(r.rows) {
		return layout.Inset{Top: 10, Left: textMargin, Right: textMargin}.Layout(gtx, r.trailer[index-len(r.rows)])
	}
	current := r.rows[index]
	drawn := r.drawn[current.key]
	if drawn == nil {
		drawn = new(drawnRow)
		r.drawn[current.key] = drawn
	}
	gap := 0
	if index > 0 {
		gap = gtx.Dp(gapAbove(r.rows[index-1], current))
	}
	defer op.Offset(image.Pt(0, gap)).Push(gtx.Ops).Pop()
	var size image.Point
	if current.block() == nil {
		size = r.foldLine(current.entry)(gtx).Size
	} else {
		size = r.drawBlock(gtx, current, drawn)
	}
	drawn.frame, drawn.gap, drawn.height = r.frame, gap, gap+size.Y
	return layout.Dimensions{Size: image.Pt(gtx.Constraints.Max.X, drawn.height)}
}

func gapAbove(above, below row) unit.Dp {
	block := below.block()
	switch {
	case above.entry != below.entry && foldable(above.entry) && foldable(below.entry):
		return 2
	case above.entry != below.entry:
		return 10
	case !block.First:
		return 0
	case foldable(below.entry), block.Indent > 0 && above.block().Indent > 0 && block.Kind == markdown.Paragraph:
		return 3
	case block.Kind == markdown.Heading:
		return 14
	default:
		return 8
	}
}

func (r *reader) foldLine(entry *state.Entry) layout.Widget {
	th, tool := r.view.Theme, entry.Tool
	name, mark := "Thinking", layout.Widget(nil)
	if entry.Role == monitor.RoleTool {
		name, mark = tool.Name, r.view.toolStatus(tool.Status)
	}
	control := theme.Control{
		ID: theme.ID{Name: name, Item: foldID(entry)}, OnClick: func() { r.toggleFold(entry) },
		Box: theme.Box{Radius: 8, Padding: layout.Inset{Top: 4, Bottom: 4, Left: 6, Right: 12}},
	}
	return theme.Wide(th.Pressable(control, theme.Spread(8, theme.Row(6,
		th.Icon(theme.Chevron(!r.unfolded[foldID(entry)]), 16, th.Muted),
		theme.Limited(170, th.Label(theme.Strong, th.Muted, name)),
		th.Label(theme.Body, th.Muted, cmp.Or(tool.Intent, tool.Input))), mark)))
}

// toolStatus says only what the harness itself reported.
func (v *View) toolStatus(status monitor.ToolStatus) layout.Widget {
	th := v.Theme
	switch status {
	case monitor.ToolRunning:
		return th.Label(theme.Status, th.Accent, "Running")
	case monitor.ToolSucceeded:
		return th.Label(theme.Status, th.Completed, "Done")
	case monitor.ToolFailed:
		return th.Label(theme.Status, th.Blocked, "Failed")
	default:
		return th.Label(theme.Status, th.Muted, "Unknown")
	}
}
