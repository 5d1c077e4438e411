package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"agentik/internal/settings"
)

func eachDoc(t *testing.T, check func(path, text string)) {
	paths, _ := filepath.Glob("../../docs/*.md")
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		check(path, string(text))
	}
}

func TestEverySettingsExampleParses(t *testing.T) {
	examples := 0
	eachDoc(t, func(path, text string) {
		for _, block := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(text, -1) {
			examples++
			if _, err := settings.Parse([]byte(block[1])); err != nil {
				t.Errorf("%s: %v in\n%s", path, err, block[1])
			}
		}
	})
	if examples < 4 {
		t.Fatalf("found only %d examples", examples)
	}
}

func TestEveryCommandLineNamesRealCommandsAndFlags(t *testing.T) {
	commandLine := regexp.MustCompile("(?m)(?:^|`|\\$\\(|\\| )agentik ([^`\n#;&]*)")
	quoted := regexp.MustCompile(`"[^"]*"|'[^']*'| \| .*| -- .*`)
	lines := 0
	eachDoc(t, func(path, text string) {
		for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
			lines++
			words := strings.Fields(strings.NewReplacer("[", "", "]", "", "…", "").Replace(quoted.ReplaceAllString(match[1], " TEXT")))
			if mistake := checkCommandLine(words); mistake != "" {
				t.Errorf("%s: agentik %s: %s", path, match[1], mistake)
			}
		}
	})
	if lines < 30 {
		t.Fatalf("found only %d command lines", lines)
	}
}

func checkCommandLine(words []string) (mistake string) {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	if len(words) > 0 && words[0] == "COMMAND" { // stands for any
		words = words[1:]
	}
	command, rest, err := root.Find(words)
	if err != nil {
		return err.Error()
	}
	for _, word := range rest {
		if name, isFlag := strings.CutPrefix(word, "--"); isFlag && name != "" && !hasFlag(command, name) {
			return "no flag " + word
		}
	}
	return ""
}

func hasFlag(command *cobra.Command, name string) bool {
	name, _, _ = strings.Cut(name, "=")
	for _, child := range command.Commands() { // as in "send status|steering --json"
		if command.HasParent() && hasFlag(child, name) {
			return true
		}
	}
	return name == "help" || command.Flag(name) != nil
}

func TestEveryLinkLeadsToAFile(t *testing.T) {
	eachDoc(t, func(path, text string) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]*)?\)`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	})
}
