package journal

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func follow(t fataler, tail *Tail, path string, budget int64) (records []string) {
	file, err := Open(path)
	must(t, err)
	defer file.Close()
	if !tail.Continues(file) {
		t.Fatal("an append was taken for a rewrite")
	}
	for tail.Behind(file) > 0 {
		must(t, tail.Read(file, Lines{}, budget, func(_ int64, record string) { records = append(records, strings.Clone(record)) }))
	}
	return records
}

func TestAnySplitReadsAsTheWhole(t *testing.T) {
	dir := t.TempDir()
	lengths := rapid.OneOf(rapid.IntRange(0, 40), rapid.IntRange(smallRead-8, smallRead+8), rapid.IntRange(WholeLine-8, WholeLine+8))
	rapid.Check(t, func(t *rapid.T) {
		var content string
		for _, length := range rapid.SliceOfN(lengths, 0, 4).Draw(t, "lengths") {
			content += `"` + strings.Repeat("x", length) + `"` + rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "end")
		}
		cuts := append(rapid.SliceOfN(rapid.IntRange(0, len(content)), 0, 5).Draw(t, "cuts"), len(content))
		slices.Sort(cuts)
		budget := rapid.Int64Range(1, 2*WholeLine).Draw(t, "budget")

		path := filepath.Join(dir, "journal")
		var tail Tail
		var pieces []string
		for _, cut := range cuts {
			must(t, os.WriteFile(path, []byte(content[:cut]), 0o600))
			pieces = append(pieces, follow(t, &tail, path, budget)...)
		}
		whole := follow(t, new(Tail), path, math.MaxInt64)
		if !slices.Equal(pieces, whole) || len(whole) != strings.Count(content, "\n") {
			t.Fatalf("%d records in pieces, %d whole, %d lines", len(pieces), len(whole), strings.Count(content, "\n"))
		}
	})
}

func TestEditorsMarksAndATornLineAreLeftOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	must(t, os.WriteFile(path, []byte("\uFEFF{\"a\":1}\r\n{\"b\":2}\n{\"c\""), 0o600))
	if got := follow(t, new(Tail), path, math.MaxInt64); !slices.Equal(got, []string{`{"a":1}`, `{"b":2}`}) {
		t.Errorf("records are %q", got)
	}
}

func TestATailKnowsAnotherJournal(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"truncated": func(path string) error { return os.Truncate(path, 4) },
		"rewritten": func(path string) error { return os.WriteFile(path, []byte("uno\ndos\ntres\n"), 0o600) },
		"replaced": func(path string) error {
			return errors.Join(os.WriteFile(path+"~", []byte("one\ntwo\nthree\n"), 0o600), os.Rename(path+"~", path))
		},
	} {
		path := filepath.Join(t.TempDir(), "journal")
		must(t, os.WriteFile(path, []byte("one\ntwo\n"), 0o600))
		var tail Tail
		follow(t, &tail, path, math.MaxInt64)
		must(t, change(path))
		file, err := Open(path)
		must(t, err)
		if tail.Continues(file) {
			t.Errorf("%s: not noticed", name)
		}
		file.Close()
	}
}

func TestAFIFOIsRefusedWithoutWaiting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	must(t, syscall.Mkfifo(path, 0o600))
	if _, err := Open(path); !errors.Is(err, ErrNotRegular) {
		t.Errorf("error is %v", err)
	}
}

// hugeLines is a file of lines that each hold one long string, and takes no memory.
type hugeLines struct{ length int64 }

func (h hugeLines) ReadAt(p []byte, offset int64) (int, error) {
	const head, tail = `{"image":"`, `","tokens":7}` + "\n"
	for i := range p {
		switch at := (offset + int64(i)) % h.length; {
		case at < int64(len(head)):
			p[i] = head[at]
		case at >= h.length-int64(len(tail)):
			p[i] = tail[at-h.length+int64(len(tail))]
		default:
			p[i] = 'x'
		}
	}
	return len(p), nil
}

func TestAHugeLineKeepsItsFieldsInLittleMemory(t *testing.T) {
	const length = 64 << 20
	var before, after runtime.MemStats
	var got struct{ Tokens int }
	runtime.ReadMemStats(&before)
	next, err := Lines{}.Read(hugeLines{length}, 0, length, func(_ int64, record string) bool {
		must(t, json.Unmarshal([]byte(record), &got))
		return true
	})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || next != length || got.Tokens != 7 || allocated > 4<<20 {
		t.Errorf("next %d, tokens %d, %d bytes allocated, error %v", next, got.Tokens, allocated, err)
	}
}

type counting struct {
	io.ReaderAt
	bytes int
}

func (c *counting) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes += len(p)
	return c.ReaderAt.ReadAt(p, offset)
}

func TestOneRecordCostsOneSmallRead(t *testing.T) {
	file := &counting{ReaderAt: hugeLines{100}}
	if next, _ := (Lines{}).Read(file, 0, 1<<40, func(int64, string) bool { return false }); next != 100 || file.bytes > smallRead {
		t.Errorf("next %d after reading %d bytes", next, file.bytes)
	}
}

// FuzzAbridge puts the fuzzer's text across the place where a string is cut, and across a write.
func FuzzAbridge(f *testing.F) {
	f.Add("a\"b\\\\\"c\u2028é\n\\", uint8(3), uint8(5))
	f.Add("\\\\\\\"\"\x01\x02世界", uint8(7), uint8(12))
	f.Fuzz(func(t *testing.T, text string, before, split uint8) {
		if !utf8.ValidString(text) {
			return
		}
		long := strings.Repeat("x", MaxString-int(before)) + text + text
		line, err := json.Marshal([]string{long, "kept"})
		must(t, err)
		var a abridger
		at := min(MaxString-int(before)+int(split), len(line))
		a.write(line[:at])
		var got []string
		must(t, json.Unmarshal(a.finish(line[at:]), &got))
		if len(got) != 2 || got[1] != "kept" || got[0] != long && !strings.HasPrefix(long, strings.TrimSuffix(got[0], "…")) {
			t.Errorf("%d strings, the first ending in %q", len(got), got[0][max(len(got[0])-40, 0):])
		}
	})
}
