package scan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestArraysOfRows(t *testing.T) {
	checkSplits(t, defaults, []splitCase{
		{"an empty array", "[ ]", ""},
		{"elements are rows", "[\n { \"a\":1},\n {}\n]\n{}", `2:{ "a":1} 3:{} 5:{}`},
		{"an array ends recovery", "x\n[{}]", "1:bad 2:{}"},
		{"other elements are bad", `[{},1,[{}],"s",{}]`, "1:{} 1:bad 1:bad 1:bad 1:{}"},
		{"a stray byte costs its element", "[{\"a\":\"\xff\",\n\"b\":\"\xff\"},{}]", "1:bad 2:{}"},
		{"so does a numeral out of range", `[{"a":1e999},{}]`, "1:bad 1:{}"},
		{"or too long", `[{"a":0.` + strings.Repeat("1", 1100) + `},{}]`, "1:bad 1:{}"},
		{"a syntax error on its one line ends the run", "[{},{x},{}]\n\n", "1:{} 1:broken"},
		{"also in an element being skipped", `[{"a":1e999,x}]`, "1:bad 1:broken"},
		{"a missing comma", "[{} {}]", "1:{} 1:broken"},
		{"a trailing comma", "[{},]", "1:{} 1:broken"},
		{"or where no element begins a line", "[ {\n  \"a\":1\n}, {\n  \"a\":x\n}, {\n} ]\n{}", "1:{\n  \"a\":1\n} 4:broken"},
		{"also in the first of those", "[ {\n  \"a\":x\n}, {\n} ]\n", "2:broken"},
		{"or on the one line between its brackets", "[\n{},{x},{}\n]", "2:{} 2:bad 3:bad 3:broken"},
		{"or a line break in it", "[{},{\"a\":\"x\nWarning\ny\"},{}]\n", "1:{} 1:bad 2:bad 3:bad 4:broken"},
		{"or where commas begin all lines but the first", "[\n{}\n,{\"a\n,{}\n]", "2:{} 3:broken"},
		{"or where commas begin the lines", "[ {}\n, {x}\n, {}\n]", "1:{} 2:broken"},
	})
	long := `[{},{x}` + strings.Repeat(",{}", longestHeld/3+1) + "]\n{}"
	assert.True(t, isBroken(split(defaults, long, 4096)), "a long line is no line of a log")
}

func TestAnArrayThatStops(t *testing.T) {
	checkSplits(t, defaults, []splitCase{
		{"after a comma", "[{},", "1:{} 1:bad"},
		{"after an element", "[\n{},\n{}\n", "2:{} 3:{} 4:bad"},
		{"in an element", `[{"a":`, "1:bad"},
		{"in a word, at the end of a line", "[{},{\"a\":tr\n", "1:{} 1:bad"},
		{"in an element that spans lines", "[\n  {},\n  {\n    \"a\": [\n      {}\n", "2:{} 5:bad"},
		{"where no element begins a line", "[ {\n}, {\n  \"a\": \"x\n", "1:{\n} 3:bad"},
		{"in an element being skipped", `[{},{"a":1e999,`, "1:{} 1:bad 1:bad"},
	})
	reply := defaults
	reply.Reply = true
	checkSplits(t, reply, []splitCase{{"a reply must be whole", "[\n{},\n", "2:{} 3:broken"}, {"from its first byte", "[", "1:broken"}})
}

func TestAnArrayAmongOtherLines(t *testing.T) {
	checkSplits(t, defaults, []splitCase{
		{"cut in a string", "[{\"a\":1,\"b\n{}", "1:bad 2:{}"},
		{"cut before a value", "[{\"a\":\n{}\n{}", "1:bad 2:{} 3:{}"},
		{"cut after an element", "[{}\n{}", "1:{} 2:bad 2:{}"},
		{"cut after a comma", "[{},\n{}\n{}", "1:{} 2:{} 3:bad 3:{}"},
		{"before another array", "[{},\n[{\"a\":1}]\n[{}]", `1:{} 2:bad 2:{"a":1} 3:{}`},
		{"before text", "[{},\n2026 x\n{}", "1:{} 2:bad 2:bad 3:{}"},
		{"joined to the next line", "[{},{\"a{\"b\":1}\n{}", "1:{} 1:bad 2:{}"},
		{"as the last line", "{}\n[{},{x},{}]", "1:{} 2:{} 2:bad"},
		{"after a limit", "[{\"a\":1e999,\n{}", "1:bad 2:bad 2:{}"},
	})
}

func TestDamageCostsOnlyItsElementsWhereTheyBeginLines(t *testing.T) {
	checkSplits(t, defaults, []splitCase{
		{"a syntax error", "[\n{},\n{x},\n{},\n{}\n]", "2:{} 3:bad 4:{} 5:{}"},
		{"a cut that the next elements could go on with", "[\n {\"a\":[\n {},\n {\n }\n]", "2:bad 3:{} 4:{\n }"},
		{"the first, where the others line up under it", "[{\"a\":0, \n {}, \n {}]", "1:bad 2:{} 3:{}"},
		{"or text after it", "[{}, \noops\n {}, \n {}]", "1:{} 2:bad 2:bad 3:{} 4:{}"},
		{"the first has lost its brace", "[\n    \"a\": 1\n  },\n  {}\n]", "1:bad 2:bad 3:bad 4:{}"},
		{"two such cuts", "[\n {\"a\":[\n {},\n {\n  \"b\":[\n   {\"c\":[\n {}\n]\n}", "2:bad 3:{} 6:bad 7:{} 9:bad"},
		{"a trailing comma", "[\n {},\n]\n{}", "2:{} 3:bad 4:{}"},
		{"text before the first", "[\noops\n {},\n {}\n]", "1:bad 2:bad 3:{} 4:{}"},
		{"a row from another writer", "[\n{}\n {},\n {}\n]", "2:{} 3:bad 3:{} 4:{}"},
		{"what is nested is no element", "[\n {},\n {\"a\":x,\"b\":[\n  {},\n  {}\n ]},\n {}\n]", "2:{} 3:bad 4:bad 5:bad 6:bad 7:{}"},
		{"an array of other things has no rows", "[\n 1,\n {},\n 2\n]", "1:bad 2:bad 3:bad 4:bad 5:bad"},
	})
}

func TestALimitCostsOneRow(t *testing.T) {
	checkSplits(t, Options{MaxRowBytes: 12, MaxDepth: 2}, []splitCase{
		{"size, on lines", "{\"a\":\"1234\"}\n{\"a\":\"12345\"}\n{}", `1:{"a":"1234"} 2:bad 3:{}`},
		{"size, in an array", `[{"a":"1234"},{"a":"12345"},{}]`, `1:{"a":"1234"} 1:bad 1:{}`},
		{"size, of the array after a cut one", "[{},\n[{},{},{},{},{}]", "1:{} 2:bad 2:{} 2:{} 2:{} 2:{} 2:{}"},
		{"size, of a cut element and those that fit on to it", "[\n{\"\":[\n{},\n{},\n{},\n{}\n]", "2:bad 3:{} 4:{} 5:{} 6:{}"},
		{"depth, on lines", "{\"a\":[]}\n{\"a\":[[]]}\n{}", `1:{"a":[]} 2:bad 3:{}`},
		{"depth, in an array, which adds none", `[{"a":[]},{"a":[[]]},{}]`, `1:{"a":[]} 1:bad 1:{}`},
	})
}
