package history

import (
	"context"
	"errors"
	"fmt"

	"agentik/monitor"
	"agentik/monitor/history/report"
)

// MaxQuery is the longest text, in bytes, that can be searched for.
const MaxQuery = 4096

// Search brings the index up to date, and returns at most limit hits. Letter case and the kind of white space do not matter.
func (h History) Search(ctx context.Context, text string, limit int) (report.Results, error) {
	if len(text) > MaxQuery {
		return report.Results{}, fmt.Errorf("the text to search for is longer than the limit of %d bytes", MaxQuery)
	}
	needle := fold(nil, monitor.OneLine(text, 3*MaxQuery))
	if len(needle) == 0 {
		return report.Results{}, errors.New("there is no text to search for")
	}
	if err := registerHolds(); err != nil {
		return report.Results{}, err
	}
	var f finder
	warnings, err := h.withIndex(ctx, func(s *store, c *catalog, archive *monitor.Archive) error {
		if err := c.update(s, archive, newPassageCollector, h.Progress); err != nil {
			return err
		}
		f = finder{needle: needle, limit: limit, hits: []report.Hit{}}
		return f.find(s, c)
	})
	f.trim()
	return report.Results{
		Version: report.FormatVersion, Warnings: warnings, Hits: f.hits[:min(len(f.hits), limit)], More: len(f.hits) > limit,
	}, err
}
