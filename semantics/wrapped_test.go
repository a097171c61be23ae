package semantics

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNumberReadsWhatMongoDBWraps(t *testing.T) {
	for text, want := range map[string]string{
		`{"$numberInt":"5"}`:                    "5",
		`{"$numberLong":"9007199254740993"}`:    "9007199254740993",
		`{"$numberLong":5}`:                     "5",
		`{"$numberDouble":"-Infinity"}`:         "-Infinity",
		`{"$numberDecimal":"1.5E+3"}`:           "1500",
		`{"$numberInt":"1", "$numberInt":"2"}`:  "2",
		`{"$numberInt":"NaN"}`:                  "bad",
		`{"$numberInt":"1", "$numberLong":"1"}`: "bad",
		`{"$numberInt":"1", "a":1}`:             "bad",
		`{"numberInt":"1"}`:                     "bad",
		`{"$oid":"1"}`:                          "bad",
		`{}`:                                    "bad",
	} {
		assert.Equal(t, want, show(ReadNumber(Raw(text))), text)
		assert.Equal(t, want, show(ReadNumber(Of(decodeRaw(text)))), text)
	}
}

func TestOnlyAScalarSorts(t *testing.T) {
	assert.Nil(t, String("a").SortFault())
	assert.Equal(t, "datetime", Raw(`{"$date":0}`).SortFault().Function)
	assert.Equal(t, "name a value inside it", Raw(`[1]`).SortFault().Fix)
}
