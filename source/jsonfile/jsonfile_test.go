package jsonfile_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/text/encoding/unicode"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/jsonfile"
	"github.com/winnow/winnow/source/sourcetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// The writers here go to memory, and so cannot fail.

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func zstandard(text string) string {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	return string(w.EncodeAll([]byte(text), nil))
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return wide
	}
}

var packings = map[string]func(string) string{
	"plain": func(text string) string { return text },
	"gzip":  gzipped, "zstd": zstandard,
	"gzip members": func(text string) string {
		return gzipped(text[:len(text)/2]) + gzipped("") + gzipped(text[len(text)/2:])
	},
	"padded gzip": func(text string) string { return gzipped(text) + "\x00\x00\x00" },
	"pzstd": func(text string) string {
		return "P*M\x18\x01\x00\x00\x00x" + zstandard(text[:len(text)/2]) + zstandard(text[len(text)/2:])
	},
	"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE in zstd": func(text string) string { return zstandard(utf16(unicode.BigEndian)(text)) },
}

func save(t testing.TB, name, content string) string {
	require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func TestEveryPackingReadsAsThePlainFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, pack := range packings {
		files := jsonfile.Open([]string{save(t, "a", pack("{\"a\":\"é\"}\r\n")), save(t, "empty", pack("")), save(t, "b", pack("{}\n\noops\n{\"a\":2}"))})
		assert.Equal(t, `{"a":"é"} {} {"a":2} [bad b:3: the text is not a JSON object]`, trial.Outcome(t, files, ""), name)
	}
}

func TestPropertyPushdownKeepsTheAnswers(t *testing.T) {
	t.Chdir(t.TempDir())
	trial.ForAll(t, 4, func(g sample.Gen) error {
		text, _ := g.Document(append(g.Rows(30), map[string]any{}))
		pack := packings[sample.Pick(g, "plain", "gzip members", "pzstd")]
		return sourcetest.Test(t.Context(), jsonfile.Open([]string{save(t, "a", pack(text)), save(t, "b", text)}), trial.Queries(g, 30)...)
	})
}

func TestACutArchiveIsNoShortResult(t *testing.T) {
	for name, pack := range map[string]func(string) string{"gzip": gzipped, "zstd": zstandard} {
		first := pack(strings.Repeat("{\"a\":1}\n", 50))
		whole := first + pack("{}\n")
		for cut := 2; cut < len(whole); cut++ {
			if cut != len(first) { // which is a whole archive
				_, err := winnow.FromSource(jsonfile.Stream("cut", strings.NewReader(whole[:cut]))).SkipBadRows().Count(t.Context())
				assert.ErrorIs(t, err, io.ErrUnexpectedEOF, "%s, cut at %d of %d", name, cut, len(first))
			}
		}
	}
}

func TestZstdMayBeginWithAnyFrameToSkip(t *testing.T) {
	t.Chdir(t.TempDir())
	for kind := range byte(16) {
		packed := string(rune(0x50+kind)) + "*M\x18\x01\x00\x00\x00x" + zstandard("{}")
		assert.Equal(t, "{}", trial.Outcome(t, jsonfile.Open([]string{save(t, "a", packed)}), ""), kind)
		assert.Equal(t, "{}", trial.Outcome(t, jsonfile.Stream("a", strings.NewReader(packed)), ""), kind)
	}
	assert.Equal(t, "{} [bad a:1: the text is not a JSON object]", trial.Outcome(t, jsonfile.Stream("a", strings.NewReader("Q*\n{}")), ""))
}

func TestAFileThatIsFilledAgainIsNotSpliced(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"plain", "UTF-16LE"} {
		log := func(run int) string {
			return packings[name](strings.Repeat(fmt.Sprintf("{\"run\":%d}\n", run), 100_000*run))
		}
		refill := sync.OnceFunc(func() { save(t, "a", log(2)) })
		var last error
		for row, err := range winnow.FromSource(jsonfile.Open([]string{save(t, "a", log(1))})).Workers(1).Iter(t.Context()) {
			refill()
			require.NotEqual(t, 2.0, row["run"], name)
			last = err
		}
		assert.ErrorContains(t, last, "rewritten while it was being read", name)
	}
}

func TestARotationBetweenTwoFilesIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, rotate := range map[string]func() error{
		"rename":       func() error { return os.Rename(save(t, "new", "{}{}"), "log") },
		"copytruncate": func() error { return os.Truncate("log", 0) },
	} {
		var last error
		for _, last = range winnow.FromSource(jsonfile.Open([]string{save(t, "log.1", "{}"), save(t, "log", "{}")})).Iter(t.Context()) {
			require.NoError(t, rotate())
		}
		assert.ErrorContains(t, last, `"log" was rotated, replaced or truncated`, name)
	}
}

func TestAHugeWindowIsRefused(t *testing.T) {
	const frame = "\x28\xB5\x2F\xFD\x00\x98\x11\x00\x00{}" // 512 MiB
	assert.Contains(t, trial.Outcome(t, jsonfile.Stream("x", strings.NewReader(frame)), ""), "window size exceeded")
}

func TestALivePipeGivesEachPartAsItComes(t *testing.T) {
	for _, name := range []string{"plain", "gzip", "zstd"} {
		r, w := io.Pipe()
		go func() { _, _ = io.WriteString(w, packings[name]("{}\n")) }()
		assert.Equal(t, "{}", trial.Outcome(t, jsonfile.Stream("pipe", r), "limit 1"), name)
	}
}

func TestMistakesAreLeftToTheRun(t *testing.T) {
	for want, s := range map[string]source.Source{
		"there are no files": jsonfile.Open(nil), "open nope": jsonfile.Open([]string{"nope"}), "the reader is nil": jsonfile.Stream("x", nil),
	} {
		assert.Contains(t, trial.Outcome(t, s, ""), want)
	}
}

const line = `{"id":12345,"message":"neither short nor long, as they go"}`

func TestMemoryStaysFlat(t *testing.T) {
	t.Chdir(t.TempDir())
	n := trial.Scaled(1_000_000)
	for _, s := range []source.Source{
		jsonfile.Open([]string{save(t, "lines", zstandard(strings.Repeat(line+"\n", n)))}),
		jsonfile.Open([]string{save(t, "envelope", `{"data":[`+strings.Repeat(line+",", n-1)+line+"]}")}, winnow.At("data")),
	} {
		rows, growth, err := trial.HeapGrowth(t.Context(), trial.Query(t, s, "select id").Workers(2))
		require.NoError(t, err)
		assert.Equal(t, n, rows)
		assert.Less(t, growth, int64(50<<20))
	}
}

func BenchmarkOpen(b *testing.B) {
	b.Chdir(b.TempDir())
	for _, n := range []int{100, 300_000} {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, `{"id":%d,"trace":"%x","message":"neither short nor long, as they go"}`+"\n", i, i*i*7919)
		}
		for _, name := range []string{"plain", "gzip", "zstd"} {
			q := trial.Query(b, jsonfile.Open([]string{save(b, name, packings[name](text.String()))}), "id > 1 | count")
			b.Run(fmt.Sprint(n, "/", name), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					require.NoError(b, q.WriteJSON(b.Context(), io.Discard))
				}
			})
		}
	}
}
