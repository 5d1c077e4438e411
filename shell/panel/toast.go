package panel

import (
	"image"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"agentik/shell/state"
	"agentik/shell/theme"
)

// toast is a passing message at the bottom of the card.
type toast struct {
	text   string
	failed bool
	until  time.Time // zero until it is first drawn
}

// Report shows why something that the user asked for did not happen.
func (v *View) Report(err error) { v.toast = toast{text: err.Error(), failed: true} }

func (v *View) copyText(text, confirmation string) {
	v.act(state.Copy{Text: text})
	v.toast = toast{text: confirmation}
}

func (v *View) drawToast(gtx layout.Context, card image.Point) {
	th, message := v.Theme, &v.toast
	box, length := th.TipBox(), 2*time.Second
	if message.failed {
		box.Border, length = th.Blocked, 8*time.Second
	}
	if message.until.IsZero() {
		message.until = gtx.Now.Add(length)
	}
	if message.text == "" || !gtx.Now.Before(message.until) {
		return
	}
	gtx.Execute(op.InvalidateCmd{At: message.until})
	box.Padding = theme.Pad(8, 14)
	gtx.Constraints = layout.Exact(card)
	layout.S.Layout(gtx, theme.Padded(layout.UniformInset(20), box.Around(th.Label(theme.Body.Wrapped(5), th.Text, message.text))))
}
