// Package layout_test holds the rules of docs/architecture.md on which package may import which.
package layout_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// imports maps each package that patterns depend on to what it imports, leaving tests out.
func imports(t *testing.T, patterns ...string) map[string][]string {
	t.Helper()
	listed, err := exec.Command("go", append([]string{"list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`}, patterns...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := map[string][]string{}
	for line := range strings.Lines(string(listed)) {
		fields := strings.Fields(line)
		graph[fields[0]] = fields[1:]
	}
	return graph
}

func under(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

func TestImportsRunOneWay(t *testing.T) {
	mayImport := map[string][]string{
		"cmd":        {"shell", "chat", "monitor", "compositor", "assets"},
		"shell":      {"chat", "monitor", "compositor", "orbrender", "assets"},
		"chat":       {"monitor"},
		"monitor":    nil,
		"compositor": nil,
		"orbrender":  nil,
		"assets":     nil,
	}
	area := func(path string) string { return strings.Split(path, "/")[1] }
	for path, imported := range imports(t, "agentik/...") {
		if !under(path, "agentik") || area(path) == "internal" {
			continue
		}
		allowed, known := mayImport[area(path)]
		if !known {
			t.Errorf("%s is in no known area", path)
		}
		for _, other := range imported {
			if under(other, "agentik") && !slices.Contains(append(allowed, "internal", area(path)), area(other)) {
				t.Errorf("%s imports %s", path, other)
			}
			if other == "agentik/shell/wayland" && !under(path, "agentik/shell/surface") {
				t.Errorf("%s speaks Wayland; only shell/surface may", path)
			}
		}
	}
}

func TestHarnessesDoNotImportEachOther(t *testing.T) {
	graph := imports(t, "agentik/monitor/harnesses")
	harnesses := slices.DeleteFunc(graph["agentik/monitor/harnesses"], func(path string) bool {
		return !strings.HasPrefix(path, "agentik/monitor/")
	})
	if len(harnesses) < 8 {
		t.Fatalf("found only %v", harnesses)
	}
	for _, harness := range harnesses {
		for _, other := range graph[harness] {
			if slices.Contains(harnesses, other) {
				t.Errorf("%s imports %s", harness, other)
			}
		}
	}
}

func TestHeavyLibrariesStayWhereTheyBelong(t *testing.T) {
	for _, rule := range []struct {
		patterns, banned []string
	}{
		{[]string{"agentik/monitor/...", "agentik/chat/...", "agentik/shell/state"}, []string{"gioui.org"}},
		{[]string{"agentik/cmd/agentik"}, []string{"gioui.org", "github.com/go-text", "github.com/yuin", "github.com/ebitengine"}},
		{[]string{"agentik/cmd/agentik-shell"}, []string{"modernc.org", "github.com/spf13"}},
		{[]string{"agentik/cmd/agentik-mcp", "agentik/cmd/agentik-agent"}, []string{"gioui.org", "modernc.org"}},
		{[]string{"agentik/cmd/agentik", "agentik/cmd/agentik-shell"}, []string{
			"gioui.org/app", "gioui.org/gpu", "charm.land", "agentik/chat/agent", "github.com/modelcontextprotocol", "testing",
		}},
	} {
		for path := range imports(t, rule.patterns...) {
			if under(path, rule.banned...) {
				t.Errorf("%v depend on %s", rule.patterns, path)
			}
		}
	}
}
