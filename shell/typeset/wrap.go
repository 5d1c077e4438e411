package typeset

import (
	"slices"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"
	"golang.org/x/image/math/fixed"
)

// wrap breaks clusters into at most maxLines lines (zero for any number), and reports whether some were left over.
func wrap(clusters []cluster, content string, width fixed.Int26_6, maxLines int) (lines [][]cluster, cut bool) {
	var breaks []int
	for {
		length := fitting(clusters, width)
		ended := length > 0 && clusters[length-1].newline
		if length == len(clusters) && !ended {
			return append(lines, clusters), false
		}
		if len(lines)+1 == maxLines {
			return append(lines, clusters[:length]), length < len(clusters)
		}
		if !ended {
			if breaks == nil {
				breaks = breakOffsets(content)
			}
			length = lastBreak(clusters, length, breaks)
		}
		lines, clusters = append(lines, clusters[:length]), clusters[length:]
	}
}

// fitting counts the clusters that go on one line: at least one, and none past a line end. Spaces may hang over.
func fitting(clusters []cluster, width fixed.Int26_6) int {
	var used fixed.Int26_6
	for i := range clusters {
		used += clusters[i].advance
		switch {
		case clusters[i].newline:
			return i + 1
		case used > width && !clusters[i].blank && i > 0:
			return i
		}
	}
	return len(clusters)
}

// lastBreak backs up to where Unicode allows a line to end. A word wider than the line is cut where it is.
func lastBreak(clusters []cluster, length int, breaks []int) int {
	for candidate := length; candidate > 0; candidate-- {
		if _, allowed := slices.BinarySearch(breaks, clusters[candidate].start); allowed {
			return candidate
		}
	}
	return length
}

func breakOffsets(content string) []int {
	var lines segmenter.Segmenter
	lines.Init([]rune(content))
	var offsets []int
	offset := 0
	for pieces := lines.LineIterator(); pieces.Next(); {
		for _, r := range pieces.Line().Text {
			offset += utf8.RuneLen(r)
		}
		offsets = append(offsets, offset)
	}
	return offsets
}

// withEllipsis shortens a line until it and the ellipsis fit.
func withEllipsis(line, ellipsis []cluster, width fixed.Int26_6) []cluster {
	used := advanceOf(line) + advanceOf(ellipsis)
	for len(line) > 0 && (used > width || line[len(line)-1].blank) {
		used -= line[len(line)-1].advance
		line = line[:len(line)-1]
	}
	return append(line, ellipsis...)
}

func advanceOf(clusters []cluster) (total fixed.Int26_6) {
	for i := range clusters {
		total += clusters[i].advance
	}
	return total
}

// reorder puts a line's clusters in left-to-right order.
func reorder(line []cluster, rightToLeft bool) {
	if rightToLeft {
		slices.Reverse(line)
	}
	for start := 0; start < len(line); start++ {
		end := start
		for end < len(line) && line[end].rightToLeft != rightToLeft {
			end++
		}
		slices.Reverse(line[start:end])
		start = end
	}
}
