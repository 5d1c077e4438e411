package shell

import (
	"image"

	"agentik/internal/settings"
	"agentik/shell/panel"
	"agentik/shell/pill"
	"agentik/shell/surface"
)

// panelShare is the most of an output's height that the panel takes.
const panelShare = 0.86

func pillPlacement(chosen *settings.Settings, height int) surface.Placement {
	placement := place(chosen.Pill.Placement, image.Pt(pill.Width, height))
	placement.OverBars = chosen.Pill.OverBar
	if chosen.Pill.OverBar && placement.Layer == surface.LayerTop {
		placement.Layer = surface.LayerOverlay // on the bar's own layer, whichever started last wins
	}
	return placement
}

// desktopPlacement asks for no keyboard until the pointer has come: compositors hand it to an
// on-demand surface as soon as that is mapped.
func desktopPlacement(chosen *settings.Settings, pointedAt bool) surface.Placement {
	placement := place(chosen.Desktop.Placement, image.Pt(int(chosen.Desktop.Width), int(chosen.Desktop.Height)))
	if pointedAt {
		placement.Keyboard = surface.KeyboardOnDemand
	}
	return placement
}

// panelPlacement puts the panel's card, not its shadow, at the margins.
func panelPlacement(chosen *settings.Settings, besidePill bool) surface.Placement {
	where := chosen.Panel.Placement
	if where.Anchor == settings.AnchorAuto {
		where.Anchor = chosen.Pill.Anchor
		if besidePill {
			where.Margin[1] = chosen.Pill.Margin[1]
		}
		if besidePill && !chosen.Pill.OverBar {
			where.Margin[0] += chosen.Pill.Margin[0] + pill.Height
		}
	}
	where.Margin[0] -= panel.ShadowRoom
	where.Margin[1] -= panel.ShadowRoom
	placement := place(where, image.Pt(panel.Width+2*panel.ShadowRoom, panel.MaxHeight+2*panel.ShadowRoom))
	placement.MaxHeight, placement.NearPointer = panelShare, chosen.Panel.NearClick && !besidePill
	return placement
}

func place(where settings.Placement, size image.Point) surface.Placement {
	placement := surface.Placement{Size: size, Layer: map[settings.Layer]surface.Layer{
		settings.LayerBackground: surface.LayerBackground, settings.LayerBottom: surface.LayerBottom,
		settings.LayerTop: surface.LayerTop, settings.LayerOverlay: surface.LayerOverlay,
	}[where.Layer]}
	anchor := func(edge settings.Anchor, bit surface.Edges, margin *int, distance int16) {
		if where.Anchor.Has(edge) {
			placement.Anchor |= bit
			*margin = int(distance)
		}
	}
	anchor(settings.AnchorTop, surface.Top, &placement.Margin.Top, where.Margin[0])
	anchor(settings.AnchorBottom, surface.Bottom, &placement.Margin.Bottom, where.Margin[0])
	anchor(settings.AnchorLeft, surface.Left, &placement.Margin.Left, where.Margin[1])
	anchor(settings.AnchorRight, surface.Right, &placement.Margin.Right, where.Margin[1])
	return placement
}
