// Package typeset lays out styled text on Gio's shaper. A few hundred glyph masks serve however
// much text scrolls by. What it returns holds those masks and no font, so that fonts can be
// dropped while their text stays on screen.
package typeset

import (
	"strconv"
	"strings"
	"unicode"

	"eliasnaur.com/font/roboto/robotobold"
	"eliasnaur.com/font/roboto/robotoitalic"
	"eliasnaur.com/font/roboto/robotomedium"
	"eliasnaur.com/font/roboto/robotoregular"
	"gioui.org/font"
	"gioui.org/font/opentype"
	"gioui.org/text"
	"golang.org/x/image/font/gofont/gomono"
)

// Face is one of the embedded fonts.
type Face uint8

// The faces.
const (
	Regular Face = iota
	Medium
	Bold
	Italic
	Mono
	faceCount
)

type embedded struct {
	file []byte
	font font.Font
}

func (f Face) embedded() embedded {
	return [faceCount]embedded{
		Regular: {robotoregular.TTF, font.Font{Typeface: "Roboto"}},
		Medium:  {robotomedium.TTF, font.Font{Typeface: "Roboto", Weight: font.Medium}},
		Bold:    {robotobold.TTF, font.Font{Typeface: "Roboto", Weight: font.Bold}},
		Italic:  {robotoitalic.TTF, font.Font{Typeface: "Roboto", Style: font.Italic}},
		Mono:    {gomono.TTF, font.Font{Typeface: "Go Mono"}},
	}[f]
}

// Fonts parses each face when it is first used, and opens the system's fonts only for text
// that the embedded ones lack. The zero value is ready.
type Fonts struct {
	Family string // replaces Roboto
	OnLoad func() // if set, hears of each face that is parsed

	parsed  [faceCount]*opentype.Face
	shapers [faceCount]*text.Shaper
	system  *text.Shaper
	masks   masks

	// Working memory, which one Layout leaves for the next.
	clusters []cluster
	glyphs   []text.Glyph
}

// Drop frees every font. They are loaded again when they are needed.
func (f *Fonts) Drop() { *f = Fonts{Family: f.Family, OnLoad: f.OnLoad} }

// Shaper returns a shaper that can draw content, and the font to ask it for.
func (f *Fonts) Shaper(face Face, content string) (*text.Shaper, font.Font) {
	wanted := face.embedded().font
	custom := f.Family != "" && face != Mono
	if !custom && f.covers(face, content) {
		if f.shapers[face] == nil {
			f.shapers[face] = text.NewShaper(text.NoSystemFonts(), text.WithCollection(f.collection(face)))
		}
		return f.shapers[face], wanted
	}
	if f.system == nil {
		f.system = text.NewShaper(text.WithCollection(f.collection(Regular, Medium, Bold, Italic, Mono)))
	}
	if custom {
		wanted.Typeface = font.Typeface(strconv.Quote(f.Family)) + ", " + wanted.Typeface
	}
	// Gio finds fonts by family and not by script, so what is not named is drawn as boxes.
	wanted.Typeface += font.Typeface(", emoji" + scriptFamilies(content))
	return f.system, wanted
}

// scriptFamilies names Noto's family for each script of South and South-East Asia, and the like, in content.
func scriptFamilies(content string) (families string) {
	const first, last = 0x0700, 0x1CFF
	var found []*unicode.RangeTable
	for _, r := range content {
		if r < first || r > last || !unicode.IsLetter(r) || unicode.In(r, found...) {
			continue
		}
		for name, script := range unicode.Scripts {
			if unicode.Is(script, r) {
				found, families = append(found, script), families+", Noto Sans "+strings.ReplaceAll(name, "_", " ")
			}
		}
	}
	return families
}

func (f *Fonts) covers(face Face, content string) bool {
	for _, r := range content {
		if r > '~' {
			if _, found := f.parse(face).Face().NominalGlyph(r); !found {
				return false
			}
		}
	}
	return true
}

func (f *Fonts) collection(faces ...Face) []font.FontFace {
	var collection []font.FontFace
	for _, face := range faces {
		collection = append(collection, font.FontFace{Font: face.embedded().font, Face: *f.parse(face)})
	}
	return collection
}

func (f *Fonts) parse(face Face) *opentype.Face {
	if f.parsed[face] == nil {
		parsed, err := opentype.Parse(face.embedded().file)
		if err != nil {
			panic("typeset: an embedded font is damaged: " + err.Error())
		}
		f.parsed[face] = &parsed
		if f.OnLoad != nil {
			f.OnLoad()
		}
	}
	return f.parsed[face]
}
