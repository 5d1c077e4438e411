package main

import (
	"fmt"
	"os"
	"path/filepath"

	"agentik/internal/bench"
	"agentik/internal/swaytest"
)

var peers = []struct {
	name string
	argv []string
}{
	{"Pi", []string{"pi", "--provider", "mock", "--model", "mock", "--mode", "json", "--print", "hello"}},
	// With a title it makes no call for one.
	{"OpenCode", []string{"opencode", "run", "--title", "bench", "--format", "json", "--model", "mock/mock", "hello"}},
}

const (
	piModels = `{"providers":{"mock":{"baseUrl":%q,"api":"anthropic-messages","apiKey":"mock","models":[{"id":"mock"}]}}}`

	openCodeConfig = `{"share":"disabled","enabled_providers":["mock"],"provider":{"mock":{"npm":"@ai-sdk/openai-compatible",` +
		`"options":{"baseURL":%q,"apiKey":"mock"},"models":{"mock":{"limit":{"context":100000,"output":4000}}}}}}`
)

// pointPeers returns an environment in which the peers use the mock, and nothing else on the network.
func pointPeers(t swaytest.T, home, url string) []string {
	bench.Check(t, os.WriteFile(filepath.Join(home, "models.json"), fmt.Appendf(nil, piModels, url), 0o600))
	return []string{
		"PI_CODING_AGENT_DIR=" + home, "PI_OFFLINE=1", "PI_TELEMETRY=0", "PI_SKIP_VERSION_CHECK=1",
		"OPENCODE_CONFIG_CONTENT=" + fmt.Sprintf(openCodeConfig, url+"/v1"), "NPM_CONFIG_OFFLINE=true", "OPENCODE_PURE=1",
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
	}
}
