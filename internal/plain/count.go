package plain

import "fmt"

// Abbreviated writes a large count in at most five characters.
func Abbreviated(count int64) string {
	value := float64(count)
	for _, unit := range []string{"", "k", "M", "B"} {
		switch {
		case value < 9.95 && unit != "":
			return fmt.Sprintf("%.1f%s", value, unit)
		case value < 999.5:
			return fmt.Sprintf("%.0f%s", value, unit)
		}
		value /= 1000
	}
	return fmt.Sprintf("%.0fT", value)
}
