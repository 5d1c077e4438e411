package opencode

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/database"
)

// digestMessages is how many of a session's latest messages its row is made from.
const digestMessages = 24

// stored is what the database says of one session.
type stored struct {
	monitor.Digest
	version  string
	archived bool
}

// store reads the database when it has news, and of that only the sessions that changed.
// It selects from session, message, part and todo, and never from the tables of accounts.
type store struct{ database.Sessions[*stored] }

func (s *store) refresh(p *monitor.Probe, path string, want database.Selection) error {
	return s.Refresh(p, path, want, func(db *database.DB) []*stored { return s.read(db, path, want) })
}

func (s *store) read(db *database.DB, path string, want database.Selection) []*stored {
	known := make(map[string]*stored, len(s.Latest))
	for _, old := range s.Latest {
		known[old.ID] = old
	}
	rows := listSessions(db, want)
	sessions := make([]*stored, len(rows))
	for i, row := range rows {
		if sessions[i] = known[row["id"]]; sessions[i] == nil || sessions[i].version != row["version"] {
			sessions[i] = readSession(db, row)
			sessions[i].Journal = path
		}
		sessions[i].archived = row.Count("time_archived") > 0
	}
	return sessions
}

func listSessions(db *database.DB, want database.Selection) []database.Row {
	if !db.Has("session", "id") { // it is being created
		return nil
	}
	// time_updated stands still while a step runs, so the newest message and its parts count too.
	return db.Query(`
		WITH listed AS (
			SELECT `+db.Existing("session", "id parent_id directory title model time_created time_updated time_archived")+`,
				(SELECT id FROM message WHERE rowid = (SELECT max(+rowid) FROM message WHERE session_id = session.id)) AS newest
			FROM session WHERE time_updated >= ? OR id IN (SELECT value FROM json_each(?)))
		SELECT *, concat_ws(' ', title, time_updated, newest,
			(SELECT time_updated || length(data) FROM message WHERE id = newest),
			(SELECT sum(time_updated) || sum(length(data)) FROM part WHERE message_id = newest)) AS version
		FROM listed ORDER BY time_updated DESC`, want.Since.UnixMilli(), database.List(want.Named))
}

func headerOf(row database.Row) monitor.Header {
	return monitor.Header{
		ID: row["id"], Cwd: row["directory"], Parent: row["parent_id"], Title: row["title"],
		Model: gjson.Get(row["model"], "id").Str, Started: row.Time("time_created"),
	}
}

func readSession(db *database.DB, row database.Row) *stored {
	session := &stored{version: row["version"]}
	out, id, created := session.Emitter(), row["id"], row.Time("time_created")
	out.Header(headerOf(row))
	messages := messagesOf(db, id, created)
	const newestFirst = " ORDER BY rowid DESC LIMIT ?" // by the order of writing, which no clock upsets
	latest := messages.Select("true"+newestFirst, digestMessages)
	if len(latest) == digestMessages {
		isPrompt := `rowid < ? AND iif(json_valid(data), data ->> 'role', '') = 'user'`
		latest = append(messages.Select(isPrompt+newestFirst, latest[0].Count("position"), 1), latest...)
	}
	for _, message := range latest {
		messages.Emit(message, out)
	}
	session.LastActivity = cmp.Or(session.LastActivity, created)
	if len(latest) >= digestMessages {
		session.Tokens = totalTokens(db, id, created)
	}
	if db.Has("todo", "content") {
		var todos []monitor.Todo
		for _, todo := range db.Query("SELECT content, status FROM todo WHERE session_id = ? ORDER BY position", id) {
			todos = append(todos, monitor.Todo{Text: todo["content"], Status: monitor.TodoStatus(todo["status"])})
		}
		session.SetTodos(todos)
	}
	return session
}

// totalTokens leaves out a fork's copied messages, which the session's own totals include.
func totalTokens(db *database.DB, id string, created time.Time) monitor.Tokens {
	var total monitor.Tokens
	for _, row := range db.Query(`SELECT iif(json_valid(data), data -> 'tokens', '') AS tokens FROM message
		WHERE session_id = ? AND rowid >= ?`, id, firstOwnMessage(db, id, created)) {
		total = total.Plus(readTokens(gjson.Parse(row["tokens"])))
	}
	return total
}
