package swaytest

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

// T is the part of testing.TB that the rig needs. Outside tests, [Main] gives one.
type T interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// Need skips the test if a program is missing, or fails it when CI=true.
func Need(t T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err == nil {
			continue
		}
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s is not installed, and CI=true", program)
		}
		t.Skipf("%s is not installed", program)
	}
}

// patience is generous, since only a failing test waits for all of it.
const patience = 20 * time.Second

// Wait polls until done reports true, and fails the test if it never does.
func (s *Sway) Wait(what string, done func() bool) {
	s.t.Helper()
	if !poll(done) {
		s.t.Fatalf("waited %v for %s", patience, what)
	}
}

func poll(done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Main runs job outside a test, cleans up, and returns why it failed or was skipped.
func Main(job func(T)) error {
	var p program
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer p.cleanUp()
		job(&p)
	}()
	<-done
	return p.err
}

type program struct {
	cleanups []func()
	err      error
}

func (p *program) Helper()                          {}
func (p *program) Cleanup(f func())                 { p.cleanups = append(p.cleanups, f) }
func (p *program) Skipf(format string, args ...any) { p.Fatalf(format, args...) }

func (p *program) Fatalf(format string, args ...any) {
	p.err = fmt.Errorf(format, args...)
	runtime.Goexit()
}

func (p *program) cleanUp() {
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
}
