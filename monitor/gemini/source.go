// Package gemini observes Gemini CLI. It records nothing that ties a process to a chat, and
// writes the same while a tool awaits approval as while it runs.
package gemini

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
)

// Driver makes Gemini CLI's source.
var Driver = monitor.Driver{
	Harness: monitor.Gemini,
	Program: "gemini",
	Install: "npm install -g @google/gemini-cli",
	New: func(env monitor.Env) monitor.Source {
		// The variable stands for the home folder, not for the folder in it.
		return &source{root: cmp.Or(env.Home, filepath.Join(cmp.Or(env.Path("GEMINI_CLI_HOME"), env.UserHome), ".gemini"))}
	},
}

const (
	chatPattern = "session-*.json*"
	// toolLag is how soon after a message's text Gemini writes it again with its tool calls.
	toolLag = 150 * time.Millisecond
	// startUp is how long a starting process may take to write the empty chat that it then does not use.
	startUp = 15 * time.Second
)

type source struct {
	root    string
	pairing monitor.Pairing
}

func (s *source) Folders() []string { return []string{s.root} }

func formatOf(path string) monitor.Format {
	if filepath.Ext(path) == ".json" {
		return OldFormat
	}
	return Format
}

func (*source) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return formatOf(session.Journal).Transcript(ctx, session, request)
}

func (s *source) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	projects := filepath.Join(s.root, "tmp")
	if !p.Stat(s.root).IsDir {
		return nil, nil
	}
	recent := p.Recent(monitor.Tree{Root: projects, Depth: 2, Pattern: chatPattern})
	owners := s.pairing.Pair(p, launchers(p), func(cwd string, since time.Time) []*monitor.Digest {
		return s.chatsIn(p, cwd, since)
	})
	var sessions []monitor.Session
	for path, owner := range owners {
		if digest := chat(p, path); digest.LastTurn != "" {
			sessions = append(sessions, family(p, live(p, digest, owner), owner)...)
		}
	}
	for _, file := range recent {
		if _, owned := owners[file.Path]; owned {
			continue
		}
		if digest := chat(p, file.Path); digest != nil && digest.LastTurn != "" {
			sessions = append(sessions, family(p, digest.Ended(), monitor.Owner{})...)
		}
	}
	return sessions, nil
}

// launchers returns one process for each Gemini: it starts itself again as its own child.
func launchers(p *monitor.Probe) []proc.Process {
	all := p.Running("gemini")
	return slices.DeleteFunc(slices.Clone(all), func(process proc.Process) bool {
		return slices.ContainsFunc(all, func(other proc.Process) bool { return other.PID == process.Parent })
	})
}

// chat returns a chat's digest with what lies outside it: the folder, and a title.
func chat(p *monitor.Probe, path string) *monitor.Digest {
	digest := p.Journal(path, formatOf(path))
	if digest != nil {
		project := filepath.Dir(filepath.Dir(path))
		digest.Cwd = cmp.Or(strings.TrimSpace(p.Text(filepath.Join(project, ".project_root"))), digest.Cwd)
		digest.Title = cmp.Or(digest.Title, digest.FirstPrompt)
	}
	return digest
}

// chatsIn returns the chats of a folder that were written since a time, newest first.
func (s *source) chatsIn(p *monitor.Probe, cwd string, since time.Time) []*monitor.Digest {
	hash := sha256.Sum256([]byte(cwd))
	project := hex.EncodeToString(hash[:]) // what old versions name its folder
	for folder, slug := range p.JSON(filepath.Join(s.root, "projects.json")).Get("projects").ForEach {
		if folder.Str == cwd && filepath.IsLocal(slug.Str) {
			project = slug.Str
		}
	}
	var digests []*monitor.Digest
	for _, file := range p.Newest(monitor.Tree{Root: filepath.Join(s.root, "tmp", project, "chats"), Pattern: chatPattern}) {
		if file.Modified.Before(since) {
			continue
		}
		// An empty chat that begins later is the user's /clear, which ends the one before.
		if digest := chat(p, file.Path); digest != nil && (digest.LastTurn != "" || digest.Started.Sub(since) > startUp) {
			digest.Cwd = cmp.Or(digest.Cwd, cwd)
			digests = append(digests, digest)
		}
	}
	return digests
}

func readTitle(title string) monitor.Sign {
	switch {
	case strings.HasPrefix(title, "✋"):
		return monitor.SignAsking
	case strings.HasPrefix(title, "✦"):
		return monitor.SignBusy
	default:
		return monitor.NoSign
	}
}

func live(p *monitor.Probe, digest *monitor.Digest, owner monitor.Owner) monitor.Session {
	session := digest.Live(owner)
	if session.LastTurn == monitor.TurnCompleted && p.Within(digest.TurnMoved, toolLag) {
		session.Reopen()
	}
	if session.State != monitor.Running {
		return session
	}
	call, calling := session.OpenCall()
	notShell := func(child proc.Process) bool { return child.Comm != "bash" }
	switch sign := p.Title(session.PID, readTitle); {
	case sign == monitor.SignAsking && calling:
		session.Block(monitor.Approval(call), "its title asks for the user")
	case sign == monitor.NoSign:
		id, since, found := digest.MayBeAsking()
		if found && id == call.ID && awaitsApproval(p, owner, id, since, notShell) {
			session.Block(monitor.Approval(call), "a shell command is scheduled, and no shell has started")
		}
	}
	return session
}

// awaitsApproval looks below every process that may be the owner.
func awaitsApproval(p *monitor.Probe, owner monitor.Owner, id string, since time.Time, isHelper func(proc.Process) bool) bool {
	if owner.Ownership != monitor.Ambiguous {
		return p.AwaitsApproval(owner.Process, id, since, isHelper)
	}
	cwd := p.Table.Cwd(owner.PID)
	return !slices.ContainsFunc(launchers(p), func(rival proc.Process) bool {
		return p.Table.Cwd(rival.PID) == cwd && !p.AwaitsApproval(rival, id, since, isHelper)
	})
}

// family returns a session and its subagents, whose chats lie in a folder named after its id.
func family(p *monitor.Probe, parent monitor.Session, owner monitor.Owner) []monitor.Session {
	var children []monitor.Session
	dir := filepath.Join(filepath.Dir(parent.Journal), filepath.Base("/"+parent.ID))
	for _, file := range p.Newest(monitor.Tree{Root: dir, Pattern: "*.jsonl"}) {
		mayRun := parent.State.Live() && parent.LastTurn == monitor.TurnOpen && !file.Modified.Before(parent.TurnStarted)
		if parent.ID == "" || !mayRun && !p.IsRecent(file.Modified) {
			break
		}
		if digest := p.Journal(file.Path, Format); digest != nil {
			child := digest.Subagent(owner, mayRun)
			child.Title = digest.FirstPrompt
			children = append(children, child)
		}
	}
	return monitor.WithSubagents(parent, children)
}
