package gfm

import (
	"slices"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"

	"agentik/shell/markdown"
)

// maxColumns is the most that fit the panel.
const maxColumns = 6

func (d *document) addTable(table *east.Table, shape markdown.Block) {
	var rows [][]markdown.Cell
	header := table.FirstChild()
	lines := []ast.Node{header}
	if body := header.NextSibling(); body != nil {
		lines = slices.AppendSeq(lines, body.Children())
	}
	widths := make([]int, header.ChildCount())
	fits := len(widths) <= maxColumns
	for _, row := range lines {
		var cells []markdown.Cell
		size := 0
		for node := range row.Children() {
			column := len(cells)
			cell := markdown.Cell{Spans: d.spans(node), Right: node.(*east.TableCell).Alignment == east.AlignRight}
			length := 0
			for _, span := range cell.Spans {
				length += utf8.RuneCountInString(span.Text)
			}
			const narrowest, widest = 7, 36
			widths[column] = max(widths[column], min(length+3, widest), narrowest)
			cells, size = append(cells, cell), size+length
		}
		rows, fits = append(rows, cells), fits && size <= markdown.MaxBytes
	}
	if !fits {
		d.addRecords(rows, shape)
		return
	}
	total := 0
	for _, width := range widths {
		total += width
	}
	for i, cells := range rows {
		for column := range cells {
			cells[column].Share = float32(widths[column]) / float32(total)
		}
		shape.Kind, shape.Cells, shape.First, shape.Last = markdown.TableRow, cells, i == 0, i == len(rows)-1
		d.blocks = append(d.blocks, shape)
		shape.Marker = ""
	}
}

// addRecords shows a table too wide for columns as one paragraph for each row.
func (d *document) addRecords(rows [][]markdown.Cell, shape markdown.Block) {
	for i, cells := range rows {
		var spans []markdown.Span
		for column, cell := range cells {
			if column > 0 {
				spans = append(spans, markdown.Span{Text: "  |  "})
			}
			for _, span := range cell.Spans {
				if i == 0 {
					span.Style |= markdown.Bold
				}
				spans = append(spans, span)
			}
		}
		d.blocks = append(d.blocks, markdown.Split(shape, spans)...)
	}
}
