package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"agentik/monitor"
)

// desktopApp follows the Claude desktop app's index of its sessions, which alone says that one is a side chat of another.
// Its form is taken from other projects' reports.
type desktopApp struct {
	root    string
	entries map[monitor.File]desktopEntry // the files are large, so only this is kept of them
}

// desktopEntry is one session. The app has ids of its own.
type desktopEntry struct{ appID, sessionID, spawnedFrom string }

// linkSideChats puts each live side chat under the live session that it came from. Otherwise it stands alone, as a session that can be resumed.
func (a *desktopApp) linkSideChats(p *monitor.Probe, live []monitor.Session) {
	a.refresh(p)
	byAppID := map[string]*monitor.Session{}
	for _, entry := range a.entries {
		if i := slices.IndexFunc(live, func(s monitor.Session) bool { return s.ID == entry.sessionID }); i >= 0 && entry.appID != "" {
			byAppID[entry.appID] = &live[i]
		}
	}
	for _, entry := range a.entries {
		if chat, parent := byAppID[entry.appID], byAppID[entry.spawnedFrom]; chat != nil && parent != nil && chat != parent {
			chat.Parent = parent.ID
		}
	}
}

func (a *desktopApp) refresh(p *monitor.Probe) {
	entries := map[monitor.File]desktopEntry{}
	for _, file := range p.Newest(monitor.Tree{Root: filepath.Join(a.root, "claude-code-sessions"), Depth: 2, Pattern: "local_*.json"}) {
		entry, known := a.entries[file]
		if !known {
			document := p.JSON(file.Path)
			field := func(path string) string { return strings.Clone(document.Get(path).Str) }
			entry = desktopEntry{field("sessionId"), field("cliSessionId"), field("spawnedFrom.sessionId")}
		}
		entries[file] = entry
	}
	a.entries = entries
}
