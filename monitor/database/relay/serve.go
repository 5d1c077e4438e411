package relay

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"agentik/monitor/database"
)

// Serve answers an Engine's requests with another engine, until its input ends.
func Serve(ctx context.Context, engine database.Engine, input io.Reader, output io.Writer) error {
	requests, replies := json.NewDecoder(input), json.NewEncoder(output)
	requests.UseNumber() // a rowid does not fit a float
	s := server{engine: engine}
	defer s.close()
	for {
		var asked request
		if err := requests.Decode(&asked); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		rows, err := s.answer(ctx, asked)
		answer := reply{Rows: rows}
		if err != nil {
			answer.Failure = err.Error()
		}
		if err := replies.Encode(answer); err != nil {
			return err
		}
	}
}

type server struct {
	engine database.Engine
	open   database.Conn
}

func (s *server) answer(ctx context.Context, asked request) (rows []database.Row, err error) {
	switch {
	case asked.Close:
		s.close()
	case asked.Open != "":
		s.close()
		s.open, err = s.engine.Open(ctx, asked.Open)
	case s.open == nil:
		err = errors.New("no database is open")
	default:
		rows, err = s.open.Query(asked.Query, withNumbers(asked.Arguments)...)
	}
	return rows, err
}

func (s *server) close() {
	if s.open != nil {
		s.open.Close()
		s.open = nil
	}
}

// withNumbers gives numbers their type back. SQLite would compare a json.Number as text.
func withNumbers(arguments []any) []any {
	for i, argument := range arguments {
		number, isNumber := argument.(json.Number)
		if !isNumber {
			continue
		}
		if whole, err := number.Int64(); err == nil {
			arguments[i] = whole
		} else {
			arguments[i], _ = number.Float64() // it was encoded from one
		}
	}
	return arguments
}
