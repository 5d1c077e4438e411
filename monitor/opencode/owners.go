package opencode

import (
	"slices"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
)

// startUp is how soon after its start a process first writes to the log, at the latest.
const startUp = time.Minute

// instance is one OpenCode process.
type instance struct {
	proc.Process
	cwd     string
	resumed string // the session that its command line names
	server  bool   // it has many sessions open, where a terminal shows one
	run     *run
}

func instances(p *monitor.Probe) []*instance {
	all := p.Running("opencode", ".opencode")
	var found []*instance
	for _, process := range all {
		// The npm package's script may stay as the parent of the real program.
		if slices.ContainsFunc(all, func(child proc.Process) bool { return child.Parent == process.PID }) && process.Comm != "opencode" {
			continue
		}
		args := p.Table.Args(process.PID)
		in := &instance{Process: process, cwd: p.Table.Cwd(process.PID)}
		in.server = len(args) > 1 && slices.Contains([]string{"acp", "serve", "web"}, args[1])
		if !slices.Contains(args, "--fork") {
			in.resumed = proc.Flag(args, "-s", "--session")
		}
		found = append(found, in)
	}
	return found
}

// matchRuns gives each process, oldest first, the first run that began after it. One in its own folder is preferred.
func matchRuns(instances []*instance, runs []*run) {
	free := slices.Clone(runs)
	for _, sameFolder := range []bool{true, false} {
		for _, in := range slices.Backward(instances) {
			i := slices.IndexFunc(free, func(r *run) bool {
				return in.AliveAt(r.began) && r.began.Sub(in.Started) < startUp && (!sameFolder || r.directory == in.cwd)
			})
			if in.run == nil && i >= 0 {
				in.run = free[i]
				free = slices.Delete(free, i, i+1)
			}
		}
	}
}

// tie is a session's process.
type tie struct {
	*instance
	owner monitor.Owner
}

// tieOf returns the process that has a session open, unless it has moved on.
func tieOf(session *stored, instances []*instance, log *runLog) (tie, bool) {
	worker := log.lastRunOf(session.ID)
	for _, in := range instances {
		if worker != nil && in.run == worker {
			return tie{in, monitor.Owner{Process: in.Process, Ownership: monitor.Sole, Evidence: "the log names it under this process's run"}}, true
		}
	}
	for _, in := range instances {
		if in.resumed == session.ID && (in.run == nil || len(in.run.sessions) == 0) {
			return tie{in, monitor.Owner{Process: in.Process, Ownership: monitor.Sole, Evidence: "the command line names it"}}, true
		}
	}
	able := slices.DeleteFunc(slices.Clone(instances), func(in *instance) bool {
		isAnotherRun := worker != nil && in.run != nil
		return isAnotherRun || in.cwd != session.Cwd || !in.AliveAt(session.LastActivity) && !in.AliveAt(session.Started)
	})
	if len(able) == 0 {
		return tie{}, false
	}
	return tie{able[0], monitor.InferredOwner(able[0].Process, len(able))}, true
}
