package notes

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

var dateToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[[^\]]*\]|YYYY|YY|GGGG|gggg|M{1,4}|Do|DDDD|DD?|dddd|ddd|dd?|WW?|ww?|Q|HH?|hh?|mm|ss|[Aa]`)
})

// formatDate writes a date in a Moment.js format, in English.
func formatDate(format string, day time.Time) string {
	layouts := map[string]string{
		"YYYY": "2006", "YY": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1", "DDDD": "002", "DD": "02", "D": "2",
		"dddd": "Monday", "ddd": "Mon", "HH": "15", "hh": "03", "h": "3", "mm": "04", "ss": "05", "A": "PM", "a": "pm",
	}
	isoYear, isoWeek := day.ISOWeek()
	// Moment's English weeks start on Sunday, and the first holds 1 January.
	saturday := day.AddDate(0, 0, int(time.Saturday-day.Weekday()))
	week := (saturday.YearDay()-1)/7 + 1
	computed := map[string]string{
		"Do": humanize.Ordinal(day.Day()), "dd": day.Format("Mon")[:2], "d": strconv.Itoa(int(day.Weekday())),
		"GGGG": strconv.Itoa(isoYear), "W": strconv.Itoa(isoWeek), "WW": fmt.Sprintf("%02d", isoWeek),
		"gggg": strconv.Itoa(saturday.Year()), "w": strconv.Itoa(week), "ww": fmt.Sprintf("%02d", week),
		"Q": strconv.Itoa((int(day.Month()) + 2) / 3), "H": strconv.Itoa(day.Hour()),
	}
	return dateToken().ReplaceAllStringFunc(format, func(token string) string {
		if token[0] == '[' {
			return token[1 : len(token)-1]
		}
		return cmp.Or(computed[token], day.Format(layouts[token]))
	})
}
