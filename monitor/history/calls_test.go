package history

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// KnowsCreation reports whether the file system records when a file was made.
func KnowsCreation(path string) bool {
	file, err := journal.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return creation(file) != 0
}

func FuzzCalls(f *testing.F) {
	f.Add(uint64(7), int64(1_790_000_000_000), int64(12), "opus", []byte{8, 1, 2, 3, 4, 5, 6, 7, 8, 0xFF})
	f.Fuzz(func(t *testing.T, id uint64, at, count int64, model string, junk []byte) {
		want := []call{{id, at, model, monitor.Tokens{Output: count}, 1, 0.25}, {id: id + 1, time: at / 2}}
		var got []call
		if err := new(unpacker).unpack(encodeCalls(want), func(c *call) { got = append(got, *c) }); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v and %v, want %v", got, err, want)
		}
		_ = new(unpacker).unpack(binary.LittleEndian.AppendUint32(junk, crc32.ChecksumIEEE(junk)), func(*call) {}) // it must not panic
	})
}
