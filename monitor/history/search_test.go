package history_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"agentik/monitor/history"
	"agentik/monitor/history/report"
)

func (h *home) find(text string, limit int) report.Results {
	h.Helper()
	results, err := h.Search(h.Context(), text, limit)
	h.must(err)
	return results
}

func TestSearchIsLiteralInAnyScriptAndCase(t *testing.T) {
	h := newHome(t)
	h.add(transcript("a"), reply("shop", "1", noon, 1, "İİİ Ⱥ ΟΔΟΣ Привет 配置文件 100% a_b \"x\" OR y* C:\\tmp two\n  lines"))
	h.add(transcript("a"), reply("shop", "2", noon, 1, "next message"))
	for text, want := range map[string]string{
		"οδος": "ΟΔΟΣ", "ПРИВЕТ": "Привет", "置": "置", "ⱥ": "Ⱥ", "100%": "100%",
		`"x" or y*`: `"x" OR y*`, `c:\T`: `C:\t`, "two lines": "two lines",
		"1%0": "", "a_c": "", "'; DROP TABLE batches; --": "", "lines next": "", "lines\nnext": "", "assistant": "",
	} {
		var got string
		for _, hit := range h.find(text, 10).Hits {
			_, got, _ = hit.Parts()
		}
		if got != want {
			t.Errorf("%q matched %q, want %q", text, got, want)
		}
	}
	for _, refused := range []string{" \n", strings.Repeat("x", history.MaxQuery+1)} {
		if _, err := h.Search(t.Context(), refused, 1); err == nil {
			t.Errorf("%.9q was searched for", refused)
		}
	}
}

func TestSearchKeepsTheNewest(t *testing.T) {
	h := newHome(t)
	for i := range 200 {
		at := time.Date(2026, 1, 1, i*77%200, 0, 0, 0, time.UTC).Format(time.RFC3339)
		h.add(transcript(fmt.Sprint(i%9)), reply("shop", fmt.Sprint(i), at, 1, fmt.Sprint("hour ", i*77%200)))
	}
	got := h.find("hour", 3)
	if len(got.Hits) != 3 || !got.More || got.Hits[0].Snippet != "hour 199" || got.Hits[2].Snippet != "hour 197" {
		t.Errorf("got %+v", got)
	}
	if all := h.find("hour", 200); len(all.Hits) != 200 || all.More {
		t.Errorf("%d hits, more: %t", len(all.Hits), all.More)
	}
}

func TestTheIndexForgetsWhatIsDeletedRewrittenOrExcluded(t *testing.T) {
	h := newHome(t)
	deleted := h.add(transcript("a"), reply("shop", "1", noon, 1, "hush one"))
	rewritten := h.add(transcript("b"), reply("shop", "2", noon, 1, "hush two"))
	h.add(transcript("c"), reply("secret", "3", noon, 1, "hush three")+`{"type":"ai-title","aiTitle":"hush four"}`+"\n")
	if hits := h.find("hush", 10).Hits; len(hits) != 4 {
		t.Fatalf("got %+v", hits)
	}
	h.must(os.Remove(deleted))
	h.must(os.WriteFile(rewritten, []byte(reply("shop", "2", noon, 1, "something else")), 0o600))
	h.Monitor.SetExcluded([]string{"secret"})
	if hits := h.find("hush", 10).Hits; len(hits) > 0 || strings.Contains(string(h.read(h.SearchIndex)), "hush") {
		t.Fatalf("the text is still there: %+v", hits)
	}
	h.must(os.Remove(rewritten))
	h.must(h.Keep(t.Context()))
	if strings.Contains(string(h.read(h.SearchIndex)), "something") {
		t.Error("the background run left a deleted journal in the index")
	}
	h.must(os.WriteFile(h.SearchIndex, []byte(strings.Repeat("garbage", 99)), 0o600))
	h.Monitor.SetExcluded(nil)
	if hits := h.find("hush", 10).Hits; len(hits) != 2 {
		t.Errorf("after damage: %+v", hits)
	}
}

// The newest journals and the others are scanned in different ways.
func TestSearchFindsEachHitOnceAmongManyJournals(t *testing.T) {
	const journals = 400
	h := newHome(t)
	for i := range journals {
		hour := i * 77 % journals
		at := time.Date(2026, 1, 1, hour, 0, 0, 0, time.UTC).Format(time.RFC3339)
		h.add(transcript(fmt.Sprint(i)), reply("shop", fmt.Sprint(i), at, 1, fmt.Sprintf("hour %03d", hour)))
	}
	if all := h.find("hour", 2*journals); len(all.Hits) != journals {
		t.Errorf("%d hits", len(all.Hits))
	}
	if old := h.find("hour 0", 2); len(old.Hits) != 2 || !old.More || old.Hits[0].Snippet != "hour 099" || old.Hits[1].Snippet != "hour 098" {
		t.Errorf("got %+v", old)
	}
}
