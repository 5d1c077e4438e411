package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"agentik/internal/bench"
	"agentik/internal/e2e"
)

// printLabels feeds a bar a new label 60 times a second. Its own CPU is not counted.
func printLabels(bar string) {
	format := map[string]string{"waybar": "working %d\n", "yambar": "t|string|working %d\n\n"}[bar]
	count := 0
	for range time.Tick(bench.Frame) {
		count++
		if _, err := fmt.Printf(format, count%1000); err != nil {
			return
		}
	}
}

func self(d *e2e.Desk) string {
	path, err := os.Executable()
	d.Check(err)
	return path
}

func waybar(d *e2e.Desk) *exec.Cmd {
	config := d.Write("waybar.json", `{"layer":"top","width":240,"height":36,"exclusive":false,`+
		`"modules-left":["custom/a"],"custom/a":{"exec":"`+self(d)+` waybar"}}`)
	cmd := d.Program("waybar", "--config", config)
	cmd.Env = append(cmd.Env, "NO_AT_BRIDGE=1", "DBUS_SESSION_BUS_ADDRESS=disabled:")
	return cmd
}

func yambar(d *e2e.Desk) *exec.Cmd {
	config := d.Write("yambar.yml", `bar: {height: 36, location: bottom, background: 000000ff, `+
		`left: [{script: {path: "`+self(d)+`", args: [yambar], content: {string: {text: "{t}"}}}}]}`)
	return d.Program("yambar", "--backend", "wayland", "--config", config)
}
