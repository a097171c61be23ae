package field_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

func TestFunctionsMapTheItems(t *testing.T) {
	checkFields(t, []fieldCase{
		{"one value", "number(a)", `{"a":"1"}`, `1`},
		{"each item", "number(a)", `{"a":["1",null,"-","x",[2]]}`, `<1 bad>`},
		{"items across an array", "number(a.b)", `{"a":[{"b":["1","2"]},{"b":"3"}]}`, `<1 2 3>`},
		{"no items, no value", "number(a)", `{"a":[]}`, ``},
		{"an object is no number", "number(a)", `{"a":{}}`, `bad`},
		{"a second array stays bad", "text(a.b)", `{"a":[[1]]}`, `<bad>`},
		{"functions nest", "bucket(duration(a), 60)", `{"a":"2m3s"}`, `120`},
		{"a unit", `datetime(a, "ms")`, `{"a":1500}`, `"1970-01-01T00:00:01.5Z"`},
		{"a zone", `bucket(datetime(a, "Europe/Oslo"), 5m)`, `{"a":"2026-03-01 13:04"}`, `"2026-03-01T12:00:00Z"`},
		{"len of the value, not its items", "len(a)", `{"a":["abc","d"]}`, `2`},
		{"len of each value reached", "len(a.b)", `{"a":[{"b":[1,2]},{"b":"é"},{"b":null}]}`, `<2 1>`},
		{"text looks everywhere", "text(.)", `{"b":[1,null],"a":{"c":true}}`, `<"true" "1">`},
		{"a path after json", "json(a).b", `{"a":"{\"b\":1}"}`, `1`},
		{"which may cross an array", "json(a).b", `{"a":"[{\"b\":1}]"}`, `<1>`},
		{"decoding takes no items", "json(a)", `{"a":"[1]"}`, `[1]`},
		{"json of each item", "json(a).b", `{"a":["{\"b\":1}","prose",{"b":2}]}`, `<1 2>`},
		{"broken JSON stays bad", "json(a).b", `{"a":"{\"b\""}`, `bad`},
	})
}

func TestItemsStopsWhenAsked(t *testing.T) {
	for _, list := range []string{`[1,2]`, `[[1,2],3]`} {
		for item := range (field.Result{Value: semantics.Raw(list), Many: true}).Items {
			assert.Equal(t, "1", show(item, false))
			break
		}
	}
}
