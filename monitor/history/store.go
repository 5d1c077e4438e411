package history

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// errDamaged means that a database holds what Agentik cannot have written.
var errDamaged = errors.New("its content is damaged")

// errOtherVersion means that another release wrote a database.
var errOtherVersion = errors.New("a later release of Agentik wrote it")

// schema is one version of one of our two databases.
type schema struct {
	version int
	tables  string
	pragmas string
}

// store is an open database that this process alone uses. It is always within a transaction.
type store struct {
	ctx        context.Context
	db         *sql.DB
	tx         *sql.Tx
	statements map[string]*sql.Stmt
}

// lock waits until no other process uses the database at path. Closing the file ends the claim, and so does dying.
func lock(ctx context.Context, path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) || ctx.Err() != nil {
			file.Close()
			return nil, errors.Join(err, ctx.Err())
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// use runs job on the database at path, and commits what it wrote if it succeeds. The caller holds the lock.
func use(ctx context.Context, path string, layout schema, job func(*store) error) error {
	// SQLite would create the file readable by all.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	file.Close()
	options := "_pragma=busy_timeout(5000)&_pragma=cell_size_check(1)" + layout.pragmas
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options, OmitHost: true}).String())
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	s := &store{ctx: ctx, db: db}
	if err := s.begin(); err != nil {
		return err
	}
	if err = s.create(layout); err == nil {
		err = job(s)
	}
	if err != nil {
		_ = s.tx.Rollback() // if this fails, the next opening rolls back
		return err
	}
	return s.tx.Commit()
}

func (s *store) begin() error {
	tx, err := s.db.Begin()
	if err == nil {
		s.tx, s.statements = tx, map[string]*sql.Stmt{}
	}
	return err
}

func (s *store) create(layout schema) error {
	var version, tables int
	err := s.tx.QueryRow("SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&version, &tables)
	switch {
	case err != nil || version == layout.version:
	case version != 0:
		err = errOtherVersion
	case tables > 0:
		err = errDamaged
	default:
		_, err = s.tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", layout.tables, layout.version))
	}
	return err
}

// checkpoint makes the work so far last.
func (s *store) checkpoint() error {
	if err := s.tx.Commit(); err != nil {
		return err
	}
	return s.begin()
}

func (s *store) prepared(query string) (statement *sql.Stmt, err error) {
	if statement = s.statements[query]; statement == nil {
		if statement, err = s.tx.Prepare(query); err == nil {
			s.statements[query] = statement
		}
	}
	return statement, err
}

func (s *store) exec(query string, arguments ...any) error {
	statement, err := s.prepared(query)
	if err == nil {
		_, err = statement.Exec(arguments...)
	}
	return err
}

// errEnough ends a query early.
var errEnough = errors.New("enough rows")

// each scans every row of a query into columns, and then calls visit.
func (s *store) each(query string, arguments, columns []any, visit func() error) error {
	statement, err := s.prepared(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(arguments...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
		if err := visit(); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

func isDamage(err error) bool {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		// Our queries are fixed, so a plain error or a broken constraint means that the tables are not as we left them.
		switch fault.Code() & 0xFF {
		case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_ERROR:
			return true
		}
	}
	return errors.Is(err, errDamaged)
}
