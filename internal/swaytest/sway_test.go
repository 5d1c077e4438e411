package swaytest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentik/internal/swaytest"
)

func TestTypingReachesARealTerminal(t *testing.T) {
	swaytest.Need(t, "foot")
	sway := swaytest.Start(t)
	sway.Spawn(sway.Command("foot", "sh", "-c", "head -n 1 > typed"))
	sway.Wait("the terminal", func() bool { return strings.Contains(sway.Msg("-t", "get_tree"), `"app_id": "foot"`) })

	const text = "Hello, wörld+世界!\n"
	sway.Type("mistake")
	sway.Key("ctrl+u")
	sway.Type(text)
	sway.Wait("the line", func() bool {
		typed, _ := os.ReadFile(filepath.Join(sway.Home, "typed"))
		return string(typed) == text
	})
}

func TestMainReportsFailureAndCleansUp(t *testing.T) {
	cleaned := false
	err := swaytest.Main(func(t swaytest.T) {
		t.Cleanup(func() { cleaned = true })
		swaytest.Need(t, "no-such-program")
	})
	if err == nil || !strings.Contains(err.Error(), "no-such-program") || !cleaned {
		t.Errorf("got error %v, cleaned %v", err, cleaned)
	}
}
