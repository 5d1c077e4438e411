package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const lamp = `<protocol name="wlr_lamp_unstable_v1">
  <interface name="zwlr_lamp_v1" version="2">
    <description summary="prose">Prose that stays behind.</description>
    <enum name="mode"><entry name="night_light" value="0x2"/></enum>
    <request name="hang"><arg name="on" type="object" interface="unknown_hook"/></request>
    <request name="set_mode" since="2"><arg name="type" type="uint" enum="mode"/></request>
    <request name="destroy" type="destructor"/>
    <event name="manual"><arg name="fd" type="fd"/></event>
  </interface>
</protocol>`

func TestBindings(t *testing.T) {
	dir := t.TempDir()
	if err := run(dir, dir); err == nil {
		t.Error("an empty folder was accepted")
	}
	if err := os.WriteFile(filepath.Join(dir, "lamp.xml"), []byte(lamp), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := run(dir, dir); err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(dir, "lamp.gen.go"))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"LampModeNightLight LampMode = 0x2":         true,
		"func (o *Lamp) SetMode(typeName LampMode)": true,
		"o.request(1, 2)":                           true, // a skipped request keeps its opcode
		"o.forget()":                                true,
		"OnManual func(fd *os.File)":                true,
		"Hang":                                      false,
		"Prose":                                     false,
	} {
		if strings.Contains(string(source), text) != want {
			t.Errorf("contains %q: want %v\n%s", text, want, source)
		}
	}
}
