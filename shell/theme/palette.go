package theme

import (
	"image/color"
	"math"

	"agentik/monitor"
	"agentik/shell/state"
)

// Palette is the colours of one theme.
type Palette struct {
	Dark         bool
	HighContrast bool

	Panel, Card, Hover color.NRGBA
	Line               color.NRGBA // decoration
	Edge               color.NRGBA // outlines of controls
	Text, Muted        color.NRGBA

	Accent                      color.NRGBA // also means running
	Waiting, Blocked, Completed color.NRGBA
	Identities                  [6]color.NRGBA
}

// Seed is what a palette is made from. Colours that are left zero keep Agentik's own.
type Seed struct {
	Dark, HighContrast             bool
	Background, Foreground, Accent color.NRGBA
}

// The WCAG ratios that every palette keeps.
const (
	textContrast   = 4.5
	strongContrast = 7
	edgeContrast   = 3
	// chipTint is the opacity of a chip's background, which has its text's colour.
	chipTint = 0.12
)

func rgb(value uint32) color.NRGBA {
	return color.NRGBA{R: uint8(value >> 16), G: uint8(value >> 8), B: uint8(value), A: 0xff}
}

func builtIn(dark bool) Palette {
	if dark {
		return Palette{
			Dark: true, Panel: rgb(0x121418), Card: rgb(0x1C1F25), Hover: rgb(0x272B33),
			Line: rgb(0x30353E), Edge: rgb(0x737B89), Text: rgb(0xE9ECF1), Muted: rgb(0xA6AEBB),
			Accent: rgb(0x8AB8FF), Waiting: rgb(0xF4BE62), Blocked: rgb(0xFF8F88), Completed: rgb(0x78D39A),
			Identities: [6]color.NRGBA{rgb(0xC3A6FF), rgb(0x62D0DC), rgb(0xF59BCB), rgb(0xBFD36F), rgb(0xE2B08C), rgb(0x9FB4D0)},
		}
	}
	return Palette{
		Panel: rgb(0xF4F5F8), Card: rgb(0xFFFFFF), Hover: rgb(0xE8EBF0),
		Line: rgb(0xD6DAE1), Edge: rgb(0x7A8290), Text: rgb(0x171A20), Muted: rgb(0x535B68),
		Accent: rgb(0x1A5BC4), Waiting: rgb(0x855200), Blocked: rgb(0xB5261F), Completed: rgb(0x176B39),
		Identities: [6]color.NRGBA{rgb(0x7143C7), rgb(0x0B6F7B), rgb(0xAD2D76), rgb(0x5A6B0A), rgb(0x8F5125), rgb(0x48607F)},
	}
}

// NewPalette makes a palette in which all text and every status colour is readable, whatever the seed.
func NewPalette(seed Seed) Palette {
	if seed.Background.A != 0 {
		seed.Dark = IsDark(seed.Background)
	}
	p := builtIn(seed.Dark)
	if seed.Background.A != 0 {
		p.adopt(seed)
	}
	if seed.Accent.A != 0 {
		p.Accent = seed.Accent
	}
	wanted := float64(textContrast)
	if seed.HighContrast {
		p.HighContrast, p.Text, wanted = true, p.extreme(), strongContrast
		p.Muted, p.Line = p.Text, p.Edge
		p.Card = Mix(p.Card, rgb(0xFFFFFF), 0.02)
	}
	for _, ink := range []*color.NRGBA{&p.Text, &p.Muted, &p.Accent, &p.Waiting, &p.Blocked, &p.Completed} {
		*ink = p.readable(*ink, wanted)
	}
	for i := range p.Identities {
		p.Identities[i] = p.readable(p.Identities[i], edgeContrast)
	}
	return p
}

// adopt derives the surfaces from another shell's background. A mid tone, on which no colour
// would be readable, is deepened first.
func (p *Palette) adopt(seed Seed) {
	const roomForColours = 13
	away := rgb(0xFFFFFF)
	if p.Dark {
		away = rgb(0)
	}
	for p.Panel = seed.Background; Contrast(p.Panel, p.extreme()) < roomForColours; {
		p.Panel = Mix(p.Panel, away, 0.1)
	}
	if seed.Foreground.A != 0 {
		p.Text = seed.Foreground
	}
	p.Card, p.Hover = Mix(p.Panel, away, 0.7), Mix(p.Panel, p.extreme(), 0.05)
	if p.Dark {
		p.Card, p.Hover = Mix(p.Panel, p.extreme(), 0.045), Mix(p.Panel, p.extreme(), 0.09)
	}
	p.Line, p.Muted = Mix(p.Panel, p.extreme(), 0.14), Mix(p.Panel, p.Text, 0.7)
	p.Edge = p.readable(Mix(p.Panel, p.Text, 0.4), edgeContrast)
}

// extreme is the colour that stands out most on the palette's surfaces.
func (p *Palette) extreme() color.NRGBA {
	if p.Dark {
		return rgb(0xFFFFFF)
	}
	return rgb(0)
}

// readable moves ink towards the extreme until it has the wanted contrast on every surface.
func (p *Palette) readable(ink color.NRGBA, wanted float64) color.NRGBA {
	const steps = 20
	for step := range steps {
		moved := Mix(ink, p.extreme(), float32(step)/steps)
		if p.worstContrast(moved) >= wanted {
			return moved
		}
	}
	return p.extreme()
}

func (p *Palette) worstContrast(ink color.NRGBA) float64 {
	return min(Contrast(ink, p.Panel), Contrast(ink, p.Card), Contrast(ink, p.Hover),
		Contrast(ink, Mix(p.Panel, ink, chipTint)), Contrast(ink, Mix(p.Card, ink, chipTint)))
}

// Status is the colour of a session's state.
func (p *Palette) Status(session *monitor.Session) color.NRGBA {
	switch {
	case session.Stale:
		return p.Waiting
	case session.State == monitor.Running:
		return p.Accent
	case session.State == monitor.Blocked, session.State == monitor.Failed, session.LastTurn == monitor.TurnFailed:
		return p.Blocked
	case session.State == monitor.Waiting:
		return p.Waiting
	case session.State == monitor.Completed:
		return p.Completed
	default:
		return p.Muted
	}
}

// Identity is the colour of a session's marker.
func (p *Palette) Identity(session monitor.Key) color.NRGBA {
	return p.Identities[state.Identity(session)%uint32(len(p.Identities))]
}

// Mix is a fraction of the way from one colour to another.
func Mix(from, to color.NRGBA, fraction float32) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(float32(a) + (float32(b)-float32(a))*fraction + 0.5) }
	return color.NRGBA{R: channel(from.R, to.R), G: channel(from.G, to.G), B: channel(from.B, to.B), A: channel(from.A, to.A)}
}

// Faded scales a colour's opacity.
func Faded(c color.NRGBA, opacity float32) color.NRGBA {
	c.A = uint8(float32(c.A)*opacity + 0.5)
	return c
}

// Tint is the background that goes under text of the given colour.
func Tint(ink color.NRGBA) color.NRGBA { return Faded(ink, chipTint) }

// IsDark reports whether white reads better than black on a background.
func IsDark(background color.NRGBA) bool {
	return Contrast(background, rgb(0xFFFFFF)) > Contrast(background, rgb(0))
}

// Contrast is the WCAG 2 ratio of two opaque colours.
func Contrast(a, b color.NRGBA) float64 {
	first, second := luminance(a)+0.05, luminance(b)+0.05
	return max(first, second) / min(first, second)
}

func luminance(c color.NRGBA) float64 {
	linear := func(channel uint8) float64 {
		value := float64(channel) / 255
		if value <= 0.04045 {
			return value / 12.92
		}
		return math.Pow((value+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

// Remaining is the colour of a gauge that has a fraction left.
func (p *Palette) Remaining(fraction float32) color.NRGBA {
	switch {
	case fraction < 0.10:
		return p.Blocked
	case fraction < 0.25:
		return p.Waiting
	default:
		return p.Accent
	}
}
