// Package sample generates rows, their spellings and queries, for tests, and
// loads the cases in testdata. It uses the standard library alone, so a model
// that evaluates its syntax trees shares no code with the engine.
//
// A value is nil, a bool, an int, an int64, a uint64, a json.Number that holds
// a larger integer, a float64, a string, a time.Time, an []any or a
// map[string]any.
package sample

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"time"
)

// A Gen draws samples. They come from small pools, so that values often meet
// again as ties, groups and matches.
type Gen struct {
	Rand      *rand.Rand
	Times     bool // values may be a time.Time, which JSON text cannot hold
	NonFinite bool // values may be NaN, infinite or not UTF-8, which only lenient JSON can hold
	Params    bool // queries may have parameters, which their text alone cannot hold
}

// Pick returns one of some things.
func Pick[T any](g Gen, from ...T) T { return from[g.Rand.IntN(len(from))] }

func (g Gen) oneIn(n int) bool { return g.Rand.IntN(n) == 0 }

// several draws from least to most things.
func several[T any](g Gen, least, most int, draw func() T) []T {
	things := make([]T, least+g.Rand.IntN(most-least+1))
	for i := range things {
		things[i] = draw()
	}
	return things
}

var edgeNumbers = []any{
	0.0, math.Copysign(0, -1), 0.1, 0.3, -0.5, 1e-7, 1e21, 1e100, -1e100,
	math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64,
	int64(1<<53 - 1), int64(1 << 53), int64(1<<53 + 1), int64(-1<<53 - 1),
	float64(1<<53 - 1), float64(1 << 53), float64(1<<53 + 2), float64(-1 << 53),
	int64(math.MaxInt64), int64(math.MinInt64), uint64(1 << 63), uint64(math.MaxUint64),
	float64(1 << 63), float64(-1 << 63), float64(1 << 64),
	json.Number("18446744073709551616"), json.Number("-9223372036854775809"),
	json.Number("1000000000000000000000000000001"),
}

// Number draws a number, often one at the edge of a representation.
func (g Gen) Number() any {
	switch n := g.Rand.IntN(20); {
	case n < 2 && g.NonFinite:
		return Pick(g, math.NaN(), math.NaN(), math.Inf(1), math.Inf(-1))
	case n < 7:
		return Pick(g, edgeNumbers...)
	case n < 8:
		return g.Rand.NormFloat64() * 1000
	case n < 10:
		return float64(g.Rand.IntN(9)-2) / 2
	case n < 13:
		return Pick(g, 10.1, 20.2, 19.99, -0.07, 0.000123456789012345, 1234567890123.45, 1.5e-20, 0.30000000000000004)
	}
	return g.Rand.IntN(6) - 1
}

func (g Gen) word() any {
	if g.NonFinite && g.oneIn(12) {
		return Pick(g, "a\xe9", "a\xe8", "A\xe9", "\xff\xff") // Latin-1, say
	}
	if !g.oneIn(3) {
		return Pick(g, "a", "A", "b", "ab", "aB", "ba", "")
	}
	// U+212A and U+017F fold to k and s. U+FF5E and the emoji swap places in UTF-16.
	return Pick(g, "k", "\u212a", "S", "\u017f", "ß", "ss", "é", "É", "e\u0301", "σ", "ς", "İ", "i",
		"\uff5e", "😀", "\ufffd", "a\x00", "a\nb", "\t", `a"b`, `a\b`, `\u0061`, "a/b", "<&>", "\u2028",
		"true", "False", "null", "-", "900ms", "now-1h", "2026", "2026-03-01T12", `}{"a":[`, "a line that is longer than a few machine words")
}

func (g Gen) numeral() any {
	return Pick(g, "1", "2", "1.0", "-1", " 0500 ", "+1.5e3", "0.3", "9007199254740993", "18446744073709551616",
		"0", "3", "0.5", "1e0", "1e+21", "01", "", "-", "1e999", "0x10", "1_000", "NaN", "1,5")
}

// wrapped draws a number or a time as MongoDB exports it, or an object that nearly is one.
func (g Gen) wrapped() any {
	wrap := func(key string, inside ...any) any { return map[string]any{key: Pick(g, inside...)} }
	return Pick(g,
		wrap(Pick(g, "$numberInt", "$numberLong"), "1", "2", "9007199254740993", 3, "x"),
		wrap(Pick(g, "$numberDouble", "$numberDecimal"), "1.0", "10.10", "1.5E+3"),
		wrap("$date", "2026-03-01T12:00:00Z", "2026-03-01 12:00", "soon", 5, int64(1772366400250), wrap("$numberLong", "1772366400000", "-1")),
		any(map[string]any{"$numberLong": "1", "$date": 1}),
	)
}

func (g Gen) duration() any {
	return Pick[any](g, "950ms", "1s", "1.5s", "2m3s", "250µs", "-1h", "1h0.1s", "0", 1, 0.95, "5", "1d", "-")
}

// Most of these are one instant, or next to it, or around a change of the clocks in Oslo.
var timeSpellings = []any{
	"2026-03-01", "2026/03/01", "2026-03-01 12:00", "2026-03-01T12:00:00", "2026-03-01T12:00:00Z",
	"2026-03-01t12:00:00z", "2026-03-01T13:00:00+01:00", "2026-03-01 06:30:00 -0530", "2026/03/01 14:00+02",
	"2026-03-01 12:00:00 UTC", "2026-03-01T12:00:00gmt", "2026-03-01T12:00:00.25Z", "2026-03-01 12:00:00,250",
	"2026-03-01T12:00:00.000000001Z", "2026-03-01T11:59:59.999999999Z", "2026-03-02T01:00:00+14:00",
	"01/Mar/2026:13:00:00 +0100", "01/MAR/2026:12:04:59 +0000", "Sun, 01 Mar 2026 12:00:00 GMT",
	"2026-03-01-05:00", "2026-03-01Z", "2026-03-29 01:59", "2026-03-29 03:00", "2026-07-15 12:00",
	"2026-03-01 04:00:00.25 -0800 PST", "2026-03-01 15:00:00 +0300 +03 m=+0.013", "2026-03-01T13:00+01:00[Europe/Oslo]",
	"/Date(1772366400000)/", "/Date(1772366400250+0100)/", "20260301T120000Z", "20260301T130000",
	"2026-03-28T23:30:00Z", "2026-03-29T01:30:00Z", "2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z", "2026-10-25T22:59:59Z",
	"2024-02-29", "1969-12-31T23:59:30Z", "0001-01-01", "9999-12-31T23:59:59.999999999Z",
}

var epochs = []any{
	1772366400, 1772366400.25, int64(1772366400250), int64(1772366400250000), int64(1772366400000000001),
	"1772366400", "1772366400.25", "1772366400250", 1772366400.1234567, 0, -1.5,
	int64(20260301120000), "20260301120000", int64(20261301120000), int64(1e8 - 1), int64(1e8), int64(1e10 - 1), int64(1e10),
	int64(1e13 - 1), int64(1e13), int64(1e16 - 1), int64(1e16), int64(1e11 - 1), int64(1e11), int64(1e14 - 1), int64(1e14), int64(1e17 - 1), int64(1e17),
}

var nearlyTimes = []any{
	"2026-02-29", "2026-13-01", "2026-03-01T24:00", "2026-03-01T12:60", "2026-03/01", "2026-03-01-0042", "2026-03-01-05",
	"0001-01-01T00:00+01:00", "9999-12-31T23:00-01:00", "03/01/2026", "17723664", "soon", "", "-", int64(-1e11 + 1),
}

// Whether these are times depends on the zone.
var localTimes = []any{"2026-03-01 13:00:00 CET", "2026-10-25 02:30:00 CEST", "2026-10-25 02:30 cet", "2026-03-01 08:30 NST", "2026-10-25 02:30", "2026-03-29 02:30"}

func (g Gen) instant() time.Time {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	shift := Pick(g, 0, 0, 0, 1, -1, 250*time.Millisecond, time.Hour, -12*time.Hour)
	return noon.Add(shift).In(Pick(g, time.UTC, time.FixedZone("", 3600), time.FixedZone("", -19800)))
}

func (g Gen) moment() any {
	switch n := g.Rand.IntN(12); {
	case n == 10:
		return Pick(g, localTimes...)
	case n == 11:
		return g.wrapped()
	case n < 4 && g.Times:
		return g.instant()
	case n < 7:
		return Pick(g, timeSpellings...)
	case n < 9:
		return Pick(g, epochs...)
	}
	return Pick(g, nearlyTimes...)
}

func (g Gen) scalar() any {
	constant := func() any { return Pick[any](g, nil, nil, true, false) }
	return Pick(g, g.Number, g.Number, g.Number, g.word, g.word, g.numeral, g.numeral, g.moment, constant, constant)()
}

// Value draws a value of any kind.
func (g Gen) Value() any { return g.nested(2, 4) }

// keys can be joined by dots in several ways, or need quotes or escapes.
var keys = []string{"a", "a", "a", "b", "b", "b", "a.b", "b.a", "a.a", "a.b.a", "0", "a.0", "-1", "A", "é", "x y", `q"\`, ""}

// nested draws a value that, at its top, is an array or object once in so many odds.
func (g Gen) nested(depth, odds int) any {
	inner := func() any { return g.nested(depth-1, 2) }
	switch {
	case depth == 0 || !g.oneIn(odds):
		return g.scalar()
	case g.oneIn(3):
		return several(g, 0, 3, inner)
	}
	object := map[string]any{}
	for range g.Rand.IntN(5) {
		object[Pick(g, keys...)] = inner()
	}
	return object
}
