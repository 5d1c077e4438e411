package dsh

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"

	"agentik/monitor/journal"
)

// maxFrame bounds one batch of events, compressed or not. A larger one is skipped.
const maxFrame = 128 << 20

var frameMagic = []byte{0x28, 0xB5, 0x2F, 0xFD}

// frames cuts a run of independent zstd frames, each a batch of JSON lines. A torn last frame is not yet there.
type frames struct{}

func (f frames) Read(file io.ReaderAt, next, size int64, visit journal.Visit) (int64, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxMemory(maxFrame))
	if err != nil {
		return next, err
	}
	defer decoder.Close()
	for more := true; more && next < size; {
		at := next
		end, lines, whole := decode(decoder, file, at, size)
		if !whole {
			// A frame that another one follows was damaged, not torn.
			if end, err = f.Align(file, at+1, size); err != nil || end == size {
				return at, err
			}
		}
		if _, err := (journal.Lines{}).Read(bytes.NewReader(lines), 0, int64(len(lines)), func(_ int64, record string) bool {
			more = visit(at, record) && more
			return true
		}); err != nil {
			return at, err
		}
		next = end
	}
	return next, nil
}

func (frames) Align(file io.ReaderAt, at, size int64) (int64, error) {
	if at <= 0 {
		return 0, nil
	}
	return journal.Find(file, at, size, frameMagic)
}

func decode(decoder *zstd.Decoder, file io.ReaderAt, at, size int64) (end int64, lines []byte, whole bool) {
	end, whole = frameEnd(file, at, size)
	if !whole || end-at > maxFrame {
		return 0, nil, false
	}
	packed := make([]byte, end-at)
	if _, err := file.ReadAt(packed, at); err != nil {
		return 0, nil, false
	}
	lines, err := decoder.DecodeAll(packed, nil)
	if err != nil {
		return 0, nil, false
	}
	return end, lines, true
}

// frameEnd walks a frame's block headers, as RFC 8878 lays them out. The library does not say where a frame ends.
func frameEnd(file io.ReaderAt, at, size int64) (int64, bool) {
	const blockHeader, checksum, runLengthBlock = 3, 4, 1
	var buffer [zstd.HeaderMaxSize]byte
	n, _ := file.ReadAt(buffer[:min(int64(len(buffer)), size-at)], at)
	var header zstd.Header
	if header.Decode(buffer[:n]) != nil {
		return 0, false
	}
	end := at + int64(header.HeaderSize) + int64(header.SkippableSize)
	for last := header.Skippable; !last; {
		if n, _ := file.ReadAt(buffer[:blockHeader], end); n < blockHeader {
			return 0, false
		}
		block := int64(buffer[0]) | int64(buffer[1])<<8 | int64(buffer[2])<<16
		length := block >> 3
		if block>>1&3 == runLengthBlock {
			length = 1
		}
		end, last = end+blockHeader+length, block&1 == 1
	}
	if header.HasCheckSum {
		end += checksum
	}
	return end, end <= size
}
