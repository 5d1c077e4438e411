package monitor

import (
	"math"
	"time"

	"agentik/monitor/journal"
)

const (
	// catchUpPerScan is how much old history one scan reads, so that it holds up a change for some milliseconds at most.
	catchUpPerScan = 512 << 10
	// previewHead and previewTail are the parts of a large journal that its state is first taken from.
	previewHead = 256 << 10
	previewTail = 512 << 10
	// historic is the age from which a list of every session leaves a journal's tool calls out.
	historic = 24 * time.Hour
)

// reading is one pass through a journal.
type reading struct {
	tail   journal.Tail
	parser Parser
	digest Digest
}

func (r *reading) read(file journal.File, format Format, budget int64) error {
	out := r.digest.Emitter()
	return r.tail.Read(file, format.Framing, budget, func(_ int64, record string) { Feed(r.parser, record, out) })
}

// follower keeps the digest of one journal up to date. A large journal is first previewed from its
// two ends, which gives its state at once; the whole reading, with token totals, takes over when done.
type follower struct {
	whole   *reading
	preview *reading
	seen    File // the file as of the last complete update
}

func (*follower) release(*Probe) {}

// Journal returns the digest of a journal, or nil if there never was one at path. It reads only
// what is new. The digest belongs to the probe and changes with the next scan.
func (p *Probe) Journal(path string, format Format) *Digest {
	file := p.Stat(path)
	f := p.journals.get(path, func() *follower { return new(follower) })
	if file.Exists() && file != f.seen {
		if err := f.update(p, path, format); err != nil && !absent(err) {
			p.Warn(err)
			p.After(retryInterval)
		} else if f.preview == nil {
			f.seen = file
		}
	}
	current := f.whole
	if f.preview != nil {
		current = f.preview
		current.digest.Tokens = Tokens{}
	}
	if current == nil {
		return nil
	}
	if p.Everything() && p.Now.Sub(file.Modified) > historic {
		current.digest.forgetFinishedTools() // they are most of a digest, and there may be thousands of digests
	}
	current.digest.Journal = path
	return &current.digest
}

func (f *follower) update(p *Probe, path string, format Format) error {
	file, err := journal.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if f.whole == nil || !f.whole.tail.Continues(file) || f.preview != nil && !f.preview.tail.Continues(file) {
		f.whole, f.preview = &reading{parser: format.NewParser()}, nil
		if p.Watching() && file.Size > previewHead+previewTail {
			if f.preview, err = preview(file, format); err != nil {
				return err
			}
		}
	}
	if f.preview == nil {
		return f.whole.read(file, format, math.MaxInt64)
	}
	if p.catchUp > 0 {
		before := f.whole.tail.Offset()
		if err := f.whole.read(file, format, p.catchUp); err != nil {
			return err
		}
		p.catchUp -= f.whole.tail.Offset() - before
	}
	if f.whole.tail.Behind(file) == 0 {
		f.preview = nil
		return nil
	}
	p.After(0)
	return f.preview.read(file, format, math.MaxInt64)
}

// preview reads the start of a journal for what the session is, and its end for how it stands.
// It reaches further back until the end shows that.
func preview(file journal.File, format Format) (*reading, error) {
	for window := int64(previewTail); ; window *= 4 {
		r := &reading{parser: format.NewParser()}
		out := &Emitter{Want: KindHeader, Handle: r.digest.Apply}
		headEnd, err := format.Framing.Read(file, 0, previewHead, func(_ int64, record string) bool {
			Feed(r.parser, record, out)
			return true
		})
		if err != nil {
			return nil, err
		}
		start, err := format.Framing.Align(file, max(headEnd, file.Size-window), file.Size)
		if err != nil || start <= headEnd {
			return nil, err // the two ends meet: the whole reading is as quick
		}
		r.tail = journal.TailAt(file, start)
		if err := r.read(file, format, math.MaxInt64); err != nil || r.digest.LastTurn != "" {
			return r, err
		}
	}
}

// Past returns the digests of a tree's journals that are within the scan's scope.
func (p *Probe) Past(tree Tree, format Format) []*Digest {
	var digests []*Digest
	for _, file := range p.Recent(tree) {
		if digest := p.Journal(file.Path, format); digest != nil {
			digests = append(digests, digest)
		}
	}
	return digests
}
