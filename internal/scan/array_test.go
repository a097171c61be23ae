package scan

import (
	"strings"
	"testing"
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
		{"a syntax error ends the run", "[{},\n{x},{}]\n{}", "1:{} 2:broken"},
		{"also in an element being skipped", `[{"a":1e999,x}]`, "1:bad 1:broken"},
		{"a missing comma", "[{} {}]", "1:{} 1:broken"},
		{"a trailing comma", "[{},]", "1:{} 1:broken"},
		{"a cut array", "[{},", "1:{} 1:broken"},
		{"a cut element", `[{"a":`, "1:broken"},
	})
}

func TestALimitCostsOneRow(t *testing.T) {
	checkSplits(t, Options{MaxRowBytes: 12, MaxDepth: 2}, []splitCase{
		{"size, on lines", "{\"a\":\"1234\"}\n{\"a\":\"12345\"}\n{}", `1:{"a":"1234"} 2:bad 3:{}`},
		{"size, in an array", `[{"a":"1234"},{"a":"12345"},{}]`, `1:{"a":"1234"} 1:bad 1:{}`},
		{"depth, on lines", "{\"a\":[]}\n{\"a\":[[]]}\n{}", `1:{"a":[]} 2:bad 3:{}`},
		{"depth, in an array, which adds none", `[{"a":[]},{"a":[[]]},{}]`, `1:{"a":[]} 1:bad 1:{}`},
	})
}
