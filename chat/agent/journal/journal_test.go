package journal

import (
	"strings"
	"testing"

	"agentik/chat/agent"
)

// versionOne must open in every later release.
const versionOne = `{"type":"session","version":3,"agentik":1,"id":"s","timestamp":"2027-01-02T15:00:00Z","cwd":"/src/shop"}
{"type":"model_change","id":"a","timestamp":"2027-01-02T15:00:01Z","modelId":"m","modelChoice":"openai/m"}
{"type":"message","id":"b","parentId":"a","message":{"role":"user","content":[{"type":"text","text":"trunk"}]}}
{"type":"message","id":"c","parentId":"b","message":{"role":"assistant","content":[{"type":"text","text":"left"}]}}
{"type":"message","id":"d","parentId":"b","message":{"role":"assistant","content":[{"type":"text","text":"right"}]}}
{"type":"compaction","id":"e","parentId":"d","summary":"gist","firstKeptEntryId":"d"}
`

func TestAJournalReadsTheSameHoweverItWasSaved(t *testing.T) {
	for _, text := range []string{versionOne, "\uFEFF" + strings.ReplaceAll(versionOne, "\n", "\r\n\r\n"), strings.TrimSpace(versionOne)} {
		var j Journal
		err, branch := j.parse([]byte(text)), ""
		for _, entry := range agent.Branch(j.loaded) {
			branch += entry.ID
		}
		if err != nil || branch != "abde" || j.Damaged != 0 || j.Cwd != "/src/shop" {
			t.Errorf("%q: branch %q, %d damaged, %v", text[:20], branch, j.Damaged, err)
		}
	}
}

func TestADamagedLineCostsOnlyItself(t *testing.T) {
	var j Journal
	err := j.parse([]byte(strings.Replace(versionOne, `"trunk"`, "\x00\x00", 1)))
	if branch := agent.Branch(j.loaded); err != nil || j.Damaged != 1 || branch[0].ID != "a" {
		t.Errorf("%d damaged, %v, %v", j.Damaged, branch, err)
	}
}

func TestALaterVersionIsRefused(t *testing.T) {
	err := new(Journal).parse([]byte(strings.Replace(versionOne, `"agentik":1`, `"agentik":2`, 1)))
	if err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(versionOne)
	f.Fuzz(func(t *testing.T, text string) {
		var j Journal
		if j.parse([]byte(text)) == nil && len(agent.Branch(j.loaded)) > len(j.loaded) {
			t.Error("the branch is longer than the tree")
		}
	})
}
