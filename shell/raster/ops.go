package raster

// This is the only file that knows how Gio encodes operations. Gio has no
// public way to walk them; ops_test.go holds this file to Gio's public API.

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"unsafe"

	"gioui.org/f32"
	"gioui.org/op"
	"gioui.org/op/paint"
)

// encodedOps mirrors the leading fields of gioui.org/internal/ops.Ops.
type encodedOps struct {
	version uint32
	data    []byte
	refs    []any
}

func encoded(ops *op.Ops) *encodedOps {
	return (*encodedOps)(unsafe.Pointer(&ops.Internal))
}

// callee unwraps the reference of a call, a pointer whose type we cannot name.
func callee(ref any) *encodedOps {
	type emptyInterface struct{ kind, value unsafe.Pointer }
	return (*encodedOps)((*emptyInterface)(unsafe.Pointer(&ref)).value)
}

const (
	opMacro = iota + 200
	opCall
	opDefer
	opTransform
	opPopTransform
	opPushOpacity
	opPopOpacity
	opImage
	opPaint
	opColor
	opLinearGradient
	opPass
	opPopPass
	opInput
	opKeyInputHint
	opSave
	opLoad
	opAux
	opClip
	opPopClip
	opCursor
	opPath
	opStroke
	opSemanticLabel
	opSemanticDescription
	opSemanticClass
	opSemanticSelected
	opSemanticEnabled
	opActionInput
)

// opLengths gives each operation's bytes and references.
var opLengths = [256]struct{ data, refs uint8 }{
	opMacro: {9, 0}, opCall: {17, 1}, opDefer: {1, 0},
	opTransform: {26, 0}, opPopTransform: {1, 0}, opSave: {5, 0}, opLoad: {5, 0},
	opPushOpacity: {5, 0}, opPopOpacity: {1, 0},
	opImage: {2, 2}, opPaint: {1, 0}, opColor: {5, 0}, opLinearGradient: {25, 0},
	opAux: {1, 0}, opClip: {19, 0}, opPopClip: {1, 0}, opPath: {9, 0}, opStroke: {5, 0},
	opPass: {1, 0}, opPopPass: {1, 0}, opInput: {1, 1}, opKeyInputHint: {2, 1},
	opCursor: {2, 0}, opActionInput: {2, 0},
	opSemanticLabel: {1, 1}, opSemanticDescription: {1, 1},
	opSemanticClass: {2, 0}, opSemanticSelected: {2, 0}, opSemanticEnabled: {2, 0},
}

// opRange is a stretch of one op list that has yet to be read.
type opRange struct {
	ops            *encodedOps
	data, ref, end int
}

// decoder plays an op list into a builder.
type decoder struct {
	to       *builder
	deferred []opRange
	shape    shape // gathers path and stroke until their clip arrives
}

func (d *decoder) decode(ops *op.Ops, to *builder) {
	d.to = to
	list := encoded(ops)
	d.deferred = append(d.deferred, opRange{ops: list, end: len(list.data)})
	for played := 0; played < len(d.deferred); {
		d.play(d.deferred[played]) // which may defer more
		played++
	}
	clear(d.deferred)
	d.deferred = d.deferred[:0]
}

func (d *decoder) play(r opRange) {
	deferring := false
	for r.data < r.end {
		data, refs := r.ops.data[r.data:r.end], r.ops.refs[r.ref:]
		length := opLengths[data[0]]
		if length.data == 0 {
			panic("raster: unknown Gio operation; ops.go does not match this version of Gio")
		}
		r.data += int(length.data)
		r.ref += int(length.refs)
		switch data[0] {
		case opMacro:
			r.data, r.ref = intAt(data, 1), intAt(data, 5)
			if r.data == 0 { // a recording that was never stopped holds all the rest
				return
			}
		case opDefer:
			deferring = true
		case opCall:
			call := opRange{callee(refs[0]), intAt(data, 1), intAt(data, 5), intAt(data, 9)}
			if deferring {
				d.deferred, deferring = append(d.deferred, call), false
			} else {
				d.play(call)
			}
		case opAux: // path segments fill the rest of their recording
			d.shape.segments = data[1:]
			return
		default:
			d.apply(data, refs)
		}
	}
}

func (d *decoder) apply(data []byte, refs []any) {
	switch data[0] {
	case opTransform:
		t := f32.NewAffine2D(floatAt(data, 2), floatAt(data, 6), floatAt(data, 10),
			floatAt(data, 14), floatAt(data, 18), floatAt(data, 22))
		d.to.applyTransform(t, data[1] != 0)
	case opPopTransform:
		d.to.popTransform()
	case opSave:
		d.to.save(intAt(data, 1))
	case opLoad:
		d.to.load(intAt(data, 1))
	case opPushOpacity:
		d.to.pushOpacity(floatAt(data, 1))
	case opPopOpacity:
		d.to.popOpacity()
	case opPath:
		d.shape.hash = binary.LittleEndian.Uint64(data[1:])
	case opStroke:
		d.shape.strokeWidth = floatAt(data, 1)
	case opClip:
		d.shape.bounds.Min = image.Pt(intAt(data, 1), intAt(data, 5))
		d.shape.bounds.Max = image.Pt(intAt(data, 9), intAt(data, 13))
		d.to.pushClip(d.shape)
		d.shape = shape{}
	case opPopClip:
		d.to.popClip()
	case opColor:
		d.to.brush = brush{color: colorAt(data, 1)}
	case opLinearGradient:
		d.to.brush = brush{source: paint.LinearGradientOp{
			Stop1: pointAt(data, 1), Stop2: pointAt(data, 9),
			Color1: colorAt(data, 17), Color2: colorAt(data, 21),
		}}
	case opImage:
		if pixels := refs[0].(*image.RGBA); pixels == carrierPixels {
			d.to.brush = brush{source: refs[1].(extension)}
		} else {
			d.to.brush = brush{source: bitmap{pixels, refs[1].(*int), paint.ImageFilter(data[1])}}
		}
	case opPaint:
		d.to.paint()
	}
}

// extension is a thing to paint that Gio has no operation for.
type extension interface{ extendsGio() }

var (
	carrierPixels = image.NewRGBA(image.Rect(0, 0, 1, 1))
	carrier       = paint.NewImageOp(carrierPixels)
)

// paintExtension paints e, which rides in the handle of an image operation.
func paintExtension(ops *op.Ops, e extension) {
	carrier.Add(ops)
	refs := encoded(ops).refs
	refs[len(refs)-1] = e
	paint.PaintOp{}.Add(ops)
}

// A path segment is a contour number, a kind and up to four points.
const (
	segmentLength = 40
	segmentLine   = 1
	segmentQuad   = 2
	segmentCubic  = 3
)

// traceSegments plays a path into f. It leaves out the gaps by which Gio marks open contours.
func traceSegments(segments []byte, f *flattener) {
	contour := -1
	for ; len(segments) >= segmentLength; segments = segments[segmentLength:] {
		s := segments[:segmentLength]
		if number := intAt(s, 0); number != contour {
			contour = number
			f.moveTo(pointAt(s, 8))
		}
		switch binary.LittleEndian.Uint32(s[4:]) {
		case segmentLine:
			f.lineTo(pointAt(s, 16))
		case segmentQuad:
			f.quadTo(pointAt(s, 16), pointAt(s, 24))
		case segmentCubic:
			f.cubicTo(pointAt(s, 16), pointAt(s, 24), pointAt(s, 32))
		}
	}
}

func intAt(data []byte, at int) int {
	return int(int32(binary.LittleEndian.Uint32(data[at:])))
}

func floatAt(data []byte, at int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(data[at:]))
}

func pointAt(data []byte, at int) f32.Point {
	return f32.Pt(floatAt(data, at), floatAt(data, at+4))
}

func colorAt(data []byte, at int) color.NRGBA {
	return color.NRGBA{R: data[at], G: data[at+1], B: data[at+2], A: data[at+3]}
}
