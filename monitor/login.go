package monitor

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
)

// Variables are values of environment variables, by name.
type Variables map[string]string

// Login knows the folder variables that the user's login shell sets, which an autostarted program lacks.
type Login interface {
	// Recall returns the latest answer, perhaps of another process, and starts nothing.
	Recall() Variables
	// Ask runs the shell. It may take seconds.
	Ask() Variables
}

// FolderVariables lists the variables that say where a driver's harness keeps its files.
func (d Driver) FolderVariables() []string {
	var names []string
	note := func(name string) string {
		names = append(names, name)
		return ""
	}
	d.New(Env{Getenv: note}).Folders()
	return names
}

// newSource looks where our own environment says and where the login shell's does: agents are started from both.
func (m *Monitor) newSource(driver Driver) Source {
	env := Env{m.options.Harnesses[driver.Harness], m.options.Home, m.options.Getenv}
	env.Home = expand(env.Home, env.UserHome)
	own, login := driver.New(env), m.loginVariables()
	if len(login) == 0 {
		return own
	}
	env.Getenv = func(name string) string { return cmp.Or(m.options.Getenv(name), login[name]) }
	inShell := driver.New(env)
	covered := inShell.Folders()
	if slices.ContainsFunc(own.Folders(), func(folder string) bool { return !slices.Contains(covered, folder) }) {
		return sources{inShell, own}
	}
	return inShell
}

func (m *Monitor) loginVariables() Variables {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.login == nil && m.options.Login != nil {
		m.login = new(m.options.Login.Recall())
	}
	return *cmp.Or(m.login, new(Variables))
}

// followLogin asks the shell, and gives a new source to each tracker whose folders that changes.
func (m *Monitor) followLogin(trackers []*tracker) {
	before := make([][]string, len(m.drivers))
	for i, driver := range m.drivers {
		before[i] = m.newSource(driver).Folders()
	}
	answer := m.options.Login.Ask()
	m.mu.Lock()
	m.login = &answer
	m.mu.Unlock()
	for i, driver := range m.drivers {
		if source := m.newSource(driver); !slices.Equal(source.Folders(), before[i]) {
			trackers[i].replaceSource(source)
		}
	}
}

// sources is one harness in several places.
type sources []Source

func (all sources) Folders() (folders []string) {
	for _, source := range all {
		for _, folder := range source.Folders() {
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Scan may return a session twice where folders overlap, which the tracker merges.
func (all sources) Scan(p *Probe) (sessions []Session, fault error) {
	for _, source := range all {
		found, err := source.Scan(p)
		sessions, fault = append(sessions, found...), cmp.Or(fault, err)
	}
	return sessions, fault
}

// Transcript can leave it to any of them, since a session names its journal.
func (all sources) Transcript(ctx context.Context, s Session, request PageRequest) (Page, error) {
	return all[0].Transcript(ctx, s, request)
}

func (all sources) Archive(p *Probe) (stored []*Stored, fault error) {
	for _, source := range all {
		found, err := source.Archive(p)
		stored, fault = append(stored, found...), cmp.Or(fault, err)
	}
	return stored, fault
}

func (all sources) Close() (fault error) {
	for _, source := range all {
		fault = errors.Join(fault, closeSource(source))
	}
	return fault
}

func closeSource(source Source) error {
	if closer, holds := source.(io.Closer); holds {
		return closer.Close()
	}
	return nil
}
