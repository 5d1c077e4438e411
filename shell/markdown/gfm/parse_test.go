package gfm

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"agentik/shell/markdown"
)

func TestInlineStyles(t *testing.T) {
	blocks := Parse("a **b *c*** `d&amp;` ~~e~~ \\*f &lt; <i>&#27;")
	want := []markdown.Span{
		{Text: "a "}, {Text: "b ", Style: markdown.Bold}, {Text: "c", Style: markdown.Bold | markdown.Italic}, {Text: " "},
		{Text: "d&amp;", Style: markdown.InlineCode}, {Text: " "}, {Text: "e", Style: markdown.Struck}, {Text: " *f < <i>"},
	}
	if diff := cmp.Diff(want, blocks[0].Cells[0].Spans); diff != "" {
		t.Fatal(diff)
	}
}

func TestTasksShowTheirCheckbox(t *testing.T) {
	var got []string
	for _, block := range Parse("- [x] done\n\n  more\n- [ ] open\n- plain") {
		got = append(got, block.Text())
	}
	if diff := cmp.Diff([]string{"[x] done", "more", "[ ] open", "plain"}, got); diff != "" {
		t.Fatal(diff)
	}
}

func TestOnlyWebAddressesAreLinks(t *testing.T) {
	var links []string
	text := "[a](https://a.test/x) [b](file:///etc/passwd) [c](javascript:x) [d](-rf) ![e](http://e.test/i.png) http://f.test g@h.test"
	for _, span := range Parse(text)[0].Cells[0].Spans {
		if span.URL != "" {
			links = append(links, span.URL)
		}
	}
	if diff := cmp.Diff([]string{"https://a.test/x", "http://e.test/i.png", "http://f.test"}, links); diff != "" {
		t.Fatal(diff)
	}
}

func TestStructure(t *testing.T) {
	type shape struct {
		Kind          markdown.Kind
		Marker, Text  string
		Indent, Quote int
	}
	var got []shape
	blocks := Parse("# T\n\n3. a\n   - b\n4. c\n\n> q\n\n---\n\n|x|y|\n|-|-:|\n|1|2|\n\n```diff\n@@ h\n-old\n+new\n```")
	for _, block := range blocks {
		got = append(got, shape{block.Kind, block.Marker, block.Text(), block.Indent, block.Quote})
	}
	want := []shape{
		{markdown.Heading, "", "T", 0, 0}, {markdown.Paragraph, "3.", "a", 1, 0}, {markdown.Paragraph, "•", "b", 2, 0}, {markdown.Paragraph, "4.", "c", 1, 0},
		{markdown.Paragraph, "", "q", 0, 1}, {markdown.Rule, "", "", 0, 0}, {markdown.TableRow, "", "x\ty", 0, 0}, {markdown.TableRow, "", "1\t2", 0, 0},
		{markdown.CodeLines, "", "@@ h\n-old\n+new", 0, 0},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	diff := blocks[len(blocks)-1]
	if spans := diff.Cells[0].Spans; spans[0].Style != markdown.Hunk || spans[1].Style != markdown.Removed || spans[2].Style != markdown.Added {
		t.Errorf("diff spans: %+v", spans)
	}
	if diff.Source != "@@ h\n-old\n+new" || !blocks[7].Cells[1].Right {
		t.Errorf("source %q, cells %+v", diff.Source, blocks[7].Cells)
	}
}

func checkBounded(t interface{ Fatalf(string, ...any) }, blocks []markdown.Block) {
	for _, block := range blocks {
		text := block.Text()
		control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
		if utf8.RuneCountInString(text) > markdown.MaxBytes+maxColumns || !utf8.ValidString(text) || strings.ContainsFunc(text, control) {
			t.Fatalf("block of %d bytes: %.80q", len(text), text)
		}
		if block.Indent > maxDepth || block.Quote > maxDepth || strings.Count(text, "\n") > markdown.MaxLines && block.Kind != markdown.TableRow {
			t.Fatalf("block too deep or tall: %+v", block)
		}
	}
}

func TestHostileMessagesGiveSmallBlocks(t *testing.T) {
	for _, message := range []string{
		strings.Repeat("word ", 2<<20), strings.Repeat("語", 5000), strings.Repeat(">", 3000) + " x",
		strings.Repeat("- ", 2000) + "x", "```\n" + strings.Repeat("x\n\n", 9000), "|a|\n|-|\n|" + strings.Repeat("x", 5000) + "|",
	} {
		blocks := Parse(message)
		if len(blocks) == 0 {
			t.Fatalf("no blocks for %.20q", message)
		}
		checkBounded(t, blocks)
	}
}

func TestOnlyMessagesThatWouldStallTheParserLoseTheirMarkdown(t *testing.T) {
	repeat := strings.Repeat
	for body, parsed := range map[string]bool{
		repeat("|a", 2000) + "|\n" + repeat("|-", 2000) + "|\n" + repeat("x\n", 100_000): false,
		repeat(repeat("*a_", 20)+"\n", 4000):                                             false,
		repeat("- ", 1000) + "a" + repeat("\n", 200_000):                                 false,
		"|a|b|c|d|\n|-|-|-|-|\n" + repeat("|1|2|3|4|\n", 5000):                           true,
		"```\n" + repeat("        some_name = other_name * 2\n", 3000) + "```":           true,
		repeat("- **a** and _b_\n  - c\n\n", 8000):                                       true,
	} {
		if got := Parse("# Title\n\n" + body)[0].Kind == markdown.Heading; got != parsed {
			t.Errorf("%.30q is read as Markdown: %v", body, got)
		}
	}
}

func TestSplittingLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SampledFrom([]string{"a", " ", "\n", "語", strings.Repeat("b", 300), strings.Repeat("é", 400)})
		text := "x" + strings.Join(rapid.SliceOfN(words, 0, 60).Draw(t, "words"), "") + "x"
		var joined strings.Builder
		blocks := markdown.Code(text)
		for _, block := range blocks {
			if !block.First && !block.Glued {
				joined.WriteByte('\n')
			}
			joined.WriteString(block.Text())
		}
		if joined.String() != text {
			t.Fatalf("got %q", joined.String())
		}
		checkBounded(t, blocks)
	})
}

func FuzzParse(f *testing.F) {
	f.Add("# a\n- [x] b\n\n|a|b|\n|-|-|\n|c|\n```diff\n+x")
	f.Fuzz(func(t *testing.T, message string) { checkBounded(t, parse(message)) })
}
