package database

import "context"

// Engine runs queries. There are two: package sqlite in this process, and package relay in a child.
type Engine interface {
	// Open connects to a file, read-only, for as long as ctx lasts.
	Open(ctx context.Context, path string) (Conn, error)
}

// Conn is one open database. Arguments are strings and numbers.
type Conn interface {
	Query(query string, arguments ...any) ([]Row, error)
	Close()
}

var engine Engine

// Register chooses the program's engine, before any database is read.
func Register(chosen Engine) { engine = chosen }
