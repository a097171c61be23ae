package scan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
)

// decoderOf returns the reference decoder that has the limits of some options.
func decoderOf(options []winnow.InputOption) sample.Decoder {
	format := source.Format{MaxRowBytes: sample.DefaultDecoder.MaxBytes, MaxDepth: sample.DefaultDecoder.MaxDepth}
	for _, option := range options {
		option(&format)
	}
	return sample.Decoder{Lenient: format.Lenient, MaxBytes: format.MaxRowBytes, MaxDepth: format.MaxDepth}
}

// fuzzRowsToLearn is more rows than the scanner needs to learn a shape.
const fuzzRowsToLearn = 5

// The options of FuzzScanner, one bit each.
const (
	fuzzLenient uint8 = 1 << iota
	fuzzShallow
	fuzzShort
	fuzzSkipPrefix
	fuzzAt
	fuzzSelect
	fuzzOneLine
	fuzzArray
)

// fuzzStream lays rows out as chosen.
func fuzzStream(texts []string, chosen uint8) string {
	gap := "\n"
	if chosen&fuzzOneLine != 0 {
		gap = ""
	}
	switch {
	case chosen&fuzzArray == 0:
		return strings.Join(texts, gap)
	case chosen&fuzzAt == 0:
		return "[" + strings.Join(texts, ","+gap) + "]"
	}
	return `{"b":[` + strings.Join(texts, ","+gap) + "]}"
}

func fuzzOptions(chosen, limit uint8) (options []winnow.InputOption) {
	for bit, option := range []winnow.InputOption{
		winnow.Lenient(), winnow.MaxDepth(1 + int(limit%4)), winnow.MaxRowBytes(2 + int(limit)), winnow.SkipPrefix(), winnow.At("b"),
	} {
		if chosen>>bit&1 == 1 {
			options = append(options, option)
		}
	}
	return options
}

// FuzzScanner makes its row by patching a template, so that the row strays from
// a shape that the scanner has learned.
func FuzzScanner(f *testing.F) {
	add := func(template, patch string, at, cut, chosen uint8) {
		f.Add(template, patch, at, cut, chosen, uint8(30), uint8(6))
	}
	for i, e := range sample.Seeds(f) {
		add(e.Input, "", 0, 0, uint8(i))
	}
	for _, value := range []string{
		`-0`, `01`, `1.`, `-`, `1e308`, `1e309`, `1e-999`, `9007199254740992`, `-9007199254740993`, `9223372036854775808`,
		`18446744073709551616`, strings.Repeat("9", 309), "0." + strings.Repeat("1", 998), "0." + strings.Repeat("1", 999),
		`true`, `nul`, `NaN`, `-Infinity`, `\ud83d\ude00\ud800`, `\u12`, `\"`, "é", "\xed\xa0\x80", "\xff", "\t", "\n", `1,"a":2`,
		strings.Repeat("[", 511) + strings.Repeat("]", 511), strings.Repeat("[", 512) + strings.Repeat("]", 512),
	} {
		for _, chosen := range []uint8{fuzzSelect, fuzzLenient, fuzzSelect | fuzzOneLine | fuzzArray} {
			const template = `{"a":1,"s":"x","b":{"c":[2,{}],"d":null}}`
			add(template, value, uint8(strings.Index(template, "1")), 1, chosen)
			add(template, value, uint8(strings.Index(template, "x")), 1, chosen)
		}
	}
	add("\uFEFF{\n \"b\": [\n{\"a\": 1}, 2]\r\n}", "", 0, 0, fuzzAt)
	add(`web-1 | {"a":1}`, "[] ", 0, 0, fuzzSkipPrefix)
	add(`[{"a":[[[1]]]},{"s":"longer than the limit on a row"}]`, "", 0, 0, fuzzShallow|fuzzShort)

	f.Fuzz(func(t *testing.T, template, patch string, at, cut, chosen, limit, batch uint8) {
		start := int(at) % (len(template) + 1)
		row := template[:start] + patch + template[min(start+int(cut), len(template)):]
		texts := append(slices.Repeat([]string{template}, fuzzRowsToLearn), row, template)

		if chosen&fuzzLenient == 0 || !strings.Contains(template+row, "NaN") && !strings.Contains(template+row, "Infinity") {
			fuzzCheckRows(t, texts, fuzzOptions(chosen&^(fuzzSkipPrefix|fuzzAt), limit))
		}

		query, options := "", fuzzOptions(chosen, limit)
		if chosen&fuzzSelect != 0 {
			query = "select a, b.c, number(s)"
		}
		stream, size := fuzzStream(texts, chosen), 1+int(batch)
		want := trial.Transcript(t, winnow.FromBytes([]byte(stream), options...).Workers(1), query)
		require.Equal(t, want, trial.Transcript(t, trial.InBatchesOf(winnow.FromJSON(strings.NewReader(stream), options...).Workers(1), size), query), "in chunks")
		require.Equal(t, want, trial.Transcript(t, trial.InBatchesOf(winnow.FromBytes([]byte(stream), options...).Workers(3), size), query), "with workers")
	})
}

// fuzzCheckRows requires that just the valid texts are accepted, and that they decode rightly.
func fuzzCheckRows(t *testing.T, texts []string, options []winnow.InputOption) {
	filter, err := winnow.Compile(winnow.And(), options...)
	require.NoError(t, err)
	var stream []byte
	var row winnow.Row
	var valid bool
	want := []winnow.Row{}
	for i, text := range texts {
		if i == 0 || text != texts[i-1] {
			row, valid = decoderOf(options).DecodeRow(text)
		}
		accepted, err := filter.MatchJSON([]byte(text))
		require.True(t, accepted == valid && valid == (err == nil), "text %d, %q: valid is %v, and MatchJSON gave %v, %v", i, text, valid, accepted, err)
		if valid {
			stream, want = append(append(stream, text...), '\n'), append(want, row)
		}
	}
	rows := winnow.FromBytes(stream, options...)
	require.Equal(t, trial.Result{Rows: want}, trial.Run(rows))

	// A field is read from where the scanner noted it, which a whole row is not.
	var paths []string
	for _, row := range want {
		for key := range row {
			paths = append(paths, winnow.Key(key))
		}
	}
	if slices.Sort(paths); len(paths) > 0 {
		require.Equal(t, trial.Result{Rows: want}, trial.Run(rows.Select(slices.Compact(paths)...)), "field by field")
	}
}
