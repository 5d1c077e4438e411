//go:build manual

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The Makefile builds with this tag to write the man pages. The released program has no need of it.
func init() {
	buildCommands = append(buildCommands, &cobra.Command{
		Use:    "manual FOLDER",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			root := command.Root()
			root.DisableAutoGenTag = true
			return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Agentik", Manual: "Agentik"}, args[0])
		},
	})
}
