package semantics

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/gotype"
)

func TestStructsAgreeWithEncodingJSON(t *testing.T) {
	type (
		Base   struct{ ID, Name int }
		Rival  struct{ ID, Other int }
		Tagged struct {
			X int `json:"ID"`
		}
		hidden struct{ Shown, secret int }
		Left   struct{ Base }
		Right  struct{ Base }
		Far    struct {
			Pad int
			*Base
		}
		Chain struct {
			*Chain
			N int
		}
		Number int
	)
	// Built at run time, because vet refuses a malformed tag.
	oddTags := reflect.StructOf([]reflect.StructField{
		{Name: "A", Type: anyType, Tag: `json:"a\\b"`}, {Name: "B", Type: anyType, Tag: `json:"-,"`}, {Name: "C", Type: anyType, Tag: `json:"é $1"`},
	})
	for reason, x := range map[string]any{
		"tags rename and hide": struct {
			B int `json:"b"`
			A int `json:"-"`
			c int
		}{1, 2, 3},
		"odd tags": reflect.Zero(oddTags).Interface(),
		"the string option quotes scalars only": struct {
			I      int         `json:",string"`
			S      string      `json:",string"`
			P, Nil *bool       `json:",string"`
			N      json.Number `json:",string"`
			M      textByte    `json:",string"`
		}{1, `a"b`, new(true), nil, "2.5", 1},
		"embedded fields are promoted in place": struct {
			A int
			Base
			Z int
		}{1, Base{2, 3}, 4},
		"the shallower field wins": struct {
			Base
			ID string
		}{Base{1, 2}, "outer"},
		"a tie hides both": struct {
			Base
			Rival
		}{Base{1, 2}, Rival{3, 4}},
		"a tag breaks a tie": struct {
			Base
			Tagged
		}{Base{1, 2}, Tagged{3}},
		"one type reached twice is a tie": struct {
			Left
			Right
		}{},
		"an unexported struct still promotes": struct{ hidden }{hidden{1, 2}},
		"embedded pointers are followed": struct {
			A int
			*Far
		}{1, &Far{2, &Base{3, 4}}},
		"a nil embedded pointer has no fields": struct {
			A int
			*Far
		}{1, &Far{2, nil}},
		"a type may embed itself":           Chain{&Chain{nil, 1}, 2},
		"an embedded non-struct is a field": struct{ Number }{1},
		"a tagged embedded struct is a field": struct {
			Base `json:"base"`
		}{},
		"a marshaler is promoted": struct {
			byValue
			A int
		}{},
		"a field of a value has no address": struct{ P byPointer }{},
		"a field behind a pointer has one":  &struct{ P byPointer }{},
		"many fields":                       struct{ A, B, C, D, E, F, G, H, I, J, K, L, M int }{M: 13},
	} {
		t.Run(reason, func(t *testing.T) { assertMeansItsJSON(t, x) })
	}
}

func TestKindOf(t *testing.T) {
	for _, x := range []any{noon, json.Number("1"), uint8(1), "", []byte{}, netip.Addr{}, true, [1]int{}, array{}, struct{}{}, map[int]int{}, noForm} {
		assert.Equal(t, Of(x).Kind(), Kind(gotype.KindOf(reflect.TypeOf(x))), "%T", x)
	}
	assert.Equal(t, KindBad, Kind(gotype.KindOf(reflect.TypeFor[json.RawMessage]())), "it depends on the value")
}
