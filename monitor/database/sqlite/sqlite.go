// Package sqlite reads harnesses' databases in this process. Importing it makes it the program's engine.
package sqlite

import (
	"context"
	"database/sql"
	"net/url"

	_ "modernc.org/sqlite" // the driver

	"agentik/monitor/database"
)

func init() { database.Register(Engine{}) }

// Engine is SQLite, linked in.
type Engine struct{}

// Open implements database.Engine.
func (Engine) Open(ctx context.Context, path string) (database.Conn, error) {
	// Never immutable=1, which misses the rows that are still in the write-ahead log.
	const options = "mode=ro&_pragma=busy_timeout(300)&_pragma=query_only(1)&_pragma=cache_size(-512)"
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return conn{ctx, db}, nil
}

type conn struct {
	ctx context.Context
	db  *sql.DB
}

func (c conn) Close() { c.db.Close() }

func (c conn) Query(query string, arguments ...any) ([]database.Row, error) {
	result, err := c.db.QueryContext(c.ctx, query, arguments...)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	names, err := result.Columns()
	if err != nil {
		return nil, err
	}
	values, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	var rows []database.Row
	for result.Next() {
		if err := result.Scan(targets...); err != nil {
			return nil, err
		}
		row := make(database.Row, len(names))
		for i, name := range names {
			row[name] = values[i].String
		}
		rows = append(rows, row)
	}
	return rows, result.Err()
}
