// Command waylandgen writes the typed bindings of package wayland from
// protocol XML, one Go file for each protocol. Descriptions are not carried over.
//
// Usage:
//
//	waylandgen XML_FOLDER GO_FOLDER
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: waylandgen XML_FOLDER GO_FOLDER")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "waylandgen:", err)
		os.Exit(1)
	}
}

func run(xmlDir, goDir string) error {
	protocols, err := readProtocols(xmlDir)
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, p := range protocols {
		for _, i := range p.Interfaces {
			known[i.Name] = true
		}
	}
	for _, p := range protocols {
		source, err := generate(p, known)
		if err != nil {
			return fmt.Errorf("protocol %s: %w", p.Name, err)
		}
		if err := os.WriteFile(filepath.Join(goDir, fileName(p.Name)), source, 0o644); err != nil {
			return err
		}
	}
	return nil
}
