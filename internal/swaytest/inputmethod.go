package swaytest

import "agentik/shell/wayland"

// InputMethod stands where fcitx or IBus would, on input-method-v2.
type InputMethod struct {
	devices        *devices
	method         wayland.InputMethod
	serial         uint32
	pending, field Field
}

// Field is what an input method knows of the focused text field.
type Field struct {
	Active bool
	Text   string // around the cursor
	Cursor int    // in bytes of Text
}

// InputMethod connects the seat's one input method.
func (s *Sway) InputMethod() *InputMethod {
	m := &InputMethod{devices: s.devices}
	m.method.OnActivate = func() { m.pending = Field{Active: true} }
	m.method.OnDeactivate = func() { m.pending = Field{} }
	m.method.OnSurroundingText = func(text string, cursor, _ uint32) { m.pending.Text, m.pending.Cursor = text, int(cursor) }
	m.method.OnDone = func() {
		m.field = m.pending
		m.serial++
	}
	s.devices.inputMethods.GetInputMethod(&s.devices.seat, &m.method)
	s.devices.sync()
	return m
}

// Field returns the field as the compositor last described it.
func (m *InputMethod) Field() Field {
	m.devices.sync()
	return m.field
}

// Preedit shows text that is still being composed.
func (m *InputMethod) Preedit(text string) {
	m.method.SetPreeditString(text, int32(len(text)), int32(len(text)))
	m.apply()
}

// Commit replaces any composition with text.
func (m *InputMethod) Commit(text string) {
	m.method.CommitString(text)
	m.apply()
}

// Delete removes bytes before and after the cursor.
func (m *InputMethod) Delete(before, after int) {
	m.method.DeleteSurroundingText(uint32(before), uint32(after))
	m.apply()
}

func (m *InputMethod) apply() {
	m.devices.sync() // the serial must be the latest
	m.method.Commit(m.serial)
	m.devices.sync()
}
