package monitor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"agentik/monitor/journal"
)

// firstWindow is how far back a page first reaches in a file.
const firstWindow = 64 << 10

// Transcript reads a page of a session that is kept in one file of this format.
func (f Format) Transcript(ctx context.Context, s Session, request PageRequest) (Page, error) {
	file, err := journal.Open(s.Journal)
	if errors.Is(err, fs.ErrNotExist) && s.State.Live() {
		return Page{}, nil // harnesses write nothing before the first prompt
	}
	if err != nil {
		return Page{}, fmt.Errorf("read the transcript: %w", err)
	}
	defer file.Close()
	page, err := ReadPage(ctx, fileRecords{f, file}, s, request)
	page.Revision = file.Inode
	if request.Direction != Latest {
		// A cursor that is no longer between two records belongs to a journal that was rewritten in place.
		if at, _ := f.Framing.Align(file, int64(request.Cursor), file.Size); at != int64(request.Cursor) {
			return Page{Revision: ^file.Inode}, err
		}
	}
	return page, err
}

type fileRecords struct {
	format Format
	file   journal.File
}

func (r fileRecords) Read(from Cursor, out *Emitter, next func(Cursor) bool) (Cursor, error) {
	parser := r.format.NewParser()
	if from > 0 {
		if _, err := r.format.readHead(r.file, parser, &Emitter{}); err != nil {
			return from, err
		}
	}
	stopped := EndCursor
	end, err := r.format.Framing.Read(r.file, int64(from), r.file.Size, func(at int64, record string) bool {
		if stopped != EndCursor || !next(Cursor(at)) {
			stopped = Cursor(at)
			return false
		}
		Feed(parser, record, out)
		return true
	})
	return min(Cursor(end), stopped), err
}

func (r fileRecords) Back(before Cursor, step int) (Cursor, bool, error) {
	end := min(int64(before), r.file.Size)
	at, err := r.format.Framing.Align(r.file, max(end-firstWindow<<step, 0), r.file.Size)
	return Cursor(at), at == 0, err
}
