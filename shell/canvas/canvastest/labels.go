package canvastest

import (
	"image"
	"slices"
	"strings"

	"gioui.org/io/input"
)

// widget is a visible part of the view that has a label or a description.
type widget struct {
	name   string
	bounds image.Rectangle
}

// Labels returns the visible labels and descriptions, in the order they are drawn.
func (s *Screen) Labels() []string {
	var labels []string
	for _, w := range s.widgets() {
		labels = append(labels, w.name)
	}
	return labels
}

// Has reports whether a visible widget has exactly this label or description.
func (s *Screen) Has(label string) bool { return slices.Contains(s.Labels(), label) }

// Shows reports whether text is part of any visible label or description.
func (s *Screen) Shows(text string) bool {
	return slices.ContainsFunc(s.Labels(), func(label string) bool { return strings.Contains(label, text) })
}

// Bounds returns the visible pixels of the first widget with the label or
// description. It fails the test if there is none.
func (s *Screen) Bounds(label string) image.Rectangle {
	s.t.Helper()
	for _, w := range s.widgets() {
		if w.name == label {
			return w.bounds
		}
	}
	s.t.Fatalf("nothing visible is labelled %q; the labels are %q", label, s.Labels())
	return image.Rectangle{}
}

func (s *Screen) widgets() []widget {
	nodes := s.Canvas.Semantics()
	if len(nodes) == 0 {
		return nil
	}
	return appendWidgets(nil, nodes[0].Children, image.Rectangle{Max: s.Canvas.Size()})
}

func appendWidgets(widgets []widget, nodes []input.SemanticNode, visible image.Rectangle) []widget {
	for _, node := range nodes {
		bounds := node.Desc.Bounds.Intersect(visible)
		if bounds.Empty() {
			continue
		}
		for _, name := range slices.Compact([]string{node.Desc.Label, node.Desc.Description}) {
			if name != "" {
				widgets = append(widgets, widget{name, bounds})
			}
		}
		widgets = appendWidgets(widgets, node.Children, bounds)
	}
	return widgets
}
