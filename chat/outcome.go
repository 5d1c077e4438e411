package chat

import (
	"errors"

	"agentik/internal/plain"
)

// Outcome is nil unless the last turn failed or was cancelled.
func (c Chat) Outcome() error {
	switch c.Status {
	case Failed:
		return errors.New(plain.Text(c.Failure))
	case Cancelled:
		return errors.New("the turn was cancelled")
	default:
		return nil
	}
}
