package inbox

import "strings"

// CommandLine is Argv as a shell would take it, so that the ends of each argument can be seen.
func (r Request) CommandLine() string { return Quote(r.Argv...) }

// Quote joins words into a line that a POSIX shell splits into the same words.
func Quote(argv ...string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		if words[i] = word; word == "" || strings.ContainsAny(word, " \t\n'\"\\$`;&|<>()*?[]{}#~!") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
