package winnowbeam

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/distributed"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// damagedDocument draws raw input in any layout, and spoils a few places.
func damagedDocument(g sample.Gen) (text string) {
	for range 1 + g.Rand.IntN(3) {
		document, _ := g.Document(g.Rows(5))
		text += document + "\n"
	}
	for range g.Rand.IntN(4) {
		at := g.Rand.IntN(len(text))
		end := min(at+sample.Pick(g, 0, 0, 1, 40), len(text)-1)
		text = text[:at] + sample.Pick(g, "\n", "}\n", "}\n{", "]\n", "\n  {}\n", "}\n[", "}\nweb | ", "\"", "{\n", "x}\n\uFEFF\n  {}\n") + text[end:]
	}
	return text
}

// answerOfChunks reads a text in spans and chunks of random sizes, each with so much context.
func answerOfChunks(t *testing.T, g sample.Gen, text string, context int64, option winnow.InputOption) (got trial.Answer) {
	q, _, err := newQuery(nil, []winnow.InputOption{option}, time.Time{})
	require.NoError(t, err)
	worker, err := q.newWorker(0)
	require.NoError(t, err)
	worker.OnRow = func(row string) { got.Rows = append(got.Rows, row) }
	worker.OnBad = func(*distributed.Rejected) { got.Bad++ }
	var joined string
	for start := 0; start < len(text); {
		s := span{Start: int64(start), End: math.MaxInt64}
		start += 1 + g.Rand.IntN(400)
		if start < len(text) {
			s.End = int64(start)
		}
		require.NoError(t, s.cut(strings.NewReader(text), sizes{sample.Pick[int64](g, 1, 1, 500), context, usualSizes.longest}, func(c chunk) {
			assert.Equal(t, int64(len(joined)), c.Offset+int64(c.From))
			joined += string(c.Text[c.From:c.To])
			got.Failed = worker.TakeLines(string(c.Text), c.From, c.To) != nil || got.Failed
		}))
	}
	assert.Equal(t, text, joined)
	slices.Sort(got.Rows)
	return got
}

func TestPropertyChunksHaveTheRowsOfTheirFile(t *testing.T) {
	trial.ForAll(t, 1000, func(g sample.Gen) error {
		text, option := damagedDocument(g), sample.Pick(g, nil, nil, winnow.SkipPrefix(), winnow.At("items"), winnow.MaxRowBytes(300))
		context := int64(len(text))
		if g.Rand.IntN(4) == 0 { // only damage needs any
			text, _ = g.Document(g.Rows(10))
			context, option = g.Rand.Int64N(200), nil
		}
		if got, want := answerOfChunks(t, g, text, context, option), trial.Local(nil, text, option); !got.Equal(want) {
			return fmt.Errorf("%s\nwant %+v\ngot  %+v", text, want, got)
		}
		return nil
	})
}

func TestChunksAreBounded(t *testing.T) {
	whole, size, chunks := span{End: math.MaxInt64}, sizes{chunk: 20, context: 20, longest: 100}, 0
	require.NoError(t, whole.cut(iotest.OneByteReader(strings.NewReader(strings.Repeat("{\n  \"a\": 1\n}\n", 100))), size, func(c chunk) {
		assert.Equal(t, 26, c.To-c.From)
		assert.LessOrEqual(t, len(c.Text), 26+26+1)
		chunks++
	}))
	assert.Equal(t, 50, chunks)
	err := whole.cut(strings.NewReader("[\n"+strings.Repeat("{},\n", 100)), size, func(chunk) {})
	assert.ErrorContains(t, err, "no row begins in the first column in the 100 bytes from byte 0")
}

func TestAFileThatHasShrunkSinceItWasListedIsAnError(t *testing.T) {
	for _, s := range []span{{Start: 0, End: 10}, {Start: 10, End: math.MaxInt64}, {Start: 20_000, End: math.MaxInt64}} {
		assert.ErrorIs(t, s.cut(strings.NewReader("{}\n{}\n"), usualSizes, func(chunk) {}), errChanged, s)
	}
}

func gzipped(t *testing.T, text string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.Bytes()
}

func TestReadTakesEveryFileAndPlacesBadRows(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string][]byte{
		"lines":  []byte("\ufeff{\"n\":1}\r\n\r\n{\"n\":2}\r\n{\"n\":\r\n{\"n\":4}"),
		"pretty": []byte("{\n  \"n\": 8,\n  \"inside\": [\n    {\"n\": 1000}\n  ]\n}\n{\n  \"n\": 16\n}\n"),
		"packed": gzipped(t, strings.Repeat("{\"n\":0}\n", 100)+"{\"n\":32} {\"n\":true}\n"),
		"empty":  nil,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	j := newJob(t)
	got := j.apply(parse(t, `stats count(), sum(n)`), read(j.Scope, filepath.Join(dir, "*"), 8))
	require.NoError(t, j.run())
	assert.Equal(t, []string{`{"count":106,"sum_n":63}`}, got.rows)
	var messages []string
	for _, bad := range got.bad {
		messages = append(messages, strings.TrimPrefix(bad.String(), dir+string(filepath.Separator)))
	}
	assert.ElementsMatch(t, []string{
		`lines, byte 23: the JSON is cut short: {"n": `,
		`packed, byte 809: n: sum takes numbers, not the boolean true: {"n":true}`,
	}, messages)
}

func TestReadFailsRatherThanLoseRows(t *testing.T) {
	packed := gzipped(t, strings.Repeat("{}\n", 100))
	for pattern, want := range map[string]string{
		file(t, string(packed[:len(packed)-9])): `rows.json": unexpected EOF`,
		filepath.Join(t.TempDir(), "**", "*"):   "only one level",
		filepath.Join(t.TempDir(), "*"):         "no file matches",
	} {
		j := newJob(t)
		j.apply(nil, Read(j.Scope, pattern))
		assert.ErrorContains(t, j.run(), want)
	}
}
