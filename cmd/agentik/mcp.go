package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
)

// The server is a program of its own, since the pill would pay for the MCP library's memory.
const mcpProgram = "agentik-mcp"

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Offer statuses and requests to an agent, as an MCP server on stdio",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			server, err := findMCP()
			if err != nil {
				return err
			}
			// It takes this process's place, so that its parent is still the agent.
			return fmt.Errorf("run %s: %w", server, syscall.Exec(server, []string{server}, os.Environ()))
		},
	}
}

func findMCP() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, name := range []string{filepath.Join(filepath.Dir(self), mcpProgram), mcpProgram} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is neither beside %s nor on PATH; it is built and installed with Agentik", mcpProgram, self)
}
