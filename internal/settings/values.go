package settings

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentik/internal/paths"
)

// Label chooses what names a session.
type Label string

// The labels.
const (
	LabelProject Label = "project"
	LabelSession Label = "session"
	LabelModel   Label = "model"
)

func (l *Label) normalise() error {
	return choose(l, LabelProject, LabelSession, LabelModel)
}

// Sort is the order of the Sessions list.
type Sort string

// The orders.
const (
	SortRunningTime Sort = "running_time"
	SortAttention   Sort = "attention"
)

func (s *Sort) normalise() error {
	return choose(s, SortRunningTime, SortAttention)
}

// Mode chooses dark or light colours.
type Mode string

// The modes.
const (
	ModeAuto  Mode = "auto"
	ModeDark  Mode = "dark"
	ModeLight Mode = "light"
)

func (m *Mode) normalise() error {
	return choose(m, ModeAuto, ModeDark, ModeLight)
}

// Anchor is the edge or corner of the output that a surface keeps to.
type Anchor string

// The anchors.
const (
	AnchorAuto        Anchor = "auto" // the panel beside the pill; other surfaces at the top
	AnchorTop         Anchor = "top"
	AnchorTopLeft     Anchor = "top_left"
	AnchorTopRight    Anchor = "top_right"
	AnchorBottom      Anchor = "bottom"
	AnchorBottomLeft  Anchor = "bottom_left"
	AnchorBottomRight Anchor = "bottom_right"
	AnchorLeft        Anchor = "left"
	AnchorRight       Anchor = "right"
	AnchorCenter      Anchor = "center"
)

func (a *Anchor) normalise() error {
	return choose(a, AnchorAuto, AnchorTop, AnchorTopLeft, AnchorTopRight, AnchorBottom, AnchorBottomLeft,
		AnchorBottomRight, AnchorLeft, AnchorRight, AnchorCenter)
}

// Has reports whether the anchor touches an edge, such as AnchorTop.
func (a Anchor) Has(edge Anchor) bool {
	return strings.Contains(string(a), string(edge)) || a == AnchorAuto && edge == AnchorTop
}

// Layer is a layer-shell layer.
type Layer string

// The layers, lowest first.
const (
	LayerBackground Layer = "background"
	LayerBottom     Layer = "bottom"
	LayerTop        Layer = "top"
	LayerOverlay    Layer = "overlay"
)

func (l *Layer) normalise() error {
	return choose(l, LayerBackground, LayerBottom, LayerTop, LayerOverlay)
}

// choose replaces a word, however it was typed, with the choice that it names.
func choose[T ~string](into *T, choices ...T) error {
	word := T(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(string(*into)))))
	if slices.Contains(choices, word) {
		*into = word
		return nil
	}
	return fmt.Errorf("%q is not one of %q", *into, choices)
}

// Output is an output's name or one of the constants. Empty lets the compositor choose.
type Output string

// The outputs that are not names.
const (
	OutputAll     Output = "all"
	OutputFocused Output = "focused"
)

func (o *Output) normalise() error {
	_ = choose(o, OutputAll, OutputFocused) // any other word is an output's name
	return nil
}

// Margin is the distance from the anchored edges in logical pixels: vertical, then horizontal.
// The file holds a pair, or one number for both.
type Margin [2]int16

// UnmarshalText reads the single number.
func (m *Margin) UnmarshalText(text []byte) error {
	distance, err := strconv.ParseInt(string(text), 10, 16)
	if err != nil {
		return fmt.Errorf("%q is not a number of pixels or a pair [vertical, horizontal]", text)
	}
	*m = Margin{int16(distance), int16(distance)}
	return nil
}

// Length is a surface's width or height in logical pixels.
type Length int

const minLength, maxLength = 320, 2400

func (l *Length) normalise() error {
	if *l < minLength || *l > maxLength {
		return fmt.Errorf("%d is not between %d and %d", *l, minLength, maxLength)
	}
	return nil
}

// Color is an opaque colour written as "#rrggbb". The zero value is unset.
type Color color.NRGBA

// UnmarshalText reads "#rrggbb".
func (c *Color) UnmarshalText(text []byte) error {
	rgb, err := hex.DecodeString(strings.TrimPrefix(string(text), "#"))
	if err != nil || len(rgb) != 3 {
		return fmt.Errorf("%q is not a colour like \"#8ab8ff\"", text)
	}
	*c = Color{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xff}
	return nil
}

// Path is a path whose leading "~" has been expanded.
type Path string

func (p *Path) normalise() error {
	if *p != "" {
		*p = Path(filepath.Clean(paths.Expand(string(*p))))
	}
	return nil
}

// Projects holds project names and full paths. The file holds a list or one comma-separated string.
type Projects []string

// UnmarshalText reads the comma-separated form.
func (p *Projects) UnmarshalText(text []byte) error {
	*p = strings.Split(string(text), ",")
	return nil
}

func (p *Projects) normalise() error {
	var clean Projects
	for _, project := range *p {
		project = strings.TrimSpace(project)
		// Taken as a name, it would match nothing and hide nothing.
		if strings.HasPrefix(project, "$") || strings.Contains(project, "*") {
			return fmt.Errorf("%q is not expanded: give a name, or a path from / or ~, which covers all below it", project)
		}
		if project != "" {
			clean = append(clean, filepath.Clean(paths.Expand(project)))
		}
	}
	*p = clean
	return nil
}
