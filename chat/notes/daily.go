package notes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// daily is how Obsidian names and starts a day's note.
type daily struct{ vault, folder, format, template string }

// vaultOf finds the Obsidian vault at or above a folder.
func vaultOf(folder string) (vault string, found bool) {
	for vault = folder; vault != filepath.Dir(vault); vault = filepath.Dir(vault) {
		if _, err := os.Stat(filepath.Join(vault, ".obsidian")); err == nil {
			return vault, true
		}
	}
	return "", false
}

// readDaily reads the settings of the folder's vault. Outside one, notes are named by their date.
func readDaily(folder string) daily {
	found := daily{vault: folder, folder: folder, format: "YYYY-MM-DD"}
	vault, inVault := vaultOf(folder)
	if !inVault {
		return found
	}
	core, _ := os.ReadFile(filepath.Join(vault, ".obsidian", "daily-notes.json"))
	periodic, _ := os.ReadFile(filepath.Join(vault, ".obsidian", "plugins", "periodic-notes", "data.json"))
	chosen := gjson.ParseBytes(bytes.TrimPrefix(core, []byte(byteOrderMark)))
	if plugin := gjson.GetBytes(periodic, "daily"); len(chosen.Map()) == 0 && plugin.Get("enabled").Bool() {
		chosen = plugin
	}
	found.vault, found.template = vault, chosen.Get("template").Str
	found.format = cmp.Or(chosen.Get("format").Str, found.format)
	if vault == folder {
		found.folder = filepath.Join(vault, chosen.Get("folder").Str)
	}
	return found
}

// ensure returns the path of a day's note, which it creates from the template if it is not there.
func (d daily) ensure(day, now time.Time) (string, error) {
	path := filepath.Join(d.folder, formatDate(d.format, day)+".md")
	if inside, err := filepath.Rel(d.vault, path); err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("the daily note %s would lie outside %s", path, d.vault)
	}
	if _, err := os.Stat(d.vault); err != nil { // perhaps not mounted, and so not to be made
		return "", fmt.Errorf("notes.folder: %w", err)
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	text, err := d.start(day, now, strings.TrimSuffix(filepath.Base(path), ".md"))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	return path, errors.Join(err, file.Close())
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\{\{\s*(date|time|title)\s*(?::([^}]+))?\}\}`)
})

func (d daily) start(day, now time.Time, title string) (string, error) {
	if d.template == "" {
		return "", nil
	}
	text, err := os.ReadFile(filepath.Join(d.vault, strings.TrimSuffix(d.template, ".md")+".md"))
	if err != nil {
		return "", fmt.Errorf("the daily note's template: %w", err)
	}
	day = time.Date(day.Year(), day.Month(), day.Day(), now.Hour(), now.Minute(), now.Second(), 0, now.Location())
	return placeholder().ReplaceAllStringFunc(string(text), func(found string) string {
		parts := placeholder().FindStringSubmatch(found)
		usual := map[string]string{"date": d.format, "time": "HH:mm", "title": "[" + title + "]"}[strings.ToLower(parts[1])]
		return formatDate(cmp.Or(strings.TrimSpace(parts[2]), usual), day)
	}), nil
}
