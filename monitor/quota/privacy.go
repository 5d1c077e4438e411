package quota

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"agentik/monitor"
)

const withheld = "…"

// identifying matches an email address, a UUID, and ids such as "org-4fT9x2" or "acct_12345".
var identifying = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[^\s@(<"']+@[^\s@)>"',]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|` +
		`\b(org|acct|acc|account|user|proj|ws)[-_][\w-]*\d[\w-]*`)
})

// identities returns, longest first, the values in a document that say whose account it is.
// Labels and notes are free text, and may repeat them.
func identities(document gjson.Result) []string {
	const shortest, deepest = 3, 8
	var found []string
	var walk func(value gjson.Result, isIdentity bool, depth int)
	walk = func(value gjson.Result, isIdentity bool, depth int) {
		if value.Type != gjson.JSON {
			if text := monitor.OneLine(value.String(), maxDocument); isIdentity && len(text) >= shortest && len(found) < 10*maxQuotas {
				found = append(found, text)
				if name, _, isAddress := strings.Cut(text, "@"); isAddress && len(name) >= shortest {
					found = append(found, name)
				}
			}
			return
		}
		for key, child := range value.ForEach {
			if depth < deepest && !describesLimit(key.Str) {
				walk(child, isIdentity || namesIdentity(key.Str), depth+1)
			}
		}
	}
	walk(document, false, 0)
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(found)
}

func describesLimit(key string) bool {
	return slices.Contains([]string{
		"provider", "plan", "planType", "planName", "type", "tier", "limitName", "modelName", "amount", "window", "capacity",
	}, key)
}

func namesIdentity(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc([]string{"mail", "account", "org", "user", "project", "workspace", "team", "login", "name"},
		func(word string) bool { return strings.Contains(key, word) })
}

// clean makes a provider's text safe to keep and to show.
func clean(text string, private []string) string {
	const longest = 16 * maxText // so that the final cut cannot leave half of an identity
	text = monitor.OneLine(text, longest)
	for _, identity := range private {
		if strings.Contains(strings.ToLower(text), strings.ToLower(identity)) {
			text = regexp.MustCompile("(?i)"+regexp.QuoteMeta(identity)).ReplaceAllLiteralString(text, withheld)
		}
	}
	if strings.ContainsAny(text, "@-_") {
		text = identifying().ReplaceAllLiteralString(text, withheld)
	}
	return monitor.OneLine(text, maxText)
}
