package host

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"go.yaml.in/yaml/v4"

	"agentik/internal/paths"
	"agentik/internal/plain"
)

const (
	maxGuide = 128 << 10

	role = "You are Agentik, a coding agent at work in the user's project. Look at the code before you change it, " +
		"keep changes to what was asked, check them where you can, and answer briefly. Prefer the file tools to bash: " +
		"reading the project is free, while changes, commands and anything outside it need the user's approval. " +
		"When something is refused, do not try another way to the same end."
)

// briefing is what the model is told of a project.
type briefing struct {
	text   string
	skills []string // the real paths of their files
}

func brief(cwd string) briefing {
	b := briefing{text: fmt.Sprintf("The project is %s. Today is %s.", cwd, time.Now().Format(time.DateOnly))}
	own := filepath.Dir(paths.Config())
	folders := lineage(cwd)
	for _, dir := range append([]string{own}, folders...) {
		if path, text := readGuide(filepath.Join(dir, "AGENTS.md"), dir == own, folders[0]); text != "" {
			b.text += fmt.Sprintf("\n\nInstructions from %s:\n\n%s", path, text)
		}
	}
	list := b.findSkills(filepath.Join(own, "skills"), true, "") + b.findSkills(filepath.Join(xdg.Home, ".agents/skills"), true, "")
	for _, dir := range folders {
		list += b.findSkills(filepath.Join(dir, ".agents/skills"), false, folders[0])
	}
	if list != "" {
		b.text += "\n\nSkills. When one fits the task, read its file first:" + list
	}
	return b
}

// lineage lists the folders from the root of the repository down to cwd, or cwd alone outside one.
func lineage(cwd string) []string {
	var folders []string
	for dir := cwd; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = slices.Insert(folders, 0, dir)
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return folders
		}
	}
	return []string{cwd}
}

// readGuide reads a file that goes to the model unasked. A project's may link only to Markdown in that project.
func readGuide(path string, usersOwn bool, project string) (real, text string) {
	real, _ = filepath.EvalSymlinks(path) // an error shows at Stat
	project, _ = filepath.EvalSymlinks(project)
	info, err := os.Stat(real)
	if err != nil || !info.Mode().IsRegular() || !usersOwn && (!strings.HasPrefix(real, project+"/") || filepath.Ext(real) != ".md") {
		return "", ""
	}
	file, err := os.Open(real)
	if err != nil {
		return "", ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxGuide)) // what was read still serves
	text = strings.TrimSpace(strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "\r", "\n").Replace(string(data)))
	if info.Size() > maxGuide {
		text += "\n[The rest of the file is left out.]"
	}
	return real, text
}

func (b *briefing) findSkills(dir string, usersOwn bool, project string) (list string) {
	entries, _ := os.ReadDir(dir) // most do not exist
	for _, entry := range entries {
		path, text := readGuide(filepath.Join(dir, entry.Name(), "SKILL.md"), usersOwn, project)
		if text == "" || slices.Contains(b.skills, path) {
			continue
		}
		var front struct{ Name, Description string }
		head, _, _ := strings.Cut(strings.TrimPrefix(text, "---"), "\n---")
		if yaml.Unmarshal([]byte(head), &front) != nil {
			front.Description = head // the model can read what YAML cannot
		}
		b.skills = append(b.skills, path)
		list += fmt.Sprintf("\n- %s (%s): %s", cmp.Or(front.Name, entry.Name()), path, plain.Line(front.Description, 1024))
	}
	return list
}
