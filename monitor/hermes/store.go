package hermes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/database"
)

const (
	// digestMessages is how many of a session's latest messages its row is made from.
	digestMessages = 40
	// latestMessages is how far back in the whole table recent activity is looked for. The file can be gigabytes.
	latestMessages = 500

	sessionColumns = "id source model model_config parent_session_id started_at ended_at end_reason title cwd git_branch " +
		"input_tokens output_tokens cache_read_tokens cache_write_tokens archived hidden"
)

// codingSources leaves out scheduled jobs and chat platforms.
var codingSources = []string{"cli", "tui", "acp", "desktop", "subagent"}

// stored is what the database says of one session.
type stored struct {
	monitor.Digest
	version    string
	closed     bool // ended_at is set; that it is not proves nothing
	archived   bool
	superseded bool // compression has moved the conversation to another row
	leasePID   int  // who holds its turn
}

// store reads one profile's database when it has news, and of that only the sessions that changed.
type store struct{ database.Sessions[*stored] }

func (s *store) refresh(p *monitor.Probe, path string, want database.Selection) error {
	return s.Refresh(p, path, want, func(db *database.DB) []*stored { return s.read(db, path, want) })
}

func (s *store) read(db *database.DB, path string, want database.Selection) []*stored {
	if !db.Has("sessions", "id") || !db.Has("messages", "id") { // it is being created
		return nil
	}
	known := make(map[string]*stored, len(s.Latest))
	for _, old := range s.Latest {
		known[old.ID] = old
	}
	rows := db.Query(`SELECT `+db.Existing("sessions", sessionColumns)+`,
			(SELECT max(id) FROM messages WHERE session_id = sessions.id) AS newest
		FROM sessions
		WHERE started_at >= ?1 OR ended_at >= ?1
			OR id IN (SELECT value FROM json_each(?2)) OR parent_session_id IN (SELECT value FROM json_each(?2))
			OR id IN (SELECT session_id FROM (SELECT session_id, timestamp FROM messages ORDER BY id DESC LIMIT ?3) WHERE timestamp >= ?1)
		ORDER BY newest DESC`, want.Since.Unix(), database.List(want.Named), latestMessages)
	leases := readLeases(db)
	var sessions []*stored
	for _, row := range rows {
		if !isListed(row) {
			continue
		}
		session, version := known[row["id"]], fmt.Sprint(row)
		if session == nil || session.version != version {
			session = readSession(db, row)
			session.version, session.Journal = version, path
		}
		session.leasePID = leases[session.ID]
		sessions = append(sessions, session)
	}
	return sessions
}

// readLeases returns who holds each conversation's turn, from holders such as "pid=7:turn=…".
func readLeases(db *database.DB) map[string]int {
	leases := map[string]int{}
	if db.Has("session_turn_leases", "holder") {
		for _, row := range db.Query("SELECT conversation_id, holder FROM session_turn_leases") {
			pid, _, _ := strings.Cut(strings.TrimPrefix(row["holder"], "pid="), ":")
			leases[row["conversation_id"]], _ = strconv.Atoi(pid)
		}
	}
	return leases
}

func isListed(row database.Row) bool {
	return row.Count("hidden") == 0 && slices.Contains(codingSources, row["source"])
}

func headerOf(row database.Row) monitor.Header {
	config := gjson.Parse(row["model_config"])
	header := monitor.Header{
		ID: row["id"], Cwd: cmp.Or(row["cwd"], config.Get("cwd").Str), Title: row["title"], Model: row["model"],
		Branch: row["git_branch"], Started: row.Time("started_at"),
	}
	switch parent := row["parent_session_id"]; {
	case row["source"] == "subagent" || config.Get("_delegate_from").Exists():
		header.Parent = parent
	case !config.Get("_reset_from").Exists():
		header.ForkedFrom = parent
	}
	return header
}

func tokensOf(row database.Row) monitor.Tokens {
	return monitor.Tokens{
		Input: row.Count("input_tokens"), Output: row.Count("output_tokens"),
		CacheRead: row.Count("cache_read_tokens"), CacheWrite: row.Count("cache_write_tokens"),
	}
}

func readSession(db *database.DB, row database.Row) *stored {
	session := &stored{closed: row["ended_at"] != "", archived: row.Count("archived") > 0, superseded: row["end_reason"] == "compression"}
	out := session.Emitter()
	out.Header(headerOf(row))

	messages := messagesOf(db, row["id"])
	latest := messages.Select("true ORDER BY rowid DESC LIMIT ?", digestMessages)
	if len(latest) == digestMessages {
		for _, earlier := range []string{"role = 'user'", "tool_name IN ('todo', 'todo_list')"} {
			latest = append(messages.Select(earlier+" AND rowid < ? ORDER BY rowid DESC LIMIT 1", latest[len(latest)-digestMessages].Count("position")), latest...)
		}
	}
	for _, message := range latest {
		emitMessage(message, out)
	}
	if session.closed {
		out.Time = row.Time("ended_at")
		out.Emit(monitor.Event{Kind: monitor.KindExit, Turn: monitor.TurnCancelled})
	}
	session.Tokens = tokensOf(row)
	return session
}
