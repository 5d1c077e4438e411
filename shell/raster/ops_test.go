package raster

import (
	"image"
	"image/color"
	"reflect"
	"slices"
	"testing"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/io/system"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
)

func TestMirrorMatchesGioLayout(t *testing.T) {
	mirror, gio := reflect.TypeFor[encodedOps](), reflect.TypeOf(op.Ops{}.Internal)
	for i := range mirror.NumField() {
		got, want := mirror.Field(i), gio.Field(i)
		if got.Name != want.Name || got.Type != want.Type || got.Offset != want.Offset {
			t.Errorf("field %d is %+v, Gio has %+v", i, got, want)
		}
	}
}

func TestEveryOperationHasItsCodeAndLength(t *testing.T) {
	var elsewhere op.Ops
	var line clip.Path
	line.Begin(&elsewhere)
	line.LineTo(f32.Pt(1, 1))
	path, call, tag := line.End(), op.Record(&elsewhere).Stop(), new(int)
	cases := []struct {
		emit func(*op.Ops)
		want []byte
	}{
		{func(o *op.Ops) { op.Record(o).Stop().Add(o) }, []byte{opMacro, opCall}},
		{func(o *op.Ops) { op.Defer(o, call) }, []byte{opSave, opMacro, opLoad, opCall, opDefer, opCall}},
		{func(o *op.Ops) { op.Offset(image.Pt(1, 2)).Push(o).Pop() }, []byte{opTransform, opPopTransform}},
		{func(o *op.Ops) { paint.PushOpacity(o, 0.5).Pop() }, []byte{opPushOpacity, opPopOpacity}},
		{paint.NewImageOp(image.NewRGBA(image.Rect(0, 0, 1, 1))).Add, []byte{opImage}},
		{func(o *op.Ops) { paint.Fill(o, color.NRGBA{}) }, []byte{opColor, opPaint}},
		{paint.LinearGradientOp{}.Add, []byte{opLinearGradient}},
		{func(o *op.Ops) { pointer.PassOp{}.Push(o).Pop() }, []byte{opPass, opPopPass}},
		{func(o *op.Ops) { event.Op(o, tag) }, []byte{opInput}},
		{key.InputHintOp{Tag: tag}.Add, []byte{opKeyInputHint}},
		{func(o *op.Ops) { p := new(clip.Path); p.Begin(o); p.End() }, []byte{opMacro, opAux}},
		{func(o *op.Ops) { clip.Stroke{Path: path, Width: 1}.Op().Push(o).Pop() }, []byte{opPath, opCall, opStroke, opClip, opPopClip}},
		{pointer.CursorText.Add, []byte{opCursor}},
		{semantic.LabelOp("a").Add, []byte{opSemanticLabel}},
		{semantic.DescriptionOp("a").Add, []byte{opSemanticDescription}},
		{semantic.Button.Add, []byte{opSemanticClass}},
		{semantic.SelectedOp(true).Add, []byte{opSemanticSelected}},
		{semantic.EnabledOp(true).Add, []byte{opSemanticEnabled}},
		{system.ActionInputOp(system.ActionMove).Add, []byte{opActionInput}},
	}
	var seen []byte
	for _, c := range cases {
		var ops op.Ops
		c.emit(&ops)
		list := encoded(&ops)
		var got []byte
		var data, refs int
		for data < len(list.data) && opLengths[list.data[data]].data > 0 {
			code := list.data[data]
			got, data, refs = append(got, code), data+int(opLengths[code].data), refs+int(opLengths[code].refs)
		}
		if !slices.Equal(got, c.want) || data != len(list.data) || refs != len(list.refs) {
			t.Errorf("read %v in %d of %d bytes and %d of %d references, want %v", got, data, len(list.data), refs, len(list.refs), c.want)
		}
		new(Renderer).Load(&ops, image.Pt(4, 4))
		seen = append(seen, got...)
	}
	for code := byte(opMacro); code <= opActionInput; code++ {
		if !slices.Contains(seen, code) {
			t.Errorf("no case emits operation %d", code)
		}
	}
}

func TestPathSegmentsDecode(t *testing.T) {
	var ops op.Ops
	var p clip.Path
	p.Begin(&ops)
	p.MoveTo(f32.Pt(1, 2))
	p.LineTo(f32.Pt(3, 4))
	p.QuadTo(f32.Pt(9, 9), f32.Pt(5, 6))
	p.MoveTo(f32.Pt(7, 8))
	p.CubeTo(f32.Pt(0, 1), f32.Pt(1, 0), f32.Pt(11, 12))
	p.End()
	var f flattener
	const oneLinePerCurve = 1000
	f.trace(shape{segments: encoded(&ops).data[opLengths[opMacro].data+opLengths[opAux].data:]}, oneLinePerCurve)
	want := [][]f32.Point{{f32.Pt(1, 2), f32.Pt(3, 4), f32.Pt(5, 6)}, {f32.Pt(7, 8), f32.Pt(11, 12)}}
	if got := slices.Collect(f.all()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
