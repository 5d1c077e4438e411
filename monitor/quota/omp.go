package quota

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"agentik/internal/loginenv"
	"agentik/monitor"
	"agentik/monitor/journal"
)

const (
	// ompFresh is how long an answer is reused. Each run starts Bun and asks every provider.
	ompFresh    = 5 * time.Minute
	ompDeadline = 30 * time.Second
)

// OMP says how to get the output of `omp usage --json`. Its zero value gets nothing.
type OMP struct {
	File    string // read in place of running the program
	Program string
	Env     func() loginenv.Env
	Refresh bool // run it even if the cache is fresh
}

func (o OMP) read(ctx context.Context, dir string, now time.Time) ([]Quota, error) {
	if o.File != "" {
		return readFile(o.File)
	}
	if o.Program == "" {
		return nil, nil
	}
	cached, saved := load(dir, monitor.OMP)
	if age := now.Sub(saved); age.Abs() < ompFresh && !o.Refresh {
		return cached, nil
	}
	output, err := o.run(ctx)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return cached, fmt.Errorf("`omp usage --json` failed: %w", err)
	}
	quotas, err := parseOMP(output, now)
	if err != nil {
		return cached, fmt.Errorf("what `omp usage --json` printed %w", err)
	}
	return quotas, save(dir, monitor.OMP, quotas)
}

func readFile(path string) ([]Quota, error) {
	file, err := journal.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, readErr := io.ReadAll(io.LimitReader(file, maxDocument+1))
	info, statErr := file.Stat()
	if err := cmp.Or(readErr, statErr); err != nil {
		return nil, err
	}
	quotas, err := parseOMP(text, info.ModTime())
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return quotas, nil
}

// run drops the program's error output, which may name an account.
func (o OMP) run(ctx context.Context) ([]byte, error) {
	env := o.Env()
	program, err := env.LookPath(o.Program)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, ompDeadline)
	defer cancel()
	var output boundedBuffer
	command := exec.CommandContext(ctx, program, "usage", "--json")
	command.Env, command.Stdout, command.WaitDelay = env, &output, time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err = command.Run(); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("no answer within %s", ompDeadline)
	} else if errors.Is(err, exec.ErrWaitDelay) { // it has answered, and left a helper running
		err = nil
	}
	return output, err
}

type boundedBuffer []byte

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if len(*b) > maxDocument {
		return 0, io.ErrShortBuffer
	}
	*b = append(*b, data...)
	return len(data), nil
}

// parseOMP copies the allowed fields. Its error completes a sentence about the text.
func parseOMP(text []byte, read time.Time) ([]Quota, error) {
	if len(text) > maxDocument {
		return nil, errors.New("is larger than the limit of 4 MiB")
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	document := gjson.ParseBytes(text)
	reports := document.Get("reports")
	if !gjson.ValidBytes(text) || !reports.IsArray() {
		return nil, errors.New(`is not JSON with a list of "reports"`)
	}
	private := identities(document)
	accounts, numbered := map[string]int{}, map[string]int{}
	for _, report := range reports.Array() {
		accounts[report.Get("provider").Str]++
	}
	var quotas []Quota
	for _, report := range reports.Array() {
		provider := report.Get("provider").Str
		shared := Quota{
			Source: monitor.OMP, Provider: cmp.Or(clean(provider, nil), "unknown"),
			Plan:     clean(cmp.Or(report.Get("metadata.planType").Str, report.Get("metadata.plan").Str), private),
			Observed: cmp.Or(monitor.Timestamp(report.Get("fetchedAt")), monitor.Timestamp(document.Get("generatedAt")), read.UTC()),
			Notes:    notes(report, private),
		}
		if numbered[provider]++; accounts[provider] > 1 {
			shared.Account = numbered[provider]
		}
		for _, limit := range monitor.Items(report.Get("limits")) {
			if len(quotas) < maxQuotas {
				quotas = append(quotas, withLimit(shared, limit, private))
			}
			shared.Notes = nil // the report's own are shown once
		}
	}
	return quotas, nil
}

func withLimit(q Quota, limit gjson.Result, private []string) Quota {
	window := limit.Get("window.label").Str
	label := cmp.Or(limit.Get("label").Str, window, "Limit")
	if !strings.Contains(strings.ToLower(label), strings.ToLower(window)) {
		label += " · " + window
	}
	q.Limit, q.Resets = clean(label, private), monitor.Timestamp(limit.Get("window.resetsAt"))
	q.Notes = append(q.Notes, notes(limit, private)...)

	number := func(name string) (float64, bool) {
		value := limit.Get("amount." + name)
		return value.Num, value.Type == gjson.Number && value.Num > -1e18 && value.Num < 1e18
	}
	unit := limit.Get("amount.unit").Str
	whole, hasWhole := number("limit")
	if !hasWhole && unit == "percent" {
		whole, hasWhole = 100, true
	}
	left, hasLeft := number("remaining")
	if used, known := number("used"); !hasLeft && known && hasWhole {
		left, hasLeft = whole-used, true
	}
	if share, known := number("remainingFraction"); known {
		q.Remaining = fraction(share)
	} else if share, known := number("usedFraction"); known {
		q.Remaining = fraction(1 - share)
	} else if hasLeft && whole > 0 {
		q.Remaining = fraction(left / whole)
	} else if limit.Get("status").Str == "exhausted" {
		q.Remaining = fraction(0)
	}
	if hasLeft && unit != "percent" {
		q.Amount = strings.TrimSpace(strings.TrimSuffix(strconv.FormatFloat(max(left, 0), 'f', 2, 64), ".00") + " " + clean(unit, private))
	}
	return q
}

func notes(holder gjson.Result, private []string) (kept []string) {
	const maxNotes = 4
	for _, note := range holder.Get("notes").Array() {
		if text := clean(note.Str, private); text != "" && len(kept) < maxNotes {
			kept = append(kept, text)
		}
	}
	return kept
}
