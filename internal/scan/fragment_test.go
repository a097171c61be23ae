package scan

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFragmentIsNoRow(t *testing.T) {
	checkSplits(t, defaults, []splitCase{
		{"a line that begins at a nested object", "{}\n{\"a\":1},\"b\":2}\n{}}\n{}", "1:{} 2:bad 3:bad 4:{}"},
		{"or at a nested array", "[{\"a\":1}],\"b\":2}\n{}\n[{}]}]\n{}[{}]}", "1:bad 2:{} 3:bad 4:{} 4:bad"},
		{"or at one that spans lines", "[\n    {}\n  ]\n}\n{}", "1:bad 4:bad 5:{}"},
		{"or at one inside a cut row", "[{\"a\":{\"b\":\n[{}]}x\n{}", "1:bad 2:bad 3:{}"},
		{"or inside a string", `{}","b":2}`, "1:bad"},
		{"an input that starts at a nested object", "    {\n    }\n  ]\n}\n{}", "1:bad 3:bad 4:bad 5:{}"},
		{"or just inside its indent", "{\n    }\n  ]\n}\n{}", "1:bad 3:bad 4:bad 5:{}"},
		{"and stops at the end of one", "    },\n    {}", "1:bad 2:bad"},
		{"rows on both sides of one", "{\n  \"a\": [\n{}\n{}\n    {}\n{}\n  ]\n}", "1:bad 2:bad 3:{} 4:{} 5:bad 6:{} 7:bad 8:bad"},
		{"two joined where one follows the other", "{\n \"a\": [\n  {}\n  {}\n ]\n}", "1:bad 2:bad 3:bad 4:bad 5:bad 6:bad"},
		{"or before a literal", `{},null]}`, "1:bad"},
		{"text in a row with no indents", "{\n\"a\": [\n{\nx\n},\n{\n}\n]\n}", "1:bad 2:bad 3:bad 4:bad 5:bad 6:bad 8:bad 9:bad"},
		{"a cut row with no indents", "{\"a\":[\n{},\n{},\n{}", "1:bad 2:bad 3:bad 4:bad"},
		{"and one that a row lands in", "{\"a\":[\n{},\n{\"b\":1}\n{},\n{}\n]}\n{}", `1:bad 2:bad 3:{"b":1} 4:bad 5:bad 6:bad 7:{}`},
	})
}

func TestRowsBesideDamageComeOut(t *testing.T) {
	checkSplits(t, defaults, []splitCase{
		{"lines indented alike", " {}\n x\n {}\n {\"a\":\n {}\n", "1:{} 2:bad 3:{} 4:bad 5:{}"},
		{"whose first is bad", " x\n {}\n x\n {}", "1:bad 2:{} 3:bad 4:{}"},
		{"or is a title", "Rows:\n\t{}\n\t{}", "1:bad 2:{} 3:{}"},
		{"or has lost its start", "1}\n {}", "1:bad 2:{}"},
		{"ragged lines", "{}\n   {}\n {}\nx\n{}\n  {}", "1:{} 2:{} 3:{} 4:bad 5:{} 6:{}"},
		{"a row that spans lines, after a cut one", "{\n \"a\": [\n{\n \"b\": 1\n}\n{}", "1:bad 2:bad 3:{\n \"b\": 1\n} 6:{}"},
		{"a row before the end of a broken one", "{\n \"a\": 1\n{}\n}", "1:bad 2:bad 3:{} 4:bad"},
		{"an array that ends before a line that looks like its end", "[\n{}]\n{}\n],1", "2:{} 3:{} 4:bad"},
		{"a row in a sentence", "{}, took 3ms\n{}] nothing", "1:{} 1:bad 2:{} 2:bad"},
		{"the end of an array", "1},\n{},\n{}\n]", "1:bad 2:{} 2:bad 3:{} 4:bad"},
	})
}

func TestSeparators(t *testing.T) {
	checkSplits(t, defaults, []splitCase{
		{"between rows", "\x00\x00{}\x00{}\n\x1E{\n}\n\x00", "1:{} 1:{} 2:{\n}"},
		{"between elements", "[{},\x00{}]", "1:{} 1:{}"},
		{"after a cut row", "{\"a\":\"x\x00\x00{\"b\":1}\n\x1E{\"a\":\x1E{}", `1:bad 1:{"b":1} 2:bad 2:{}`},
		{"in place of a row's middle", "{\"a\x00\x00{\"b\":1}}\n{}", "1:bad 1:bad 2:{}"},
		{"UTF-16 is one bad line", "{\x00\"\x00a\x00\"\x00:\x00{\x00}\x00}\x00", "1:bad"},
	})
}

func TestARowComesOutAfterAnyNumberOfOpenOnes(t *testing.T) {
	options := Options{MaxRowBytes: 1 << 20, MaxDepth: 64, SkipPrefix: true}
	for _, line := range []string{"{\"a\":\n", "[{},\n", " {\"a\":[\n", "[{}]", "[{}]\x00", "x\x00{x", "x {\"\x00{"} {
		input := strings.Repeat(line, 200) + "\n{\"y\":1}\n{\"z\":1}"
		events := slices.DeleteFunc(split(options, input, 100), func(e event) bool { return e.kind != Row })
		assert.Equal(t, `{"z":1}`, events[len(events)-1].text, "%q", line)
		assert.Equal(t, `{"y":1}`, events[len(events)-2].text, "%q", line)
	}
}
