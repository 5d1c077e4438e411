package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// jsonFile edits JSON by splicing its text, so that what it adds it can take out again byte for byte.
type jsonFile struct {
	text string
	// was holds, by path, what an edit wrote over: an empty object or list, or a string.
	was map[string]string
}

func parseJSON(text string, was map[string]string) (*jsonFile, error) {
	var root map[string]json.RawMessage
	err := json.Unmarshal([]byte(text), &root)
	if syntax, found := errors.AsType[*json.SyntaxError](err); found {
		return nil, fmt.Errorf("it is not plain JSON at line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	if root == nil {
		return nil, errors.New("it is not a JSON object")
	}
	return &jsonFile{text, was}, nil
}

// member is one entry of an object or a list. A list's entries are named by their positions.
type member struct {
	name  string
	start int // of its key, if it has one
	value gjson.Result
}

func (m member) end() int { return m.value.Index + len(m.value.Raw) }

func members(container gjson.Result) (all []member) {
	if !container.IsObject() && !container.IsArray() {
		return nil
	}
	for key, value := range container.ForEach {
		if container.IsArray() {
			all = append(all, member{strconv.Itoa(len(all)), value.Index, value})
		} else {
			all = append(all, member{key.Str, key.Index, value})
		}
	}
	return all
}

// lastNamed is the member that counts where a key repeats, or -1.
func lastNamed(all []member, name string) int {
	for i, candidate := range slices.Backward(all) {
		if candidate.name == name {
			return i
		}
	}
	return -1
}

func (f *jsonFile) get(path ...string) gjson.Result {
	value := gjson.Parse(strings.TrimRight(f.text, " \t\r\n"))
	for _, name := range path {
		all := members(value)
		i := lastNamed(all, name)
		if i < 0 {
			return gjson.Result{}
		}
		value = all[i].value
	}
	return value
}

func (f *jsonFile) splice(start, end int, with string) { f.text = f.text[:start] + with + f.text[end:] }

func (f *jsonFile) replace(old gjson.Result, raw string) {
	f.splice(old.Index, old.Index+len(old.Raw), raw)
}

func quote(text string) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(encoded.String())
}

// add puts a value in the object at path, or with no name in the list there. It makes what is missing on the way.
func (f *jsonFile) add(path []string, name, value string) error {
	container, opening, closing, key := f.get(path...), "[", "]", ""
	if name != "" {
		opening, closing, key = "{", "}", quote(name)+": "
	}
	if !container.Exists() {
		return f.add(path[:len(path)-1], path[len(path)-1], opening+key+value+closing)
	}
	if !strings.HasPrefix(container.Raw, opening) {
		return fmt.Errorf("%s is not of the form %s…%s", strings.Join(path, "."), opening, closing)
	}
	newline, unit := newlineOf(f.text), f.indentUnit()
	laidOut := func(lead string) string {
		var text bytes.Buffer
		if line := strings.LastIndexByte(lead, '\n'); line >= 0 {
			_ = json.Indent(&text, []byte(value), lead[line+1:], unit) // the value is our own
		} else {
			_ = json.Compact(&text, []byte(value))
		}
		return lead + key + strings.ReplaceAll(text.String(), "\n", newline)
	}
	if all := members(container); len(all) > 0 {
		end := all[len(all)-1].end()
		f.splice(end, end, ","+laidOut(f.text[container.Index+1:all[0].start]))
		return nil
	}
	f.was[strings.Join(path, ".")] = container.Raw
	outer := newline + strings.Repeat(unit, len(path))
	f.replace(container, opening+laidOut(outer+unit)+outer+closing)
	return nil
}

func (f *jsonFile) indentUnit() string {
	if root := f.get(); len(members(root)) > 0 {
		lead := f.text[root.Index+1 : members(root)[0].start]
		if line := strings.LastIndexByte(lead, '\n'); line >= 0 {
			return lead[line+1:]
		}
	}
	return "  "
}

// remove takes out the value at path, and with it the objects and lists that were made to hold it.
func (f *jsonFile) remove(path ...string) {
	above := path[:len(path)-1]
	container := f.get(above...)
	all := members(container)
	empty, wasEmpty := f.was[strings.Join(above, ".")]
	switch i := lastNamed(all, path[len(path)-1]); {
	case i < 0:
	case i > 0:
		f.splice(all[i-1].end(), all[i].end(), "")
	case len(all) > 1:
		f.splice(all[0].start, all[1].start, "")
	case wasEmpty:
		f.replace(container, empty)
	case len(above) == 0:
		f.replace(container, "{}")
	default:
		f.remove(above...)
	}
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
