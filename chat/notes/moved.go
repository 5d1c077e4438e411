package notes

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxSearched is how many files and folders are looked through for a note that has gone.
const maxSearched = 200_000

// followMoved looks once for a note that has gone with open tasks. Its old name stays followed too, in case it is only being saved.
func (k *Keeper) followMoved(gone *followed, now time.Time) {
	if !gone.Open {
		return
	}
	if path := whereabouts(gone, k.settings.folder); path != "" {
		k.follow(path, now)
		k.tell(func() {}) // it is read in the next round
	}
}

// adopt copies what another note knows of a session: as a task, if it is both that and a line of the journal.
func (k *Keeper) adopt(target *followed, address string) {
	for _, other := range k.notes {
		known, adopted := other.Entries[address], target.Entries[address]
		if known != nil && other != target && (adopted == nil || adopted.Journal) {
			copied := *known
			copied.Spans, copied.Written = slices.Clone(known.Spans), slices.Clone(known.Written)
			copied.Applied, copied.missed = 0, 0
			target.Entries[address] = &copied
			k.tell(func() {}) // its record is written in the next round
		}
	}
}

// whereabouts finds the new name of a note that has gone. Its links alone would not do: every backup has them too.
func whereabouts(gone *followed, journalFolder string) (found string) {
	left := maxSearched
	visit := func(path string, file fs.DirEntry, err error) error {
		if left--; left < 0 {
			return fs.SkipAll
		}
		switch {
		case err != nil: // a folder that cannot be read
		case strings.HasSuffix(path, "/"): // the root
		case file.IsDir() && (strings.HasPrefix(file.Name(), ".") || file.Name() == "node_modules"):
			return fs.SkipDir // Obsidian's .trash, for one
		case file.Type().IsRegular() && filepath.Ext(path) == filepath.Ext(gone.Path):
			if info, err := file.Info(); err == nil && inodeOf(info) == gone.Inode && holdsTaskOf(path, gone) {
				found = path
				return fs.SkipAll
			}
		}
		return nil
	}
	_ = filepath.WalkDir(searchRoot(gone.Path, journalFolder)+"/", visit) // with the slash, the root may be a link
	return found
}

// searchRoot is the note's vault, else the folder of the settings if it lay there, else its own folder or, if that went too, the one above.
func searchRoot(note, journalFolder string) string {
	own := filepath.Dir(note)
	if vault, found := vaultOf(own); found {
		return vault
	}
	if journalFolder != "" && strings.HasPrefix(note, journalFolder+"/") {
		return journalFolder
	}
	if _, err := os.Stat(own); err != nil {
		return filepath.Dir(own)
	}
	return own
}

// holdsTaskOf tells a note from a new file that was given its inode.
func holdsTaskOf(path string, gone *followed) bool {
	note, err := open(path)
	if err != nil {
		return false
	}
	defer note.file.Close()
	parsed, err := parse(note.text)
	if err != nil {
		return false
	}
	for session, at := range parsed.bindings() {
		known, isLog := gone.Entries[Address(session)], strings.Contains(parsed.lines[at.task].text, journalSign)
		if known != nil && !known.Journal && !isLog {
			return true
		}
	}
	return false
}
