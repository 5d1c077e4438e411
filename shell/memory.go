package shell

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	// At rest a small heap matters more than the collector's time; with the panel open, the reverse.
	restingGCPercent = 40
	// PanelGCPercent is the collector's setting while the panel is open.
	PanelGCPercent = 150

	releaseAfter = 300 * time.Millisecond
	keepFontsFor = time.Second
)

// limitThreads keeps the runtime from holding caches for every core of a large machine.
func limitThreads() { runtime.GOMAXPROCS(min(runtime.NumCPU(), 2)) }

// memory gives back what a burst of work left behind.
type memory struct {
	release, fonts, check *time.Timer
	settled               atomic.Uint64 // the heap's size after the last release
}

func heapSize() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapSys - stats.HeapReleased
}

func (a *app) favourFrames() { debug.SetGCPercent(PanelGCPercent) }

func (a *app) releaseMemorySoon() {
	a.debounce(&a.memory.release, releaseAfter, func() {
		if a.windows.panel == nil {
			a.spawn(func(context.Context) {
				debug.SetGCPercent(restingGCPercent)
				debug.FreeOSMemory()
				a.memory.settled.Store(heapSize())
			})
		}
	})
}

// releaseMemoryIfGrown waits for a pause in the agents' activity, and collects only if that is worth it.
func (a *app) releaseMemoryIfGrown() {
	const worthReleasing = 1 << 20
	a.debounce(&a.memory.check, time.Second, func() {
		if heapSize() > a.memory.settled.Load()+worthReleasing {
			a.releaseMemorySoon()
		}
	})
}

// releaseFontsSoon drops the pills' fonts after they have been loaded: a pill's few labels
// stay drawable without them, and a CJK font alone is as large as the rest of the program.
func (a *app) releaseFontsSoon() {
	a.debounce(&a.memory.fonts, keepFontsFor, func() {
		for _, window := range a.windows.pills {
			window.theme.Fonts.Drop()
		}
		a.releaseMemorySoon()
	})
}

func (a *app) debounce(timer **time.Timer, delay time.Duration, f func()) {
	if *timer == nil {
		*timer = a.after(delay, f)
	} else {
		(*timer).Reset(delay)
	}
}
