package database

import (
	"agentik/monitor"
)

// batch is how many messages one query returns, and how far back a page first reaches.
const batch = 64

// Messages is one session's rows in a table of messages, as a transcript. A cursor is a rowid.
type Messages struct {
	DB      *DB
	Table   string
	Columns string
	Filter  string // a condition with one parameter, the session's id
	Session string
	// Emit turns a row into events, and reports whether the row is final.
	Emit func(row Row, out *monitor.Emitter) (final bool)
}

// Select returns the rows that also meet a condition, oldest first. Each has its cursor in "position".
func (m Messages) Select(condition string, arguments ...any) []Row {
	return m.DB.Query("SELECT rowid AS position, "+m.Columns+" FROM "+m.Table+" WHERE rowid IN ("+
		m.Positions(condition)+") ORDER BY rowid", append([]any{m.Session}, arguments...)...)
}

// Positions is the query for the rowids of the rows that also meet a condition, which may end in ORDER BY and LIMIT.
func (m Messages) Positions(condition string) string {
	return "SELECT rowid FROM " + m.Table + " WHERE " + m.Filter + " AND " + condition
}

// Read implements monitor.Records.
func (m Messages) Read(from monitor.Cursor, out *monitor.Emitter, next func(monitor.Cursor) bool) (monitor.Cursor, error) {
	unfinished := monitor.EndCursor
	for {
		rows := m.Select("rowid >= ? ORDER BY rowid LIMIT ?", int64(from), batch)
		for _, row := range rows {
			at := monitor.Cursor(row.Count("position"))
			if !next(at) {
				return at, nil
			}
			// Only the newest row can still be written: an earlier one was cut short for good.
			if unfinished, from = monitor.EndCursor, at+1; !m.Emit(row, out) {
				unfinished = at
			}
		}
		if len(rows) < batch {
			return min(from, unfinished), m.DB.fault
		}
	}
}

// ReadAll emits every message. A fault is the database's, which keeps it.
func (m Messages) ReadAll(out *monitor.Emitter, next func(monitor.Cursor) bool) {
	_, _ = m.Read(0, out, next)
}

// Back implements monitor.Records.
func (m Messages) Back(before monitor.Cursor, step int) (monitor.Cursor, bool, error) {
	rows := m.DB.Query("SELECT min(rowid) AS position, count(*) AS count FROM "+m.Table+" WHERE rowid IN ("+
		m.Positions("rowid < ? ORDER BY rowid DESC LIMIT ?")+")", m.Session, int64(before), batch<<step)
	if len(rows) == 0 || rows[0].Count("count") == 0 {
		return min(before, 0), true, m.DB.fault
	}
	return monitor.Cursor(rows[0].Count("position")), rows[0].Count("count") < batch<<step, nil
}
