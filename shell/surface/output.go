package surface

import (
	"errors"
	"image"
	"slices"

	"agentik/shell/wayland"
)

// ErrNoOutput closes a surface whose output is absent or was unplugged. Wait
// for [Display.OnOutputs] before opening it again.
var ErrNoOutput = errors.New("the output is not connected")

// Output is a screen.
type Output struct {
	Name  string
	Size  image.Point // in logical pixels
	Scale float32
}

// Outputs lists the screens, oldest first.
func (d *Display) Outputs() []Output {
	var list []Output
	for _, o := range d.outputs {
		if o.described {
			list = append(list, Output{Name: o.name, Size: o.size(), Scale: o.exactScale().factor()})
		}
	}
	return list
}

type output struct {
	global uint32
	wl     wayland.Output
	xdg    wayland.XdgOutput

	described    bool
	name         string
	mode         image.Point
	millihertz   int32
	sideways     bool
	integerScale int
	logical      image.Point // zero without xdg-output
}

func (d *Display) addOutput(global, version uint32) {
	o := &output{global: global, integerScale: 1}
	o.wl.OnGeometry = func(_, _, _, _ int32, _ wayland.OutputSubpixel, _, _ string, transform wayland.OutputTransform) {
		o.sideways = transform%2 == 1
	}
	o.wl.OnMode = func(flags wayland.OutputMode, width, height, millihertz int32) {
		if flags&wayland.OutputModeCurrent != 0 {
			o.mode, o.millihertz = image.Pt(int(width), int(height)), millihertz
		}
	}
	o.wl.OnScale = func(factor int32) { o.integerScale = max(1, int(factor)) }
	o.wl.OnName = func(name string) { o.name = name }
	o.xdg.OnName = o.wl.OnName
	o.xdg.OnLogicalSize = func(width, height int32) { o.logical = image.Pt(int(width), int(height)) }
	o.wl.OnDone = func() {
		// The two objects describe the output in turn; wait for both.
		d.Sync(func() {
			o.described = true
			d.outputsChanged()
		})
	}
	o.xdg.OnDone = o.wl.OnDone
	d.registry.Bind(global, &o.wl, min(version, 4))
	d.outputs = append(d.outputs, o)
}

func (d *Display) removeOutput(global uint32) {
	i := slices.IndexFunc(d.outputs, func(o *output) bool { return o.global == global })
	if i < 0 {
		return
	}
	o := d.outputs[i]
	d.outputs = slices.Delete(d.outputs, i, i+1)
	for _, s := range d.surfaces {
		if s.output == o {
			d.orphan(s)
		}
	}
	o.xdg.Destroy()
	o.wl.Release()
	d.Post(d.outputsChanged)
}

func (d *Display) outputsChanged() {
	d.destroyOrphans()
	for _, s := range d.surfaces {
		s.refit()
	}
	if outputs := d.Outputs(); !slices.Equal(outputs, d.reported) {
		d.reported = outputs
		if d.OnOutputs != nil {
			d.OnOutputs()
		}
	}
}

func (d *Display) findOutput(match func(*output) bool) *output {
	if i := slices.IndexFunc(d.outputs, match); i >= 0 {
		return d.outputs[i]
	}
	return nil
}

func (o *output) pixels() image.Point {
	if o.sideways {
		return image.Pt(o.mode.Y, o.mode.X)
	}
	return o.mode
}

func (o *output) size() image.Point {
	if o.logical.X > 0 {
		return o.logical
	}
	return o.pixels().Div(o.integerScale)
}

// exactScale is the ratio of pixels to logical pixels, which no event gives for an output.
func (o *output) exactScale() scale {
	pixels, logical := o.pixels().X, o.size().X
	if pixels <= 0 || logical <= 0 {
		return scale(o.integerScale) * unscaled
	}
	return scale((pixels*int(unscaled) + logical/2) / logical)
}

// fast reports whether frame callbacks may come well above 60 times a second.
func (o *output) fast() bool { return o.millihertz <= 0 || o.millihertz > 65_000 }
