package settings

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/pelletier/go-toml/v2"
)

// Mistake is something wrong in the settings file.
type Mistake struct {
	Line    int
	Key     string // dotted; empty when the line has none
	Problem string
}

func (m *Mistake) Error() string {
	if m.Key == "" {
		return fmt.Sprintf("line %d: %s", m.Line, m.Problem)
	}
	return fmt.Sprintf("line %d: %s: %s", m.Line, m.Key, m.Problem)
}

// explain turns the decoder's error into a Mistake.
func explain(text []byte, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		key := strings.Join(first.Key(), ".")
		return &Mistake{Line: line, Key: key, Problem: "unknown key; " + suggest(first.Key())}
	}
	var wrong *toml.DecodeError
	if !errors.As(err, &wrong) {
		return err
	}
	line, _ := wrong.Position()
	mistake := &Mistake{Line: line, Key: keyAt(text, line), Problem: strings.TrimPrefix(wrong.Error(), "toml: ")}
	// The decoder describes a wrong type in terms of Go's structs.
	if strings.Contains(mistake.Problem, "settings.") || strings.Contains(mistake.Problem, "cannot ") {
		if kind, known := knownKeys()[generic(strings.Split(mistake.Key, "."))]; known && describe(kind) != "" {
			mistake.Problem = "must be " + describe(kind)
		}
	}
	return mistake
}

func describe(kind reflect.Kind) string {
	switch kind {
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Uint32:
		return "a whole number, not negative"
	case reflect.Float64:
		return "a number"
	case reflect.String:
		return "text in quotes"
	case reflect.Slice:
		return `a list like ["one", "two"]`
	case reflect.Array:
		return "a number or a pair like [6, 12]"
	}
	return ""
}

// suggest names the known key nearest to a wrong one, which may only be in the wrong table.
func suggest(wrong []string) string {
	wanted := generic(wrong)
	distance := func(known string) int {
		name := known[strings.LastIndex(known, ".")+1:]
		const otherTable = 2
		return min(
			levenshtein.Distance(wanted, known, nil),
			levenshtein.Distance(strings.ToLower(wrong[len(wrong)-1]), name, nil)+otherTable)
	}
	var keys []string
	for key := range knownKeys() {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	nearest := slices.MinFunc(keys, func(a, b string) int { return distance(a) - distance(b) })
	if len(wrong) > 1 && !strings.Contains(nearest, ".") && knownKeys()[nearest] != reflect.Struct {
		return fmt.Sprintf("did you mean %s, above the first table?", nearest)
	}
	return fmt.Sprintf("did you mean %s?", nearest)
}

// generic replaces the user's own name in a key such as harness.claude.home.
func generic(key []string) string {
	key = slices.Clone(key)
	if len(key) > 1 && knownKeys()[strings.ToLower(key[0])] == reflect.Map {
		key[1] = "name"
	}
	return strings.ToLower(strings.Join(key, "."))
}

// knownKeys lists every dotted key and table of Settings.
func knownKeys() map[string]reflect.Kind {
	keys := map[string]reflect.Kind{}
	var add func(prefix string, table reflect.Type)
	add = func(prefix string, table reflect.Type) {
		for _, field := range reflect.VisibleFields(table) {
			name, value := field.Tag.Get("toml"), field.Type
			if name == "" {
				continue
			}
			if value.Kind() == reflect.Pointer {
				value = value.Elem()
			}
			keys[prefix+name] = value.Kind()
			switch {
			case value.Kind() == reflect.Struct:
				add(prefix+name+".", value)
			case value.Kind() == reflect.Map && value.Elem().Kind() == reflect.Struct:
				add(prefix+name+".name.", value.Elem())
			case value.Kind() == reflect.Slice && value.Elem().Kind() == reflect.Struct:
				keys[prefix+name] = reflect.Struct
				add(prefix+name+".", value.Elem())
			}
		}
	}
	add("", reflect.TypeFor[Settings]())
	return keys
}

// knownHarnesses are the names that need no command.
var knownHarnesses = []string{"omp", "pi", "hermes", "claude", "codex", "gemini", "opencode", "dsh", "workbuddy", "agentik"}

// checkHarnessName refuses a table with no command for an unknown harness, since it would do nothing.
func checkHarnessName(name string) *Mistake {
	wanted := strings.ToLower(name)
	if slices.Contains(knownHarnesses, wanted) {
		return nil
	}
	distance := func(known string) int {
		if strings.HasPrefix(wanted, known) {
			return 0
		}
		return levenshtein.Distance(wanted, known, nil)
	}
	nearest := slices.MinFunc(knownHarnesses, func(a, b string) int { return distance(a) - distance(b) })
	return &Mistake{Key: "harness." + name, Problem: "a new harness needs a command; did you mean harness." + nearest + "?"}
}
