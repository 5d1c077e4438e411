package theme

import (
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/unit"
)

func always(widget layout.Widget) func(Touch) layout.Widget {
	return func(Touch) layout.Widget { return widget }
}

// Pressable is a control whose content does not depend on the user's touch.
func (t *Theme) Pressable(c Control, content layout.Widget) layout.Widget {
	return t.Control(c, always(content))
}

// Button is an outlined button, labelled with its ID's name.
func (t *Theme) Button(id ID, onClick func()) layout.Widget {
	box := Box{Fill: t.Card, Border: t.Edge, Radius: 8, Padding: Pad(7, 14)}
	return t.Pressable(Control{ID: id, Box: box, OnClick: onClick}, t.Label(Strong.Wrapped(3), t.Text, id.Name))
}

// PrimaryButton is the one button of a view that leads on.
func (t *Theme) PrimaryButton(id ID, onClick func()) layout.Widget {
	box := Box{Fill: t.Accent, Radius: 8, Padding: Pad(7, 14)}
	return t.Pressable(Control{ID: id, Box: box, OnClick: onClick}, t.Label(Strong, t.Panel, id.Name))
}

// TextButton is a small button with no outline. The icon may be nil.
func (t *Theme) TextButton(id ID, icon *Icon, ink color.NRGBA, onClick func()) layout.Widget {
	return t.Pressable(Control{ID: id, Box: Box{Radius: 8, Padding: Pad(3, 6)}, OnClick: onClick},
		Row(4, If(icon != nil, t.Icon(icon, 14, ink)), t.Label(Status, ink, id.Name)))
}

// IconButton is a square button whose tooltip is its ID's name.
func (t *Theme) IconButton(id ID, icon *Icon, side unit.Dp, ink color.NRGBA, onClick func()) layout.Widget {
	const iconSide = 16
	box := Box{Radius: 7, Padding: layout.UniformInset((side - iconSide) / 2)}
	return t.Pressable(Control{ID: id, Tip: id.Name, Box: box, OnClick: onClick}, t.Icon(icon, iconSide, ink))
}

// Segment is one choice of a segmented control.
type Segment struct {
	ID       ID
	Tip      string
	Content  func(ink color.NRGBA) layout.Widget // nil shows the ID's name
	Selected bool
	OnClick  func()
}

// Tabs is a track of choices across the panel.
func (t *Theme) Tabs(segments ...Segment) layout.Widget {
	return Wide(t.segments(32, t.Card, segments))
}

// Choices is a small track of choices on a card.
func (t *Theme) Choices(segments ...Segment) layout.Widget { return t.segments(28, t.Panel, segments) }

// segments shares evenly whatever room it must fill.
func (t *Theme) segments(height unit.Dp, darkTrack color.NRGBA, segments []Segment) layout.Widget {
	track, chosen := Box{Fill: t.Hover, Radius: 10, Padding: layout.UniformInset(2)}, Box{Fill: t.Card, Radius: 8}
	if t.Dark {
		track.Fill, chosen.Fill = darkTrack, Mix(t.Card, t.Text, 0.1)
	}
	if t.HighContrast {
		chosen.Border = t.Edge
	}
	return track.Around(func(gtx layout.Context) layout.Dimensions {
		contents, widths := make([]layout.Widget, len(segments)), make([]int, len(segments))
		spare := gtx.Constraints.Min.X
		for i, segment := range segments {
			contents[i] = t.segmentContent(segment)
			_, size := Record(gtx, loose(contents[i]))
			widths[i] = size.X + gtx.Dp(16)
			spare -= widths[i]
		}
		if gtx.Constraints.Min.X == 0 {
			spare = 0
		}
		at := image.Pt(0, gtx.Dp(height-4))
		for i, segment := range segments {
			extra := spare / (len(segments) - i)
			spare -= extra
			control := Control{ID: segment.ID, Tip: segment.Tip, Box: Box{Radius: chosen.Radius}, OnClick: segment.OnClick}
			if segment.Selected {
				control.Box = chosen
			}
			at.X += At(gtx, image.Pt(at.X, 0), func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints.Min = image.Pt(widths[i]+extra, at.Y)
				return t.Pressable(control, Centered(contents[i]))(gtx)
			}).X
		}
		return layout.Dimensions{Size: at}
	})
}

func (t *Theme) segmentContent(segment Segment) layout.Widget {
	ink := t.Muted
	if segment.Selected {
		ink = t.Text
	}
	if segment.Content != nil {
		return segment.Content(ink)
	}
	return t.Label(Strong, ink, segment.ID.Name)
}

// Switch shows an on or off setting. The row around it takes the click.
func (t *Theme) Switch(on bool) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size, margin := image.Pt(gtx.Dp(34), gtx.Dp(20)), gtx.Dp(4)
		track, knob, left := Box{Fill: t.Card, Border: t.Edge, Radius: Round}, t.Edge, 0
		if on {
			track, knob, left = Box{Fill: t.Accent, Radius: Round}, t.Panel, size.X-size.Y
		}
		track.Paint(gtx, image.Rectangle{Max: size})
		Box{Fill: knob, Radius: Round}.Paint(gtx, image.Rect(left, 0, left+size.Y, size.Y).Inset(margin))
		return layout.Dimensions{Size: size}
	}
}
