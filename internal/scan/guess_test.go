package scan

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// nestedRow has objects inside that begin as it does, and strings that look like the end of a row.
const nestedRow = `{"id":1,"s":"\"},{\\","kids":[{"id":2,"kids":[{"id":3},{"id":4}]},{"id":5}],"t":"}]},{x"}`

func TestGuessesAreRightOnceRowsHaveBeenSeen(t *testing.T) {
	options, prefixed, reply := defaults, defaults, defaults
	prefixed.SkipPrefix, reply.Reply = true, true
	indented := strings.ReplaceAll(nestedRow, `[{"id"`, "[\n\t\t{\"id\"")
	for name, c := range map[string]struct {
		s               Splitter
		start, row, gap string
	}{
		"lines":                     {Splitter{Scanner: newScanner(options)}, "", nestedRow, "\n"},
		"indented lines":            {Splitter{Scanner: newScanner(options)}, " ", nestedRow, "\r\n "},
		"lines among junk":          {Splitter{Scanner: newScanner(options)}, "", nestedRow, "\njunk\n"},
		"prefixed lines among junk": {Splitter{Scanner: newScanner(prefixed)}, "", "web | " + nestedRow, "\njunk\n"},
		"prefixes allowed, unused":  {Splitter{Scanner: newScanner(prefixed)}, "", indented, "\n"},
		"objects that span lines":   {Splitter{Scanner: newScanner(options)}, "", indented, "\n"},
		"objects on one line":       {Splitter{Scanner: newScanner(options)}, "", nestedRow, ""},
		"an array on one line":      {Splitter{Scanner: newScanner(options)}, "[", nestedRow, ", "},
		"an element on each line":   {Splitter{Scanner: newScanner(options)}, "[", nestedRow, ",\n"},
		"an indented array":         {Splitter{Scanner: newScanner(options)}, "[\n\t", indented, ",\n\t"},
		"an envelope":               {envelopeSplitter(reply), `{"a":{"b":[`, nestedRow, ","},
	} {
		input := c.start + strings.Repeat(c.row+c.gap, 8)
		for cut := 3 * len(c.row); cut < 5*len(c.row); cut++ {
			s := c.s
			s.Restart(Layout{}, 0)
			drain(&s, input[:cut], false)
			s.CanWait = true // not before, or the short array would be held
			layout := s.Layout()
			start := cut + layout.NextStart(input[cut:])
			require.Less(t, start, len(input), "%s, cut at %d", name, cut)
			drainBefore(&s, input[cut:start], input[start])
			require.True(t, s.Confirms(layout, input[start]), "%s, cut at %d", name, cut)
		}
	}
}

func TestNoLikelyPlace(t *testing.T) {
	for chunk, layout := range map[string]Layout{
		"\n {}": {}, "\n{}\n": {column: 2}, `1,2,{`: {midLine: true}, `{"a":1}`: {midLine: true, Longest: maxGuessDistance},
	} {
		assert.Equal(t, len(chunk), layout.NextStart(chunk), chunk)
	}
}

// Any layout is tried at any place, so most guesses are wrong.
func TestAConfirmedGuessChangesNothing(t *testing.T) {
	tokens := []string{
		`{"a":1}`, `{"a":1},`, `{"a":1},`, `[{"a":1},`, "{\"a\":\n1}", `{"a":{"b":[`, `{"a":{"b":[{},`, `{}]}}`, `{}]`, `{"a":`, `{"`, "{", "}",
		"[", "]", ",", "\n", "\n", "\n", " ", "x", `"`, `{"a":1e999},`, bom, "\x00", "\n {}", "\n{}",
	}
	type place struct {
		within     container
		inEnvelope bool
	}
	dice, confirmed := rand.New(rand.NewPCG(1, 2)), map[place]int{}
	for range 200_000 {
		var input string
		for range dice.IntN(12) {
			input += tokens[dice.IntN(len(tokens))]
		}
		options := Options{SkipPrefix: dice.IntN(3) == 0, Reply: dice.IntN(2) == 0, MaxRowBytes: 12 + 50*dice.IntN(2), MaxDepth: 4}
		newSplitter := func() Splitter { return Splitter{Scanner: newScanner(options)} }
		layout := Layout{within: container(dice.IntN(2)), midLine: dice.IntN(2) == 0}
		if dice.IntN(2) == 0 {
			newSplitter = func() Splitter { return envelopeSplitter(options) }
		}
		layout.prefixed = options.SkipPrefix && layout.within == topLevel && !layout.midLine
		if !layout.prefixed && !layout.midLine {
			layout.column = dice.IntN(2)
			layout.indent = layout.column
		}
		start := dice.IntN(len(input) + 1)
		start += layout.NextStart(input[start:])
		if start == len(input) {
			continue
		}
		before, after, end := newSplitter(), newSplitter(), start+1+dice.IntN(len(input)-start)
		before.CanWait, after.CanWait = true, true
		got := drainBefore(&before, input[:start], input[start])
		if dice.IntN(4) > 0 {
			layout.history = before.history
		}
		if isBroken(got) || !before.Confirms(layout, input[start]) {
			continue
		}
		confirmed[place{layout.within, layout.within == inArray && layout.array.inEnvelope}]++
		after.Restart(layout, int64(start))
		guessed := drain(&after, input[start:end], false)
		lines, columns := after.Follow(&before, layout)
		for _, e := range guessed {
			if e.line == 1 {
				e.column += columns
			}
			e.line += lines
			got = append(got, e)
		}
		if !isBroken(got) {
			got = append(got, drain(&after, input[end:], true)...)
		}
		require.Equal(t, splitWith(newSplitter(), input, len(input)), got, "%q from %d to %d, %+v, %+v", input, start, end, layout, options)
	}
	for _, p := range []place{{topLevel, false}, {inArray, false}, {inArray, true}} {
		assert.Greater(t, confirmed[p], 20, p)
	}
}

func BenchmarkNextStart(b *testing.B) {
	for name, layout := range map[string]Layout{"by line": {}, "short rows": {midLine: true, Longest: 400}, "long rows": {midLine: true, Longest: 20_000}} {
		chunk := strings.Repeat(nestedRow+"\n", 1000)[1:]
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				layout.NextStart(chunk)
			}
		})
	}
}
