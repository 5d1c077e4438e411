package history

import "time"

// Calendar divides time into the user's days.
type Calendar struct {
	Zone      *time.Location
	FirstHour int // at which a day begins
}

// Start is when the day with a date begins. The day of the month may lie outside it.
func (c Calendar) Start(year int, month time.Month, day int) time.Time {
	start := time.Date(year, month, day, c.FirstHour, 0, 0, 0, c.Zone)
	if start.Hour() == (c.FirstHour+23)%24 { // the clocks skipped that hour, and Go chose the one before
		return start.Add(time.Hour)
	}
	return start
}

// Day is the start of the day that lies some days after the one that holds t.
func (c Calendar) Day(t time.Time, after int) time.Time {
	year, month, day := t.In(c.Zone).Date()
	if t.Before(c.Start(year, month, day)) {
		day--
	}
	return c.Start(year, month, day+after)
}

// dayFinder names the day of a time. Calls come in runs of one day, so it remembers the last.
type dayFinder struct {
	Calendar
	from, to int64
	date     string
}

func (f *dayFinder) dateOf(at int64) string {
	if at == 0 {
		return unknown
	}
	if at < f.from || at >= f.to {
		start := f.Day(time.UnixMilli(at), 0)
		f.from, f.to, f.date = start.UnixMilli(), f.Day(start, 1).UnixMilli(), start.Format(time.DateOnly)
	}
	return f.date
}
