package winnow_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
)

func ExampleLogfmt() {
	log := []byte(`level=ERROR msg="card declined" req.status=402 version=1.10`)
	if err := winnow.FromBytes(log, winnow.Logfmt()).WriteJSON(context.Background(), os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output: {"level":"ERROR","msg":"card declined","req.status":402,"version":"1.10"}
}

func ExampleCRI() {
	log := []byte(`2026-03-01T08:00:01Z stdout P {"msg":"a long
2026-03-01T08:00:02Z stderr F panic: nil map
2026-03-01T08:00:03Z stdout F  line"}
`)
	rows := winnow.FromBytes(log, winnow.CRI()).Select("$stream", "$text", "msg")
	if err := rows.WriteJSON(context.Background(), os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// {"$stream":"stderr","$text":"panic: nil map"}
	// {"$stream":"stdout","msg":"a long line"}
}

// outcomeOf returns the rows of a query, and then the line and cause of each bad row.
func outcomeOf(t *testing.T, q winnow.Query, text string) string {
	var out, bad strings.Builder
	q = trial.Apply(t, q, text).OnBadRow(func(e *winnow.RowError) error {
		fmt.Fprintf(&bad, "%d: %v\n", e.Line, e.Err)
		return nil
	})
	require.NoError(t, q.WriteJSON(t.Context(), &out))
	return strings.TrimSpace(out.String() + bad.String())
}

// readEveryWay requires one outcome however the input is cut, and returns it.
func readEveryWay(t *testing.T, input, text string, options ...winnow.InputOption) string {
	t.Helper()
	whole := outcomeOf(t, winnow.FromBytes([]byte(input), options...), text)
	for _, size := range []int{1, 7, 64, 300, 1000} {
		q := winnow.FromJSON(strings.NewReader(input), options...).Workers(3)
		require.Equal(t, whole, outcomeOf(t, trial.InBatchesOf(q, size), text), "in batches of %d: %q", size, input)
	}
	return whole
}

func TestTextThatIsNotPlainJSON(t *testing.T) {
	const out, errs = "2026-03-01T08:00:00Z stdout ", "2026-03-01T09:00:00.5+01:00 stderr "
	logfmt, cri, docker, keep, prefix := winnow.Logfmt(), winnow.CRI(), winnow.Docker(), winnow.KeepText(), winnow.SkipPrefix()
	with := func(options ...winnow.InputOption) []winnow.InputOption { return options }
	for _, c := range []struct {
		options            []winnow.InputOption
		input, query, want string
	}{
		{with(logfmt), "\uFEFFa=1 b=\"1\" c=true d= e=12e345 f=-1.5\r\n\r\n", "", `^\{"a":1,"b":"1","c":true,"d":"","e":"12e345","f":-1.5\}$`},
		{with(logfmt), "panic: index=5 is bad", "", `^\{"index":5,"\$text":"panic: index=5 is bad"\}$`},
		{with(logfmt), "oops\na=\"cut\n{\"a\":1}\na=1\rb=2", "", `^\{"a":1\}\n1: .*no key=value pair\n2: .*not closed\n4: .*carriage return.*$`},
		{with(logfmt), "a=\"\\xff\"", "", `^1: .*UTF-8`},
		{with(logfmt, keep), "oops\na=1", "", `^\{"\$text":"oops"\}\n\{"a":1\}$`},
		{with(logfmt, prefix), "web | a=1 m=\"{}\"\ndb | {\"a\":\"x=1\"}", "select $prefix, a, $text", `^\{"\$prefix":"web \|","a":1\}\n\{"\$prefix":"db \|","a":"x=1"\}$`},
		{with(logfmt, keep, winnow.MaxRowBytes(20)), "a=" + strings.Repeat("1", 99) + "\nb=2", "", `^\{"b":2\}\n1: the row is longer than 20 bytes$`},
		{with(cri), errs + "F:x a\n" + out + "F\n", "select $time, $stream", `^\{"\$time":"2026-03-01T08:00:00.5Z","\$stream":"stderr"\}$`},
		{with(cri), errs + "P b\n" + out + "P {\"a\":1}\n", "", `^\{"\$text":"b"\}\n\{"a":1\}$`},
		{with(cri), out + "P {\"a\":\"x\nlost\n" + out + "F z\"}\n", "", `^\{"\$text":"z\\"\}"\}\n1: .*\n2: .*CRI format.*$`},
		{with(cri), out + "F {\n" + out + "F   {\"a\":1}\n", "a == 1", `^$`},
		{with(cri), out + "F 1%\r2% \n" + out + "F a\r" + out + "F b", "", `^\{"\$text":"1%\\r2%"\}\n2: .*carriage return$`},
		{with(keep), "a\r{\"a\":1}", "", `^1: .*carriage return$`},
		{with(cri, keep), out + "F {\"a\":\nlost", "", `^\{"\$text":"\{\\"a\\":"\}\n\{"\$text":"lost"\}$`},
		{with(cri, prefix), out + "F INFO {\"a\":1}\n" + out + "F \"b\":{\"a\":2}", "a == 1 | select $prefix, $stream", `^\{"\$prefix":"INFO","\$stream":"stdout"\}$`},
		{with(cri, winnow.MaxRowBytes(40)), strings.Repeat(out+"P 12345678\n", 9) + out + "F 9\n" + out + "F z", "", `^\{"\$text":"z"\}\n1: the row is longer than 40 bytes$`},
		{with(docker), `{"log":"a\r\n","stream":"stderr","attrs":{"log":"b"},"time":"2026-03-01T08:00:00Z"}` + "\n{\"log\":1}", "", `^\{"\$text":"a"\}\n2: .*Docker's format.*$`},
		{with(keep), "{\"a\":1}\npanic: x\r\n\n\t main.go:1\n{\"a\":\n[INFO] up", "select $line, $text",
			`^\{"\$line":1\}\n\{"\$line":2,"\$text":"panic: x"\}\n\{"\$line":4,"\$text":"\\t main.go:1"\}\n\{"\$line":5,"\$text":"\{\\"a\\":"\}\n\{"\$line":6,"\$text":"\[INFO\] up"\}$`},
		{with(keep), "{\n  \"a\": 1\n}\n[\n {\"a\":2}\n]", "select a", `^\{"a":1\}\n\{"a":2\}$`},
		{with(keep, winnow.MaxDepth(1), winnow.MaxRowBytes(12)), "{\"a\":{}}\nmore than twelve bytes\n\xff", "", `^1: .*\n2: .*longer.*\n3: .*UTF-8$`},
		{with(prefix), "a | {\"n\":1} {\"n\":2}\n{\"n\":3}\nb {\"n\":4}", "sort n desc | select $prefix", `^\{"\$prefix":"b"\}\n\{\}\n\{"\$prefix":"a \|"\}\n\{"\$prefix":"a \|"\}$`},
		{with(prefix, winnow.At("r")), "a {\"r\":[{},\n{}]}", "select $prefix, $line", `^\{"\$prefix":"a","\$line":1\}\n\{"\$prefix":"a","\$line":2\}$`},
		{nil, "{\"$line\":\"own\"}\n{\"a\":1}", "select a, $line as n | select n, $line, $file", `^\{"n":"own","\$line":1\}\n\{"n":2,"\$line":2\}$`},
		{nil, "{}", "select a as $line | select $line", `^\{\}$`},
	} {
		assert.Regexp(t, c.want, readEveryWay(t, c.input, c.query, c.options...), c.input)
	}
}

func TestLogfmtReadsWhatSlogWrites(t *testing.T) {
	var text, asJSON bytes.Buffer
	noTime := &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}}
	log := slog.New(slog.NewMultiHandler(slog.NewTextHandler(&text, noTime), slog.NewJSONHandler(&asJSON, noTime)))
	for _, s := range []string{"", "a b", `"`, "a=b", `c:\dir`, "\n\r\t\x00\x7f", "é\u00a0\u2028😀", `{"a":1}`} {
		log.Info(s, "key "+s, s, "n", -12, "f", 1e21, "ok", true)
	}
	want, err := winnow.FromBytes(asJSON.Bytes()).Rows(t.Context())
	require.NoError(t, err)
	got, err := winnow.FromJSON(iotest.OneByteReader(&text), winnow.Logfmt()).Rows(t.Context())
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

// splitLog writes the lines of two streams in pieces, as a runtime does. It also returns the rows, in the order in which they end.
func splitLog(random *rand.Rand, write func(stream, piece string, isLast bool) string) (log, rows string) {
	var left, row [2]string
	for line := 1; line < 60 || left != [2]string{}; {
		i := random.IntN(2)
		stream := []string{"stdout", "stderr"}[i]
		if left[i] == "" && line >= 60 {
			continue
		}
		if left[i] == "" {
			word := fmt.Sprint("w", strings.Repeat("x", random.IntN(40)), line)
			left[i], row[i] = word, fmt.Sprintf(`{"$line":%d,"$stream":%q,"$text":%q}`, line, stream, word)
			if random.IntN(3) > 0 {
				left[i], row[i] = fmt.Sprintf(`{"m":%q}`, word), strings.Replace(row[i], "$text", "m", 1)
			}
		}
		size := min(len(left[i]), 1+random.IntN(80))
		log += write(stream, left[i][:size], size == len(left[i])) + "\n"
		if left[i] = left[i][size:]; left[i] == "" {
			rows += row[i] + "\n"
		}
		line++
	}
	return log, strings.TrimSpace(rows)
}

func TestSplitLinesAreJoinedHoweverTheInputIsCut(t *testing.T) {
	const query = "select $line, $stream, $text, m"
	for seed := range uint64(30) {
		log, want := splitLog(rand.New(rand.NewPCG(seed, 0)), func(stream, piece string, isLast bool) string {
			return fmt.Sprint("2026-03-01T08:00:00Z ", stream, map[bool]string{true: " F ", false: " P "}[isLast], piece)
		})
		assert.Equal(t, want, readEveryWay(t, log, query, winnow.CRI()))
		assert.Equal(t, readEveryWay(t, log, query+" | sort $line desc", winnow.CRI()), readEveryWay(t, log, "sort $line desc | "+query, winnow.CRI()))
		log, want = splitLog(rand.New(rand.NewPCG(seed, 1)), func(stream, piece string, isLast bool) string {
			line, err := json.Marshal(map[string]string{"log": piece + map[bool]string{true: "\n"}[isLast], "stream": stream, "time": "2026-03-01T08:00:00Z"})
			require.NoError(t, err)
			return string(line)
		})
		assert.Equal(t, want, readEveryWay(t, log, query, winnow.Docker()))
	}
}

func TestKeptTextAndMarksDoNotDependOnHowTheInputIsCut(t *testing.T) {
	lines := []string{`{"a":1}`, `{"a":1}`, `web | {"a":2}`, `  {"a":3}`, "\t{\"a\":", "panic: x", "\tmain.go", "", "{", `  "a": {"a":4},`, "}", "[", "]", `db {"a":5} {"a":6} z`, "[INFO] up"}
	for seed := range uint64(200) {
		random, input := rand.New(rand.NewPCG(seed, 0)), "{}\n"
		for range 40 {
			input += lines[random.IntN(len(lines))] + "\n"
		}
		readEveryWay(t, input, "select $line, $prefix, $text, a", winnow.KeepText(), []winnow.InputOption{nil, winnow.SkipPrefix()}[seed%2])
	}
}

func TestTextUnderAllowReadsOnlyTheMarksThatAreListed(t *testing.T) {
	run := func(text string, allowed ...string) (string, error) {
		steps, err := winnow.Parse(text, winnow.Allow(allowed...))
		if err != nil {
			return "", err
		}
		var out strings.Builder
		err = winnow.FromBytes([]byte(`{"a":1}`)).Apply(steps).WriteJSON(t.Context(), &out)
		return out.String(), err
	}
	for _, text := range []string{"select $line", "select a | select $line", "set $line = 0 | drop $line | select $line"} {
		out, _ := run(text, "a")
		assert.NotContains(t, out, "1", text)
	}
	out, err := run("select a | select $line", "a", "$line")
	require.NoError(t, err)
	assert.JSONEq(t, `{"$line":1}`, out)
}
