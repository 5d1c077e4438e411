// Package database reads a harness's SQLite file without ever writing to it, and only while there is news in it.
package database

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentik/monitor"
)

// DB is a read-only connection. It keeps its first fault, after which queries return nothing,
// so that a run of queries needs one check. No transaction outlasts a query: in rollback mode
// a reader holds the harness's writes up.
type DB struct {
	conn    Conn
	columns map[string][]string
	fault   error
}

// Read opens the database at path for the length of one call.
func Read(ctx context.Context, path string, read func(*DB)) error {
	conn, err := engine.Open(ctx, path)
	if err == nil {
		defer conn.Close()
		db := &DB{conn: conn, columns: map[string][]string{}}
		read(db)
		err = db.fault
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", filepath.Base(path), err)
	}
	return nil
}

// List returns ids as a JSON array for json_each, in an order that makes equal sets equal.
func List(ids []string) string {
	list, _ := json.Marshal(append([]string{}, slices.Sorted(slices.Values(ids))...)) // strings always encode
	return string(list)
}

// Row holds a row's values as text, by column. NULL and a missing column are both empty.
type Row map[string]string

// Number returns a column as a number, or zero.
func (r Row) Number(column string) float64 {
	n, _ := strconv.ParseFloat(r[column], 64)
	return n
}

// Count returns a column as a whole number that is not negative.
func (r Row) Count(column string) int64 { return max(int64(r.Number(column)), 0) }

// Time returns a column of Unix seconds or milliseconds.
func (r Row) Time(column string) time.Time { return monitor.UnixTime(r.Number(column)) }

// Query returns all rows of a query.
func (db *DB) Query(query string, arguments ...any) []Row {
	if db.fault != nil {
		return nil
	}
	var rows []Row
	rows, db.fault = db.conn.Query(query, arguments...)
	return rows
}

// Has reports whether a table exists and has a column. Harnesses add columns without raising any version.
func (db *DB) Has(table, column string) bool {
	if _, known := db.columns[table]; !known {
		db.columns[table] = []string{}
		for _, row := range db.Query("SELECT name FROM pragma_table_info(?)", table) {
			db.columns[table] = append(db.columns[table], row["name"])
		}
	}
	return slices.Contains(db.columns[table], column)
}

// Existing returns, for a SELECT, those of the space-separated columns that a table has.
func (db *DB) Existing(table, columns string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(columns), func(column string) bool { return !db.Has(table, column) }), ", ")
}
