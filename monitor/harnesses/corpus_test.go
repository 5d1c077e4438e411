package harnesses_test

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentik/internal/proc"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/monitor/monitortest"
)

// corpusVariable names a folder of captures of real agents: <harness>/<case>/{home,expect.json,procs.json}.
const corpusVariable = "AGENTIK_CORPUS"

// unknowable lists the truths that are in neither the files, the processes nor the window title.
var unknowable = map[string][]string{
	"omp/acp-permission-pending": {"state"},
	"gemini/acp-failed":          {"state"},
}

func TestCorpus(t *testing.T) {
	corpus := os.Getenv(corpusVariable)
	cases, _ := filepath.Glob(filepath.Join(corpus, "*", "*", "expect.json"))
	if corpus == "" || len(cases) == 0 {
		t.Skipf("%s does not name a folder of captures", corpusVariable)
	}
	for _, expect := range cases {
		dir := filepath.Dir(expect)
		name := filepath.Base(filepath.Dir(dir)) + "/" + filepath.Base(dir)
		t.Run(name, func(t *testing.T) { checkCapture(t, dir, unknowable[name]) })
	}
}

func checkCapture(t *testing.T, dir string, unknown []string) {
	expect := readJSON(t, filepath.Join(dir, "expect.json"))
	watcher := replay(t, dir)
	checkHistory(t, historyOf(t, watcher))
	snapshot := watcher.Scan(t.Context(), monitor.All)
	if want := len(expect.Get("sessions").Array()); len(snapshot.Sessions) != want || len(snapshot.Warnings) > 0 {
		t.Errorf("%d sessions and warnings %v, want %d and none", len(snapshot.Sessions), snapshot.Warnings, want)
	}
	for _, want := range expect.Get("sessions").Array() {
		got, err := snapshot.Find(want.Get("id").Str)
		if err != nil {
			t.Fatal(err)
		}
		fields := map[string]string{
			"state": string(got.State), "last_turn": string(got.LastTurn), "cwd": got.Cwd, "title": got.Title,
			"model": got.Model, "task": got.Task, "parent": cmp.Or(got.Parent, got.ForkedFrom),
		}
		for field, value := range fields {
			truth := want.Get(field)
			switch {
			case !truth.Exists() || value == truth.Str || slices.Contains(unknown, field):
			case field == "title" && truth.Str == "" && got.Parent != "": // a subagent is titled by its name
			case field == "model" && value == "" && got.Prompt == "": // nothing records it before the first reply
			default:
				t.Errorf("%s: %s is %q, want %q (%s)", got.ID, field, value, truth.Str, got.Evidence)
			}
		}
		if truth := tokensOf(want.Get("tokens")).Minus(tokensOf(want.Get("tokens_not_on_disk"))); got.Tokens != truth {
			t.Errorf("%s: tokens are %v, want %v", got.ID, got.Tokens, truth)
		}
		if err := watcher.CheckUnowned(t.Context(), got.Key()); got.State.Live() && err == nil {
			t.Errorf("%s is live and may be resumed", got.ID)
		}
		page, err := watcher.Transcript(t.Context(), got.Key(), monitor.PageRequest{})
		if err != nil || got.Prompt != "" && !slices.ContainsFunc(page.Messages, func(m monitor.Message) bool { return m.Role == monitor.RoleUser }) {
			t.Errorf("%s: transcript without a prompt: %v, %v", got.ID, page.Messages, err)
		}
	}
}

func tokensOf(tokens gjson.Result) monitor.Tokens {
	count := func(name string) int64 { return tokens.Get(name).Int() }
	return monitor.Tokens{Input: count("input"), Output: count("output"), CacheRead: count("cache_read"), CacheWrite: count("cache_write")}
}

func readJSON(t *testing.T, path string) gjson.Result {
	content, err := os.ReadFile(path)
	must(t, err)
	return gjson.ParseBytes(content)
}

// capture is one captured moment, moved from /home/dev to a scratch home.
type capture struct {
	home  string
	facts gjson.Result
	now   time.Time
	times map[string][2]time.Time // the first and last time that each file mentions
}

func (c *capture) moved(text string) string {
	return strings.ReplaceAll(text, "/home/dev/.", c.home+"/.")
}

func replay(t *testing.T, dir string) *monitor.Monitor {
	c := &capture{home: t.TempDir(), facts: readJSON(t, filepath.Join(dir, "procs.json")), times: map[string][2]time.Time{}}
	if err := os.CopyFS(c.home, os.DirFS(filepath.Join(dir, "home"))); !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	must(t, filepath.WalkDir(c.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			c.restore(t, path)
		}
		return err
	}))
	// The rigs look some seconds after each step, where they record no time.
	c.now = cmp.Or(monitor.Timestamp(c.facts.Get("captured_at_ms")), monitor.Timestamp(c.facts.Get("captured_at")), c.now.Add(3*time.Second))

	table, processes := new(monitortest.Table), c.facts.Get("processes")
	if c.facts.IsArray() {
		processes = c.facts
	}
	for _, facts := range processes.Array() {
		table.Start(c.process(facts))
	}
	if statuses := c.facts.Get("daemon_status"); statuses.Exists() {
		daemon := monitortest.ServeCodexDaemon(t, filepath.Join(c.home, ".codex"))
		for id, status := range statuses.ForEach {
			daemon.Set(id.Str, status.Raw, c.facts.Get("daemon_tui_origin."+id.Str).Str)
		}
	}
	watcher := harnesses.Monitor(monitor.Options{Home: c.home, Processes: table, Now: func() time.Time { return c.now }})
	for _, line := range c.facts.Get("terminal_titles").Array() {
		terminal, title, _ := strings.Cut(line.Str, " ")
		for _, p := range table.All() {
			if terminal == strconv.Itoa(p.PID) || terminal == table.Stdin(p.PID) {
				watcher.SetWindowTitle(p.PID, title)
			}
		}
	}
	return watcher
}

var isoTime = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z`)

// restore gives a copied file the paths of its new home and the time of its last write.
func (c *capture) restore(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	must(t, err)
	if strings.Contains(path, "terminal-sessions") {
		must(t, os.WriteFile(path, []byte(c.moved(string(content))), 0o600))
	}
	var written time.Time
	if stamps := isoTime.FindAllString(string(content), -1); len(stamps) > 0 && !strings.Contains(path, ".db") {
		first, _ := time.Parse(time.RFC3339Nano, slices.Min(stamps))
		written, _ = time.Parse(time.RFC3339Nano, slices.Max(stamps))
		c.times[path] = [2]time.Time{first, written}
	}
	for name, file := range c.facts.Get("files").ForEach {
		if c.moved(name.Str) == path {
			written = monitor.Timestamp(file.Get("mtime"))
		}
	}
	if written.After(c.now) {
		c.now = written
	}
	must(t, os.Chtimes(path, written, written))
}

func (c *capture) process(facts gjson.Result) monitortest.Process {
	p := monitortest.Process{Cwd: facts.Get("cwd").Str, Stdin: cmp.Or(facts.Get("fds.0").Str, facts.Get("fds.0.target").Str),
		Process: proc.Process{
			PID: int(facts.Get("pid").Int()), Parent: int(facts.Get("ppid").Int()), Comm: facts.Get("comm").Str,
			Ticks: cmp.Or(facts.Get("starttime").Uint(), facts.Get("pid").Uint()),
		}}
	for _, arg := range facts.Get("cmdline").Array() {
		p.Args = append(p.Args, arg.Str)
	}
	for _, fd := range facts.Get("fds").ForEach {
		p.Open = append(p.Open, c.moved(cmp.Or(fd.Str, fd.Get("target").Str)))
	}
	for address, pid := range c.facts.Get("listening").ForEach {
		if port, _ := strconv.Atoi((&url.URL{Host: address.Str}).Port()); int(pid.Int()) == p.PID {
			p.Ports = append(p.Ports, port)
		}
	}
	p.Started = c.startOf(facts, p)
	return p
}

// startOf works out a start time, which most rigs did not record, from what the process wrote on starting.
func (c *capture) startOf(facts gjson.Result, p monitortest.Process) time.Time {
	if recorded := facts.Get("start_time"); recorded.Exists() {
		return monitor.Timestamp(recorded)
	}
	if facts.Get("starttime").Exists() {
		return c.boot().Add(time.Duration(p.Ticks) * tick)
	}
	const beforeFirstWrite = 500 * time.Millisecond
	switch p.Comm {
	case "omp":
		for name, file := range c.facts.Get("files").ForEach {
			if strings.Contains(name.Str, "/clients/"+strconv.Itoa(p.PID)+"-") {
				return monitor.Timestamp(file.Get("mtime")).Add(-beforeFirstWrite)
			}
		}
	case "opencode":
		log, _ := os.ReadFile(filepath.Join(c.home, ".local/share/opencode/log/opencode.log"))
		lines := strings.Split(strings.TrimSpace(string(log)), "\n")
		run := strings.Fields(lines[len(lines)-1])[2]
		first, _ := time.Parse(time.RFC3339Nano, isoTime.FindString(lines[slices.IndexFunc(lines, func(l string) bool { return strings.Contains(l, run) })]))
		return first.Add(-beforeFirstWrite)
	case "pi", "MainThread":
		return c.startOfNth(p).Add(-beforeFirstWrite)
	}
	return c.now // a tool's process
}

// startOfNth takes the nth process of a kind to have begun the nth journal.
func (c *capture) startOfNth(p monitortest.Process) time.Time {
	var begun []time.Time
	for path, times := range c.times {
		if content, _ := os.ReadFile(path); filepath.Ext(path) == ".jsonl" {
			header, _, _ := strings.Cut(string(content), "\n")
			begun = append(begun, cmp.Or(monitor.Timestamp(gjson.Get(header, "timestamp")), times[0]))
		}
	}
	slices.SortFunc(begun, time.Time.Compare)
	n := len(c.facts.Get(`processes.#(comm=="pi")#|#(pid<` + strconv.Itoa(p.PID) + `)#`).Array())
	if n >= len(begun) {
		return c.now
	}
	return begun[n]
}

// boot works out when the machine was booted, from a file that has a start both in ticks and as a time.
func (c *capture) boot() time.Time {
	pidFiles, _ := filepath.Glob(filepath.Join(c.home, ".claude/sessions/*.json"))
	for _, path := range append(pidFiles, filepath.Join(c.home, ".codex/app-server-daemon/daemon.pid")) {
		content, _ := os.ReadFile(path)
		file := gjson.ParseBytes(content)
		started, _ := time.Parse(time.ANSIC, file.Get("processStartTime").Str)
		if ticks := file.Get("procStart").Int() + file.Get("processIdentity.startTicks").Int(); ticks > 0 {
			return cmp.Or(monitor.Timestamp(file.Get("startedAt")), started).Add(-time.Duration(ticks) * tick)
		}
	}
	return time.Unix(0, 0)
}

const tick = 10 * time.Millisecond

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
