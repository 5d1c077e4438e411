package xkb

import (
	"strconv"
	"unicode"

	"gioui.org/io/key"
)

// name follows Gio's convention: a character key is named by its upper case.
func (k *Keyboard) name(code keycode, sym keysym) key.Name {
	if name := specialName(sym); name != "" {
		return name
	}
	r := k.lib.toRune(sym)
	if r > unicode.MaxASCII {
		// Ctrl+C must copy on a Cyrillic or Greek layout too.
		if latin, ok := k.latinLetter(code); ok {
			r = latin
		}
	}
	if unicode.IsControl(r) {
		return ""
	}
	return key.Name(unicode.ToUpper(r))
}

// latinLetter looks for the key's letter in the user's other layouts.
func (k *Keyboard) latinLetter(code keycode) (rune, bool) {
	for layout := range k.lib.layoutCount(k.keymap, code) {
		var sym *keysym
		if k.lib.keysymsAt(k.keymap, code, layout, 0, &sym) == 1 && 'a' <= *sym && *sym <= 'z' {
			return rune(*sym), true
		}
	}
	return 0, false
}

// specialName covers keys that are not named by a character. The numbers are
// those of xkbcommon-keysyms.h; the second of a pair is on the keypad or the right.
func specialName(sym keysym) key.Name {
	const f1, f12 = 0xffbe, 0xffc9
	if f1 <= sym && sym <= f12 {
		return key.Name("F" + strconv.Itoa(int(sym-f1+1)))
	}
	switch sym {
	case 0x20, 0xff80:
		return key.NameSpace
	case 0xff08:
		return key.NameDeleteBackward
	case 0xff09, 0xff89, 0xfe20: // the last is Shift+Tab
		return key.NameTab
	case 0xff0d:
		return key.NameReturn
	case 0xff8d:
		return key.NameEnter
	case 0xff1b:
		return key.NameEscape
	case 0xff50, 0xff95:
		return key.NameHome
	case 0xff51, 0xff96:
		return key.NameLeftArrow
	case 0xff52, 0xff97:
		return key.NameUpArrow
	case 0xff53, 0xff98:
		return key.NameRightArrow
	case 0xff54, 0xff99:
		return key.NameDownArrow
	case 0xff55, 0xff9a:
		return key.NamePageUp
	case 0xff56, 0xff9b:
		return key.NamePageDown
	case 0xff57, 0xff9c:
		return key.NameEnd
	case 0xffff, 0xff9f:
		return key.NameDeleteForward
	case 0xffe1, 0xffe2:
		return key.NameShift
	case 0xffe3, 0xffe4:
		return key.NameCtrl
	case 0xffe9, 0xffea:
		return key.NameAlt
	case 0xffeb, 0xffec:
		return key.NameSuper
	case 0x1008ff26:
		return key.NameBack
	}
	return ""
}
