package gemini

import (
	"path/filepath"
	"strings"

	"agentik/monitor"
)

// Archive implements monitor.Source.
func (s *source) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	var found []*monitor.Stored
	for _, name := range p.List(filepath.Join(s.root, "tmp")) {
		project := filepath.Join(s.root, "tmp", name)
		chats := filepath.Join(project, "chats")
		p.EachJournal(monitor.Tree{Root: chats, Depth: 1, Pattern: "*.json*"}, func(file monitor.File) {
			known := monitor.Header{Cwd: strings.TrimSpace(p.Text(filepath.Join(project, ".project_root")))}
			if dir := filepath.Dir(file.Path); dir != chats {
				known.Parent = filepath.Base(dir)
			}
			if extension := filepath.Ext(file.Path); extension == ".json" || extension == ".jsonl" {
				found = append(found, monitor.StoredIn(file, formatOf(file.Path), known))
			}
		})
	}
	return found, nil
}
