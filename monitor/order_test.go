package monitor

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestSortIsAStableSortByAge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sessions := make([]Session, rapid.IntRange(0, 30).Draw(t, "sessions"))
		for i := range sessions {
			at := time.Unix(rapid.Int64Range(0, 5).Draw(t, "time"), 0)
			sessions[i] = Session{PID: i, State: rapid.SampledFrom([]State{Running, Failed}).Draw(t, "state"), Started: at, Ended: at}
		}
		want := slices.Clone(sessions)
		slices.SortStableFunc(want, func(a, b Session) int { return ByAge(&a, &b) })
		if Sort(sessions); !reflect.DeepEqual(sessions, want) {
			t.Fatalf("got %v, want %v", sessions, want)
		}
	})
}
