package history

import (
	"cmp"
	"hash/fnv"
	"slices"
	"time"

	"agentik/monitor"
)

// readerVersion is raised when a parser's saved fields change, or when it reads records differently. Journals are then read again.
const readerVersion = "2"

// catalogTables are in both databases. A place is where reading goes on; the title is left empty in the usage store.
const catalogTables = `
	CREATE TABLE conversations (
		number INTEGER PRIMARY KEY, location INTEGER NOT NULL, version INTEGER NOT NULL,
		harness TEXT NOT NULL, id TEXT NOT NULL, parent TEXT NOT NULL, cwd TEXT NOT NULL, title TEXT NOT NULL,
		created INTEGER NOT NULL, modified INTEGER NOT NULL, last_call INTEGER NOT NULL);
	CREATE TABLE places (conversation INTEGER PRIMARY KEY, place BLOB NOT NULL);`

// conversation is what a database knows of one journal, or of one session in a harness's database.
type conversation struct {
	number   int64
	location int64 // a hash of where it lies; the highest number with a location is the one that lies there now
	version  int64 // a hash of the version that has been read to its end

	harness                monitor.Harness
	id, parent, cwd, title string
	created, modified      int64 // of its file, in Unix milliseconds
	lastCall               int64

	stored  *monitor.Stored // nil if it is no longer on disk
	saved   bool            // it has a row
	hidden  bool            // it belongs to an excluded project
	batches []batch         // of the usage store, as far as they have been read or written
	top     *conversation   // the session that it belongs to, or itself
}

func (c *conversation) key() monitor.Key { return monitor.Key{Harness: c.harness, ID: c.id} }

func (c *conversation) parentKey() monitor.Key { return monitor.Key{Harness: c.harness, ID: c.parent} }

func (c *conversation) save(s *store) error {
	c.saved = true
	return s.exec("INSERT OR REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", c.number, c.location, c.version,
		string(c.harness), c.id, c.parent, c.cwd, c.title, c.created, c.modified, c.lastCall)
}

// catalog is every conversation, stored or on disk.
type catalog struct {
	all  []*conversation
	last int64 // the highest number
}

func readCatalog(s *store) (*catalog, error) {
	c := new(catalog)
	var harness string
	row := conversation{saved: true}
	columns := []any{
		&row.number, &row.location, &row.version, &harness, &row.id, &row.parent, &row.cwd, &row.title, &row.created, &row.modified, &row.lastCall,
	}
	return c, s.each("SELECT * FROM conversations ORDER BY number", nil, columns, func() error {
		read := row
		read.harness = monitor.Harness(harness)
		c.all, c.last = append(c.all, &read), row.number
		return nil
	})
}

// numbered returns the conversation with a number, or nil.
func (c *catalog) numbered(number int64) *conversation {
	// Numbers have few gaps, so most are where they would be with none.
	if i := number - 1; i >= 0 && i < int64(len(c.all)) && c.all[i].number == number {
		return c.all[i]
	}
	if i, found := slices.BinarySearchFunc(c.all, number, func(one *conversation, n int64) int { return cmp.Compare(one.number, n) }); found {
		return c.all[i]
	}
	return nil
}

func (c *catalog) add(stored *monitor.Stored, location int64) *conversation {
	c.last++
	added := &conversation{number: c.last, location: location, harness: stored.Harness, stored: stored}
	c.all = append(c.all, added)
	return added
}

// match ties the catalog to what is on disk, and finds what is excluded before any of it is indexed.
func (c *catalog) match(archive *monitor.Archive) {
	at := make(map[int64]*conversation, len(c.all))
	for _, known := range c.all {
		at[known.location] = known
	}
	for _, stored := range archive.Stored {
		location := hash(string(stored.Harness), stored.Path, stored.Known.ID)
		found := at[location]
		if found == nil {
			found = c.add(stored, location)
			at[location] = found
		}
		found.stored = stored
		if found.isBehind() && (found.saved || archive.Excluded.Any()) {
			at[location] = c.identify(found)
		}
	}
	c.link(archive.Excluded)
}

// identify learns whose a conversation is. If its file now holds another session, that one is returned.
func (c *catalog) identify(found *conversation) *conversation {
	header, err := found.stored.Identify()
	if err != nil || header.ID == "" { // reading it reports the fault
		return found
	}
	if found.id != "" && found.id != header.ID {
		replaced := found
		found, replaced.stored = c.add(found.stored, found.location), nil
	}
	found.id, found.parent, found.cwd = header.ID, cmp.Or(header.Parent, found.parent), cmp.Or(header.Cwd, found.cwd)
	return found
}

func (c *conversation) isBehind() bool { return c.stored != nil && c.version != versionOf(c.stored) }

func versionOf(stored *monitor.Stored) int64 { return hash(readerVersion, stored.Version) }

// link finds each conversation's top-level session, and whether it or one above it is excluded.
func (c *catalog) link(excluded monitor.Exclusions) {
	const maxNesting = 16 // bad data could make a loop
	parents := map[monitor.Key]*conversation{}
	for _, one := range c.all {
		if one.parent != "" {
			parents[one.parentKey()] = nil
		}
	}
	for _, one := range c.all {
		if _, isParent := parents[one.key()]; isParent {
			parents[one.key()] = one
		}
	}
	for _, one := range c.all {
		one.top, one.hidden = one, one.hidden || excluded.Covers(one.cwd)
		for depth := 0; one.top.parent != "" && depth < maxNesting; depth++ {
			parent := parents[one.top.parentKey()]
			if parent == nil {
				parent = &conversation{harness: one.harness, id: one.top.parent, cwd: one.top.cwd}
			}
			one.top, one.hidden = parent, one.hidden || excluded.Covers(parent.cwd)
		}
	}
}

// hash is stored, so it must never change.
func hash(parts ...string) int64 {
	sum := fnv.New64a()
	for _, part := range parts {
		sum.Write([]byte(part))
		sum.Write([]byte{0})
	}
	return int64(sum.Sum64())
}

// milliseconds is Unix time, or zero for a time that is not known.
func milliseconds(t time.Time) int64 { return max(t.UnixMilli(), 0) }
