package theme

import (
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/unit"
	"gioui.org/widget"
	"golang.org/x/exp/shiny/materialdesign/icons"
)

// Icon is a small picture in one colour.
type Icon struct {
	iconVG  []byte
	polygon []f32.Point // on a grid of 24, for what Material's set lacks
}

// The icons.
var (
	IconAttach   = &Icon{iconVG: icons.EditorAttachFile}
	IconCamera   = &Icon{iconVG: icons.ImagePhotoCamera}
	IconSend     = &Icon{iconVG: icons.NavigationArrowUpward}
	IconStar     = &Icon{iconVG: icons.ToggleStar}
	IconNoStar   = &Icon{iconVG: icons.ToggleStarBorder}
	IconStop     = &Icon{iconVG: icons.AVStop}
	IconNote     = &Icon{iconVG: icons.ActionDescription}
	IconBack     = &Icon{iconVG: icons.NavigationArrowBack}
	IconCheck    = &Icon{iconVG: icons.NavigationCheck}
	IconClose    = &Icon{iconVG: icons.NavigationClose}
	IconCopy     = &Icon{iconVG: icons.ContentContentCopy}
	IconFocus    = &Icon{iconVG: icons.ActionExitToApp}
	IconFolded   = &Icon{iconVG: icons.NavigationChevronRight}
	IconFolder   = &Icon{iconVG: icons.FileFolderOpen}
	IconHistory  = &Icon{iconVG: icons.ActionHistory}
	IconKeys     = &Icon{iconVG: icons.HardwareKeyboard}
	IconLatest   = &Icon{iconVG: icons.NavigationArrowDownward}
	IconSearch   = &Icon{iconVG: icons.ActionSearch}
	IconSettings = &Icon{iconVG: icons.ActionSettings}
	IconTerminal = &Icon{iconVG: icons.ActionOpenInNew}
	IconTools    = &Icon{iconVG: icons.ActionList}
	IconUnfolded = &Icon{iconVG: icons.NavigationExpandMore}
	IconWarning  = &Icon{iconVG: icons.AlertWarning}
	IconRadioOff = &Icon{iconVG: icons.ToggleRadioButtonUnchecked}
	IconRadioOn  = &Icon{iconVG: icons.ToggleRadioButtonChecked}
	IconBoxOff   = &Icon{iconVG: icons.ToggleCheckBoxOutlineBlank}
	IconBoxOn    = &Icon{iconVG: icons.ToggleCheckBox}
	IconPin      = &Icon{polygon: []f32.Point{
		{X: 7, Y: 3}, {X: 17, Y: 3}, {X: 17, Y: 5}, {X: 15.5, Y: 6}, {X: 15.5, Y: 11}, {X: 18.5, Y: 14}, {X: 18.5, Y: 15.5},
		{X: 13, Y: 15.5}, {X: 12.6, Y: 22}, {X: 11.4, Y: 22}, {X: 11, Y: 15.5},
		{X: 5.5, Y: 15.5}, {X: 5.5, Y: 14}, {X: 8.5, Y: 11}, {X: 8.5, Y: 6}, {X: 7, Y: 5},
	}}
)

// Chevron points down at what is open, and right at what is folded.
func Chevron(folded bool) *Icon {
	if folded {
		return IconFolded
	}
	return IconUnfolded
}

// Icon draws an icon in a square.
func (t *Theme) Icon(icon *Icon, side unit.Dp, ink color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Dp(side), gtx.Dp(side))
		if icon.polygon != nil {
			fillPolygon(gtx, icon.polygon, float32(size.X)/24, ink)
			return layout.Dimensions{Size: size}
		}
		gtx.Constraints = layout.Exact(size)
		return t.icons.get(iconKey{icon, size, ink}, func() *widget.Icon {
			decoded, err := widget.NewIcon(icon.iconVG)
			if err != nil {
				panic("theme: an embedded icon is damaged: " + err.Error())
			}
			return decoded
		}).Layout(gtx, ink)
	}
}

func fillPolygon(gtx layout.Context, points []f32.Point, scale float32, ink color.NRGBA) {
	var path clip.Path
	path.Begin(gtx.Ops)
	path.MoveTo(points[0].Mul(scale))
	for _, point := range points[1:] {
		path.LineTo(point.Mul(scale))
	}
	path.Close()
	paint.FillShape(gtx.Ops, ink, clip.Outline{Path: path.End()}.Op())
}
