package monitor

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"agentik/monitor/journal"
)

// Stored is one conversation on disk: a file of some Format, or a session in a database.
type Stored struct {
	Harness  Harness
	Path     string
	Size     int64
	Modified time.Time
	Version  string // changes whenever the conversation does
	Known    Header // what its place tells; this outranks what its records say
	Format   Format
	// Rows is set in place of Format for a database. It emits the whole session, and calls next as Records.Read does.
	Rows func(ctx context.Context, out *Emitter, next func(at Cursor) bool) error
}

// StoredIn describes the conversation in a file.
func StoredIn(file File, format Format, known Header) *Stored {
	version := make([]byte, 0, 24)
	for _, part := range [...]uint64{file.inode, uint64(file.Size), uint64(file.Modified.UnixNano())} {
		version = binary.LittleEndian.AppendUint64(version, part)
	}
	return &Stored{Path: file.Path, Size: file.Size, Modified: file.Modified, Version: string(version), Known: known, Format: format}
}

// Identify reads as little as it takes to learn a conversation's id, folder, parent and dialect.
func (s *Stored) Identify() (Header, error) {
	var digest Digest
	out := &Emitter{Want: KindHeader, Handle: digest.Apply}
	out.Header(s.Known)
	if s.Rows == nil {
		file, err := journal.Open(s.Path)
		if err != nil {
			return Header{}, err
		}
		defer file.Close()
		parser, records := s.Format.NewParser(), 0
		if _, err := s.Format.Framing.Read(file, 0, file.Size, func(_ int64, record string) bool {
			Feed(parser, record, out)
			records++
			return records < s.Format.Head || s.Format.Head == 0 && digest.Cwd == ""
		}); err != nil {
			return Header{}, err
		}
	}
	return Header{ID: digest.ID, Cwd: digest.Cwd, Parent: cmp.Or(s.Known.Parent, digest.Parent), Dialect: digest.Dialect}, nil
}

// ReadEnd emits the events of about the last length bytes of a file.
func (s *Stored) ReadEnd(length int64, out *Emitter) error {
	file, err := journal.Open(s.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	from, err := s.Format.Framing.Align(file, file.Size-length, file.Size)
	if err == nil {
		_, err = fileRecords{s.Format, file}.Read(Cursor(from), out, func(Cursor) bool { return true })
	}
	return err
}

// Archive is every conversation on disk. It includes those of excluded projects, which only reading can tell.
type Archive struct {
	Stored   []*Stored
	Excluded Exclusions
	Warnings []Warning
}

// Archive lists the conversations of the given harnesses, or of all.
func (m *Monitor) Archive(ctx context.Context, only ...Harness) Archive {
	archive := Archive{Excluded: m.exclusions()}
	lists, faults := make([][]*Stored, len(m.drivers)), make([]error, len(m.drivers))
	var scans sync.WaitGroup
	for i, driver := range m.drivers {
		if len(only) > 0 && !slices.Contains(only, driver.Harness) {
			continue
		}
		scans.Go(func() {
			t := m.newTracker(ctx, driver, All)
			t.probe.begin()
			lists[i], faults[i] = t.source.Archive(t.probe)
			faults[i] = cmp.Or(faults[i], t.probe.failure)
		})
	}
	scans.Wait()
	for i, driver := range m.drivers {
		for _, stored := range lists[i] {
			stored.Harness = driver.Harness
		}
		archive.Warn(driver.Harness, faults[i])
	}
	archive.Stored = slices.Concat(lists...)
	return archive
}

// Warn notes that something of a harness's could not be read. A file that has gone meanwhile is no fault.
func (a *Archive) Warn(harness Harness, err error) {
	if err != nil && !absent(err) {
		a.Warnings = append(a.Warnings, Warning{Source: string(harness), Message: OneLine(withoutFolder(err).Error(), maxLine)})
	}
}
