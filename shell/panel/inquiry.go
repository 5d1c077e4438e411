package panel

import (
	"gioui.org/layout"
	"gioui.org/op"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// inquire asks a screen's question when that is due.
func inquire[Document any](gtx layout.Context, v *View, inquiry *state.Inquiry[Document], arguments ...string) {
	if ask, retry := inquiry.Need(v.model, v.now, arguments...); ask != nil {
		v.act(*ask)
	} else if !retry.IsZero() {
		gtx.Execute(op.InvalidateCmd{At: retry})
	}
}

// unanswered is what a screen shows in place of an answer, or nil if it has one.
func unanswered[Document any](v *View, inquiry *state.Inquiry[Document], waiting string) layout.Widget {
	switch {
	case inquiry.Err != nil:
		return v.placeholder("That did not work", inquiry.Err.Error(), v.Theme.Button(theme.ID{Name: "Try again"}, inquiry.Again))
	case inquiry.Document == nil:
		return v.placeholder(waiting, "")
	default:
		return nil
	}
}

func (v *View) warnings(warnings []monitor.Warning) (banners []layout.Widget) {
	for _, warning := range warnings[:min(len(warnings), maxBanners)] {
		banners = append(banners, v.banner(v.Theme.Waiting, "Incomplete: "+warning.Source, warning.Message))
	}
	return banners
}
