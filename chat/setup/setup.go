// Package setup registers Agentik with agents, and takes it out again. It is the only code that edits
// an agent's settings. It changes no byte that it need not, and leaves alone a file that it cannot be sure of.
package setup

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"agentik/monitor"
)

// Options says what to change.
type Options struct {
	Targets        []monitor.Harness // none means those that are installed
	PermissionHook bool
	StatusLine     bool
	Remove, DryRun bool

	Program  string // how agents start Agentik
	Where    monitor.Options
	OnPath   func(program string) bool
	StateDir string
}

// Run shows each change and makes it. A file that cannot be changed does not stop the others.
func Run(options Options, out io.Writer) error {
	targets, err := options.chosen()
	if err != nil {
		return err
	}
	receipts, err := loadReceipts(options.StateDir)
	if err != nil {
		return err
	}
	var failures []error
	for _, harness := range targets {
		_, edits := options.target(harness)
		for _, next := range edits {
			if err := options.carryOut(next, receipts, harness.Name(), out); err != nil {
				failures = append(failures, fmt.Errorf("%s was left alone: %w", next.path, err))
			}
		}
	}
	return errors.Join(failures...)
}

func (o Options) chosen() ([]monitor.Harness, error) {
	for _, harness := range o.Targets {
		if !slices.Contains(Targets, harness) {
			return nil, fmt.Errorf("there is no target %q; the targets are %v", harness, Targets)
		}
	}
	targets := o.Targets
	if len(targets) == 0 {
		targets = slices.DeleteFunc(slices.Clone(Targets), func(harness monitor.Harness) bool { return !o.installed(harness) })
	}
	switch {
	case len(targets) == 0 && !o.Remove:
		return nil, fmt.Errorf("none of %v is installed; --target names one all the same", Targets)
	case (o.PermissionHook || o.StatusLine) && !o.Remove && !slices.Contains(targets, monitor.Claude):
		return nil, errors.New("the hook and the status line are for Claude Code: add --target claude")
	}
	return targets, nil
}

func (o Options) installed(harness monitor.Harness) bool {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	folder, edits := o.target(harness)
	return exists(folder) || exists(edits[0].path) || o.OnPath(string(harness))
}

func (o Options) carryOut(change edit, receipts *receipts, agent string, out io.Writer) error {
	file, err := open(change.path)
	if err != nil {
		return err
	}
	kept := receipts.of(change.path)
	body, marked := strings.CutPrefix(file.text, byteOrderMark)
	if strings.TrimSpace(body) == "" && change.blank != "" || !file.exists {
		kept.Blank, kept.Missing, body = new(file.text), !file.exists, change.blank
	}
	edited, err := change.apply(body, kept.Was)
	if err != nil {
		return err
	}
	if edited == body {
		fmt.Fprintf(out, "%s: nothing to change in %s\n", agent, change.path)
		return nil
	}
	emptied := o.Remove && edited == change.blank && kept.Blank != nil
	if emptied {
		edited = *kept.Blank
	} else if marked {
		edited = byteOrderMark + edited
	}
	if err := file.writable(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s: %s\n", agent, change.path)
	show(out, file.text, edited)
	switch {
	case o.DryRun:
		fmt.Fprintln(out, "Not written: this is a dry run.")
		return nil
	case !o.Remove:
		if err = receipts.save(change.path, &kept); err == nil {
			err = file.replace(edited)
		}
	case emptied && kept.Missing && !file.linked:
		err = os.Remove(change.path)
	default:
		err = file.replace(edited)
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "Written. It takes effect when the agent next starts.")
	if o.Remove {
		_ = receipts.save(change.path, nil) // a stale receipt only says how empty lists were spaced
	}
	return nil
}
