package bind

import (
	"database/sql"
	"encoding/json"
	"log/slog"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/sample"
)

type Inner struct{ Deep, Other int }

type hidden struct{ Unreachable int }

type target struct {
	*Inner
	*hidden
	ID      int `json:"ID"`
	Small   int8
	Size    uint64
	Ratio   float32
	Float   float64
	On      bool
	Text    *string
	Quoted  int `json:"quoted,string"`
	Skipped int `json:"-"`
	When    time.Time
	Address netip.Addr
	Price   json.Number
	Raw     json.RawMessage
	Bytes   []byte
	Pair    [2]int
	List    []Inner
	ByName  map[string]Inner
	ByID    map[int]bool
	ByAddr  map[netip.Addr]int
	Any     any
	Next    *target
}

func into(text string) (got target, err error) {
	err = Into(reflect.ValueOf(&got).Elem(), text)
	return got, err
}

func TestItAgreesWithEncodingJSON(t *testing.T) {
	for _, text := range []string{
		`{}`,
		`{"deep":1,"id":2,"Small":-128,"Size":18446744073709551615,"Ratio":0.1,"On":true,"Text":"\u00e9","quoted":"7","Skipped":1,"unknown":[{}]}`,
		`{"When":"2026-03-01T12:00:00+01:00","Address":"::1","Price":12345678901234567.89,"Raw":{"z":1.10, "a":2},"Bytes":"aGk="}`,
		`{ "Pair": [1], "List": [ {"Deep": 1}, null ], "ByName": {"a": {"Other": 2}}, "ByID": {"-4": true}, "ByAddr": {"::1": 1}, "Any": [1, {"a": null}] }`,
		`{"ID":null,"Text":null,"quoted":null,"When":null,"Raw":null,"List":null,"ByName":null,"Any":null}`,
		`{"List":[],"ByName":{},"Bytes":[1,2]}`,
		`{"Size":1,"Small":2,"ID":3,"small":4,"Small":5,"Any":6,"On":false,"When":"2026-03-01T12:00:00.25Z"}`,
		`{"Next":{"ID":1,"Next":{"List":[` + strings.Repeat(`{"Deep":1},`, 20) + `{}]}}}`,
		`{"When":1}`, `{"When":"2026-03-01"}`, `{"Text":true}`,
		`{"Small":128}`, `{"Size":-1}`, `{"ID":1.5}`, `{"ID":"1"}`, `{"Ratio":1e39}`, `{"On":1}`, `{"quoted":7}`, `{"When":"soon"}`,
		`{"List":{}}`, `{"List":[1]}`, `{"ByID":{"x":true}}`, `{"ByName":{"a":1}}`, `{"Unreachable":1}`,
	} {
		var want target
		wantErr := json.Unmarshal([]byte(text), &want)
		got, err := into(text)
		require.Equal(t, wantErr == nil, err == nil, "%s: %v", text, err)
		if err == nil {
			assert.Equal(t, want, got, text)
		}
	}
}

func TestWhereItDiffersFromEncodingJSON(t *testing.T) {
	for text, want := range map[string]target{
		`{"ID":2,"id":1}`: {ID: 2},
		`{"ID":1e2}`:      {ID: 100},
		`{"ID":1,"ID":null,"ByName":{"a":{}},"ByName":{"b":{"Deep":1},"b":{"Other":2}}}`: {ByName: map[string]Inner{"b": {Other: 2}}},
		`{"Any":9007199254740993,"Float":-Infinity}`:                                     {Any: int64(9007199254740993), Float: math.Inf(-1)},
	} {
		got, err := into(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	_, err := into(`{"Pair":[1,2,3]}`)
	assert.EqualError(t, err, `field "Pair": 3 elements do not fit [2]int`)
}

func TestTypesThatAreReadInTheirOwnWay(t *testing.T) {
	type (
		instant time.Time
		row     struct {
			Name    sql.NullString
			Inner   sql.Null[Inner]
			Float   *big.Float
			Level   slog.Level
			Address netip.Addr
			At      instant
			Stamp   *sample.Timestamp
			Took    sample.Duration
			Err     error
		}
	)
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]row{
		`{"Name":"a","Inner":{"Deep":1,"Other":2}}`: {Name: sql.NullString{String: "a", Valid: true}, Inner: sql.Null[Inner]{V: Inner{1, 2}, Valid: true}},
		`{"Name":null,"Inner":{}}`:                  {Inner: sql.Null[Inner]{Valid: true}},
		`{"At":"2026-03-01T12:00:00Z","Stamp":"2026-03-01T12:00:00Z","Took":-1500000000}`: {
			At: instant(noon), Stamp: sample.NewTimestamp(noon), Took: sample.Duration{Seconds: -1, Nanos: -5e8},
		},
		// What encoding/json writes for them is read too.
		`{"Name":{"String":"a"},"Inner":{"V":{"Deep":1},"Valid":false},"Stamp":{"seconds":1},"Took":{"nanos":2}}`: {
			Name: sql.NullString{String: "a"}, Inner: sql.Null[Inner]{V: Inner{Deep: 1}}, Stamp: &sample.Timestamp{Seconds: 1}, Took: sample.Duration{Nanos: 2},
		},
	} {
		var got row
		require.NoError(t, Into(reflect.ValueOf(&got).Elem(), text))
		assert.Equal(t, want, got, text)
	}

	var got row
	require.NoError(t, Into(reflect.ValueOf(&got).Elem(), `{"Float":2.5}`))
	assert.Equal(t, "2.5", got.Float.String())
	for _, text := range []string{`{"Name":1}`, `{"Level":4}`, `{"Address":1}`, `{"At":"soon"}`, `{"Stamp":1}`, `{"Took":0.5}`, `{"Err":1}`} {
		assert.Error(t, Into(reflect.ValueOf(new(row)).Elem(), text), text)
	}
}
