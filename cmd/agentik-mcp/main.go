// Agentik-mcp is the MCP server behind `agentik mcp`. It is a program of its own so that the pill
// does not carry the MCP library.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentik/chat/desk"
	"agentik/chat/mcpserver"
	"agentik/internal/paths"
	"agentik/internal/version"
)

func main() {
	server := mcpserver.New(desk.Client{Dir: paths.Runtime()}, version.String())
	// A signal needs no handler: the end of this process withdraws its requests.
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		fmt.Fprintln(os.Stderr, "agentik:", err)
		os.Exit(1)
	}
}
