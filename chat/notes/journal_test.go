package notes

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
)

func TestNothingIsWrittenWithoutAFolder(t *testing.T) {
	d := newFixture(t, "")
	d.become(0, monitor.Running, monitor.TurnOpen)
	if stored, _ := os.ReadDir(d.store.dir); len(stored) > 0 {
		t.Fatal(stored)
	}
}

func TestTheDaysSessionsGoIntoObsidiansDailyNote(t *testing.T) {
	d := newFixture(t, "# {{date:dddd, MMMM Do}}\n")
	vault := filepath.Dir(d.path)
	d.must(os.Mkdir(filepath.Join(vault, ".obsidian"), 0o700))
	const daily = `{"folder":"Log","format":"YYYY/[day] DD-MM","template":"note"}`
	d.must(os.WriteFile(filepath.Join(vault, ".obsidian", "daily-notes.json"), []byte(daily), 0o600))
	chosen := &settings.Settings{Notes: settings.Notes{Folder: settings.Path(vault)}}
	d.Configure(chosen)
	d.path = filepath.Join(vault, "Log", "2027", "day 02-01.md")
	child := monitor.Session{
		ID: "c", Harness: monitor.OMP, Parent: "s1", Title: "Audit #all",
		State: monitor.Running, LastTurn: monitor.TurnOpen, LastActivity: nine,
	}
	yesterday := monitor.Session{
		ID: "old", Harness: monitor.OMP, State: monitor.Waiting, LastTurn: monitor.TurnCompleted, LastActivity: nine.Add(-10 * time.Hour),
	}
	d.become(0, monitor.Running, monitor.TurnOpen, child, yesterday)
	const childLines = "\t- DOING 09:00 🤖 Audit \\#all\n\t\t- 🔗 [Oh My Pi：Audit \\#all](agentik://session/omp/c)\n"
	d.want("# Saturday, January 2nd\n- DOING 09:00 🤖 shop: Fix it\n\t- " + link + "\n" + childLines)

	d.replace(childLines, "")
	d.become(50, monitor.Waiting, monitor.TurnCompleted, child)
	d.restart()
	d.Configure(chosen)
	idle := monitor.Snapshot{Sessions: []monitor.Session{d.session, child}}
	for _, step := range []struct {
		after time.Duration
		want  Keyword
	}{{39 * time.Minute, Doing}, {40 * time.Minute, Paused}} {
		d.must(d.Sync(idle, d.now.Add(step.after)))
		d.want("# Saturday, January 2nd\n- " + string(step.want) + " 09:00 🤖 shop: Fix it\n\t- " + link + "\n\t- ⏱ 09:00–09:50 · 共 50m · OMP\n")
	}
	d.become(24*60, monitor.Running, monitor.TurnOpen)
	if !strings.Contains(d.text(), "PAUSED") {
		t.Fatalf("yesterday's note changed: %s", d.text())
	}
	if d.path = filepath.Join(vault, "Log", "2027", "day 03-01.md"); !strings.Contains(d.text(), "- DOING 09:50 🤖 shop: Fix it") {
		t.Fatal(d.text())
	}
}

func TestBeforeTheCutOffItIsStillYesterday(t *testing.T) {
	d := newFixture(t, "")
	folder := filepath.Dir(d.path)
	d.Configure(&settings.Settings{Notes: settings.Notes{Folder: settings.Path(folder)}, Usage: settings.Usage{DayStarts: 10}})
	d.become(0, monitor.Running, monitor.TurnOpen)
	if d.path = filepath.Join(folder, "2027-01-01.md"); !strings.Contains(d.text(), link) {
		t.Fatal(d.text())
	}
}

func TestDateFormats(t *testing.T) {
	if got := formatDate("YYYY_M_D ddd GGGG-[W]WW gggg-ww [Q]Q DDDD", nine); got != "2027_1_2 Sat 2026-W53 2027-01 Q1 002" {
		t.Fatal(got)
	}
}

func TestTodaysSessionsThatEndedEarlierAreWrittenAtTheStart(t *testing.T) {
	d, now := newFixture(t, ""), time.Now().Round(0)
	folder := filepath.Dir(d.path)
	hoursAgo := settings.Usage{DayStarts: settings.Hour((now.Hour() + 12) % 24)}
	d.Configure(&settings.Settings{Notes: settings.Notes{Folder: settings.Path(folder)}, Usage: hoursAgo, ExcludedProjects: []string{"secret"}})
	ended := func(title, cwd string, ago time.Duration) monitor.Session {
		return monitor.Session{
			ID: title, Harness: monitor.Codex, Title: title, Cwd: cwd, State: monitor.Completed, LastTurn: monitor.TurnCompleted,
			Started: now.Add(-ago), LastActivity: now.Add(-ago),
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	history := func(_ context.Context, harness monitor.Harness, _ time.Time, _ ...string) []monitor.Session {
		if harness != monitor.Codex {
			return nil
		}
		stop() // Run ends after this round
		return []monitor.Session{
			ended("Later", "/shop", time.Hour), ended("Earlier", "/shop", 2*time.Hour),
			ended("Yesterday", "/shop", 24*time.Hour), ended("Hidden", "/secret", time.Hour),
		}
	}
	d.Observe(monitor.Snapshot{})
	d.Run(ctx, history, func(map[monitor.Key]Task, error) {})
	d.path = d.today.note.Path
	text := d.text()
	inOrder := strings.Index(text, "Earlier") < strings.Index(text, "Later")
	if strings.Count(text, "- PAUSED") != 2 || strings.Count(text, "🤖") != 2 || !inOrder {
		t.Fatal(text)
	}
}

func TestAProjectExcludedSinceTheLastSnapshotIsNotWritten(t *testing.T) {
	d := newFixture(t, "")
	folder := filepath.Dir(d.path)
	d.Configure(&settings.Settings{Notes: settings.Notes{Folder: settings.Path(folder)}, ExcludedProjects: []string{"secret"}})
	hidden := monitor.Session{
		ID: "h", Harness: monitor.OMP, Title: "Hidden", Cwd: "/src/secret", State: monitor.Running, LastTurn: monitor.TurnOpen, LastActivity: nine,
	}
	d.become(0, monitor.Running, monitor.TurnOpen, hidden)
	if d.path = filepath.Join(folder, "2027-01-02.md"); !strings.Contains(d.text(), link) || strings.Contains(d.text(), "Hidden") {
		t.Fatal(d.text())
	}
}
