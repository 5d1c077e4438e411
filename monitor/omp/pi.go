package omp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentik/monitor"
)

// PiDriver makes Pi's source. Pi records nothing that ties a process to a journal.
var PiDriver = monitor.Driver{
	Harness: monitor.Pi,
	Program: "pi",
	Install: "npm install -g @earendil-works/pi-coding-agent",
	New:     func(env monitor.Env) monitor.Source { return &piSource{env: env} },
}

type piSource struct {
	env     monitor.Env
	pairing monitor.Pairing
}

func (s *piSource) agentDir() string {
	return filepath.Join(cmp.Or(s.env.Home, filepath.Join(s.env.UserHome, ".pi")), "agent")
}

func (s *piSource) Folders() []string {
	folders := []string{s.agentDir()}
	for _, l := range sharedLayouts(s.env) {
		folders = append(folders, l.journals)
	}
	return folders
}

func (*piSource) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return Format.Transcript(ctx, session, request)
}

// trees returns the folders of journals that exist.
func (s *piSource) trees(p *monitor.Probe) []monitor.Tree {
	dirs := []string{filepath.Join(s.agentDir(), "sessions")}
	for _, l := range sharedLayouts(s.env) {
		dirs = append(dirs, l.journals)
	}
	settings := filepath.Join(cmp.Or(s.env.Path("PI_CODING_AGENT_DIR"), s.agentDir()), "settings.json")
	if dir := s.env.Expand(p.JSON(settings).Get("sessionDir").Str); dir != "" {
		dirs = append(dirs, dir)
	}
	var trees []monitor.Tree
	for _, dir := range dirs {
		if tree := journalTree(dir); p.Stat(dir).IsDir && !slices.Contains(trees, tree) {
			trees = append(trees, tree)
		}
	}
	return trees
}

func (s *piSource) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	trees := s.trees(p)
	if len(trees) == 0 {
		return nil, nil
	}
	isOMP := func(d *monitor.Digest) bool { return d.Dialect == monitor.OMP }
	owners := s.pairing.Pair(p, p.Running("pi"), func(cwd string, since time.Time) []*monitor.Digest {
		var digests []*monitor.Digest
		for _, tree := range trees {
			// Folders that the user names hold their journals directly.
			for _, dir := range []string{filepath.Join(tree.Root, bucket(cwd)), tree.Root} {
				digests = append(digests, p.WrittenSince(monitor.Tree{Root: dir, Pattern: tree.Pattern}, Format, since)...)
			}
		}
		return slices.DeleteFunc(digests, isOMP)
	})
	var sessions []monitor.Session
	for path, owner := range owners {
		digest := p.Journal(path, Format)
		session := digest.Live(owner)
		if session.LastTurn == monitor.TurnFailed && p.Within(digest.TurnMoved, strikeOut) {
			session.Reopen()
		}
		sessions = append(sessions, session)
	}
	for _, tree := range trees {
		for _, digest := range slices.DeleteFunc(p.Past(tree, Format), isOMP) {
			sessions = append(sessions, digest.Ended())
		}
	}
	return sessions, nil
}

// strikeOut is how soon after an error Pi records that it will try again.
const strikeOut = 40 * time.Millisecond

// bucket is the folder for a project's journals.
func bucket(cwd string) string {
	return "--" + strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(cwd, "/")) + "--"
}
