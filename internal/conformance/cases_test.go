package conformance_test

import (
	"bytes"
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

var ctx = context.Background()

// exactly decodes JSON so that 1 equals 1.0 but large integers stay apart.
func exactly(t *testing.T, text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var v any
	require.NoError(t, decoder.Decode(&v), text)
	var settle func(any) any
	settle = func(v any) any {
		switch v := v.(type) {
		case json.Number:
			if f, _ := v.Float64(); strings.ContainsAny(string(v), ".eE") || len(v) < 16 {
				return f
			}
		case []any:
			for i := range v {
				v[i] = settle(v[i])
			}
		case map[string]any:
			for key := range v {
				v[key] = settle(v[key])
			}
		}
		return v
	}
	return settle(v)
}

func checkCase(t *testing.T, e sample.Case, got trial.Output) {
	t.Helper()
	if require.Equal(t, e.Error == "input", got.Failed); got.Failed {
		return
	}
	want, err := json.Marshal(e.Want)
	require.NoError(t, err)
	rows := "[" + strings.ReplaceAll(strings.TrimSuffix(got.Lines, "\n"), "\n", ",") + "]"
	assert.Equal(t, exactly(t, string(want)), exactly(t, rows))
	assert.Equal(t, e.Bad, got.Bad, "bad rows")
}

// interfaces are the ways to run a plan over raw input.
var interfaces = map[string]func(t *testing.T, input string, p plan.Plan, workers int) trial.Output{
	"bytes": func(_ *testing.T, input string, p plan.Plan, workers int) trial.Output {
		return trial.Written(trial.InBatchesOf(winnow.FromBytes([]byte(input)).Apply(p).Workers(workers), 100))
	},
	"one byte at a time": func(_ *testing.T, input string, p plan.Plan, workers int) trial.Output {
		return trial.Written(winnow.FromJSON(iotest.OneByteReader(strings.NewReader(input))).Apply(p).Workers(workers))
	},
	"maps":  decodedInterface(winnow.From[winnow.Row]),
	"index": decodedInterface(func(rows []winnow.Row) winnow.Query { return winnow.NewIndex(rows).Query() }),
	"command": func(t *testing.T, input string, p plan.Plan, workers int) trial.Output {
		var stdout, stderr bytes.Buffer
		args := []string{"--strict", "--max-warnings=0", "--workers", strconv.Itoa(workers), "--", p.String()}
		code := cli.Run(ctx, args, strings.NewReader(input), &stdout, &stderr)
		bad := strings.Count(stderr.String(), "\n") - strings.Count(stderr.String(), "winnow: hint: ")
		assert.Equal(t, min(bad, 1), code)
		code = cli.Run(ctx, append([]string{"--bad-rows=skip"}, args...), strings.NewReader(input), new(bytes.Buffer), &stderr)
		return trial.Output{Lines: stdout.String(), Bad: bad, Failed: code != 0}
	},
}

// decodedInterface runs twice, since an index has its columns the second time.
func decodedInterface(from func([]winnow.Row) winnow.Query) func(*testing.T, string, plan.Plan, int) trial.Output {
	return func(t *testing.T, input string, p plan.Plan, workers int) trial.Output {
		if trial.Written(winnow.FromBytes([]byte(input))).Bad > 0 && strings.HasPrefix(p.String(), "limit") {
			t.Skip("which text is read depends on the limit")
		}
		undecodable := 0
		rows, err := winnow.FromBytes([]byte(input)).OnBadRow(func(*winnow.RowError) error { undecodable++; return nil }).Rows(ctx)
		q := from(rows).Apply(p).Workers(workers)
		got := trial.Written(q)
		assert.Equal(t, got, trial.Written(q))
		got.Bad, got.Failed = got.Bad+undecodable, got.Failed || err != nil
		return got
	}
}

func TestCases(t *testing.T) {
	for _, e := range sample.Cases(t) {
		t.Run(e.Name, func(t *testing.T) {
			p, err := winnow.Parse(e.Query)
			if e.Error == "query" {
				require.Error(t, err)
				assert.Equal(t, 2, cli.Run(ctx, []string{e.Query}, nil, new(bytes.Buffer), new(bytes.Buffer)))
				return
			}
			require.NoError(t, err)
			trial.AssertRoundTrips(t, p)
			for name, run := range interfaces {
				for _, workers := range []int{1, 3} {
					t.Run(name+"/"+strconv.Itoa(workers), func(t *testing.T) { checkCase(t, e, run(t, e.Input, p, workers)) })
				}
			}
		})
	}
}
