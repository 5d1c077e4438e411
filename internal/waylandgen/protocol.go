package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

type protocol struct {
	Name       string  `xml:"name,attr"`
	Interfaces []iface `xml:"interface"`
}

type iface struct {
	Name     string    `xml:"name,attr"`
	Requests []message `xml:"request"`
	Events   []message `xml:"event"`
	Enums    []enum    `xml:"enum"`
}

type message struct {
	Name  string `xml:"name,attr"`
	Type  string `xml:"type,attr"`
	Since int    `xml:"since,attr"`
	Args  []arg  `xml:"arg"`
}

type arg struct {
	Name      string `xml:"name,attr"`
	Type      string `xml:"type,attr"`
	Interface string `xml:"interface,attr"`
	Enum      string `xml:"enum,attr"`
}

type enum struct {
	Name    string `xml:"name,attr"`
	Entries []struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	} `xml:"entry"`
}

func (m message) destroys() bool { return m.Type == "destructor" }

// deprecated interfaces get no bindings.
var deprecated = []string{"wl_shell", "wl_shell_surface"}

func readProtocols(dir string) ([]protocol, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.xml"))
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no protocol XML in %q: docs/wayland.md lists the files", dir)
	}
	protocols := make([]protocol, len(paths))
	for n, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		p := &protocols[n]
		if err := xml.Unmarshal(data, p); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		p.Interfaces = slices.DeleteFunc(p.Interfaces, func(i iface) bool { return slices.Contains(deprecated, i.Name) })
	}
	return protocols, nil
}
