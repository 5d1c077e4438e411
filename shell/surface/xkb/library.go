package xkb

import (
	"fmt"

	"github.com/ebitengine/purego"
)

// Library is the name under which the dynamic linker finds libxkbcommon.
const Library = "libxkbcommon.so.0"

// Opaque pointers into the library, and its numbers.
type (
	context      uintptr
	keymap       uintptr
	state        uintptr
	composeTable uintptr
	composeState uintptr
	keycode      uint32
	keysym       uint32
)

const (
	formatTextV1 = 1
	evdevOffset  = 8
)

type composeStatus int32

const (
	composeNothing composeStatus = iota
	composeComposing
	composeComposed
	composeCancelled
)

type library struct {
	handle uintptr

	newContext  func(flags int32) context
	freeContext func(context)

	newKeymap   func(c context, text string, format, flags int32) keymap
	freeKeymap  func(keymap)
	repeats     func(keymap, keycode) int32
	layoutCount func(keymap, keycode) uint32
	keysymsAt   func(k keymap, code keycode, layout, level uint32, out **keysym) int32

	newState   func(keymap) state
	freeState  func(state)
	updateMask func(s state, depressed, latched, locked, depressedLayout, latchedLayout, lockedLayout uint32) int32
	keysym     func(state, keycode) keysym
	toRune     func(keysym) rune

	newComposeTable  func(c context, locale string, flags int32) composeTable
	freeComposeTable func(composeTable)
	newCompose       func(t composeTable, flags int32) composeState
	freeCompose      func(composeState)
	composeFeed      func(composeState, keysym) int32
	composeStatus    func(composeState) composeStatus
	composeText      func(c composeState, out *byte, size uintptr) int32
	composeReset     func(composeState)
}

func openLibrary(name string) (*library, error) {
	handle, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("load libxkbcommon: %w", err)
	}
	l := &library{handle: handle}
	for symbol, function := range map[string]any{
		"xkb_context_new":                   &l.newContext,
		"xkb_context_unref":                 &l.freeContext,
		"xkb_keymap_new_from_string":        &l.newKeymap,
		"xkb_keymap_unref":                  &l.freeKeymap,
		"xkb_keymap_key_repeats":            &l.repeats,
		"xkb_keymap_num_layouts_for_key":    &l.layoutCount,
		"xkb_keymap_key_get_syms_by_level":  &l.keysymsAt,
		"xkb_state_new":                     &l.newState,
		"xkb_state_unref":                   &l.freeState,
		"xkb_state_update_mask":             &l.updateMask,
		"xkb_state_key_get_one_sym":         &l.keysym,
		"xkb_keysym_to_utf32":               &l.toRune,
		"xkb_compose_table_new_from_locale": &l.newComposeTable,
		"xkb_compose_table_unref":           &l.freeComposeTable,
		"xkb_compose_state_new":             &l.newCompose,
		"xkb_compose_state_unref":           &l.freeCompose,
		"xkb_compose_state_feed":            &l.composeFeed,
		"xkb_compose_state_get_status":      &l.composeStatus,
		"xkb_compose_state_get_utf8":        &l.composeText,
		"xkb_compose_state_reset":           &l.composeReset,
	} {
		address, err := purego.Dlsym(handle, symbol)
		if err != nil {
			l.close()
			return nil, fmt.Errorf("load libxkbcommon: %w", err)
		}
		purego.RegisterFunc(function, address)
	}
	return l, nil
}

func (l *library) close() {
	// glibc keeps what the library has freed until it is asked to give it back.
	if trim, err := purego.Dlsym(l.handle, "malloc_trim"); err == nil {
		purego.SyscallN(trim, 0)
	}
	_ = purego.Dlclose(l.handle) // at worst it stays loaded
}
