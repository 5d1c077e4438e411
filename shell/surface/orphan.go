package surface

import "agentik/shell/wayland"

// orphan closes a surface whose output went without the compositor closing it.
//
// sway 1.10 does that, and goes on pointing its keyboard focus at the layer
// surface. Destroying it then leaves windows without keys, and can crash sway.
// So an orphan first gives up the keyboard, and is destroyed only once sway
// has had cause to notice, which takes an output.
func (d *Display) orphan(s *Surface) {
	if !s.takesKeyboard() {
		s.fail(ErrNoOutput)
		return
	}
	s.detach()
	s.layer.SetKeyboardInteractivity(KeyboardNone)
	s.root.Commit()
	s.reportClosed(ErrNoOutput)
	d.orphans = append(d.orphans, s)
}

func (d *Display) destroyOrphans() {
	if len(d.orphans) == 0 || len(d.outputs) == 0 {
		return
	}
	// Any new layer surface makes sway reconsider who has the keyboard.
	var wl wayland.Surface
	var layer wayland.LayerSurface
	d.compositor.CreateSurface(&wl)
	d.layerShell.GetLayerSurface(&layer, &wl, &d.outputs[0].wl, LayerBackground, d.orphans[0].config.Namespace)
	layer.SetSize(1, 1)
	wl.Commit()
	layer.Destroy()
	wl.Destroy()
	for _, s := range d.orphans {
		s.destroy()
	}
	d.orphans = nil
}
