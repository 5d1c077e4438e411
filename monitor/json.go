package monitor

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Opens reports whether a marker lies within a record's first bytes. With it a parser passes over what nobody wants.
func Opens(record string, within int, marker string) bool {
	return strings.Contains(record[:min(len(record), within)], marker)
}

// Items returns the elements of a JSON array, and nothing for any other value.
func Items(value gjson.Result) []gjson.Result {
	if !value.IsArray() {
		return nil
	}
	return value.Array()
}

// ContentText returns the text of message content: a string, or a list of blocks that have a "text".
func ContentText(content gjson.Result) string { return joined(content, "\n") }

func joined(value gjson.Result, separator string) string {
	var parts []string
	for _, item := range Items(value) {
		if text := cmp.Or(item.Str, item.Get("text").Str); text != "" {
			parts = append(parts, text)
		}
	}
	return cmp.Or(value.Str, strings.Join(parts, separator))
}

// Count reads a number of tokens. Anything that cannot be one is zero.
func Count(value gjson.Result) int64 {
	const absurd = 1 << 50
	if value.Type != gjson.Number || value.Num < 0 || value.Num > absurd {
		return 0
	}
	return int64(value.Num)
}

// Timestamp reads an RFC 3339 time, or Unix time in seconds or milliseconds. Anything else is the zero time.
func Timestamp(value gjson.Result) time.Time {
	if value.Type == gjson.Number {
		return UnixTime(value.Num)
	}
	t, err := time.Parse(time.RFC3339Nano, value.Str)
	if err != nil || t.Year() < 1970 || t.Year() > 9000 {
		return time.Time{}
	}
	return t.UTC()
}

// UnixTime converts seconds or milliseconds since 1970, which have been told apart by size since 1973.
func UnixTime(n float64) time.Time {
	const leastMilliseconds, mostMilliseconds = 1e11, 1e14
	switch {
	case n > 0 && n < leastMilliseconds:
		return time.UnixMilli(int64(n * 1000)).UTC()
	case n >= leastMilliseconds && n < mostMilliseconds:
		return time.UnixMilli(int64(n)).UTC()
	default:
		return time.Time{}
	}
}
