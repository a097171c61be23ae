package exec_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// A scribbler overwrites, when asked, every buffer that it has read into.
type scribbler struct {
	io.Reader
	buffers [][]byte
}

func (s *scribbler) Read(p []byte) (int, error) {
	s.buffers = append(s.buffers, p)
	return s.Reader.Read(p)
}

func (s *scribbler) scribble() {
	for _, buffer := range s.buffers {
		copy(buffer, bytes.Repeat([]byte("#"), len(buffer)))
	}
}

func TestNothingHandedOutAliasesTheInput(t *testing.T) {
	input := sample.Numbered(`{"s":"plain #","e":"escaped\t#","t":"2026-03-01T12:00:00.#Z","n":123456789012345678901#,"o":{"k#":["v#"]},"j":"{\"x\":\"#\"}"}`+"\n"+`{"bad#":}`, "\n", 60)
	type typed struct {
		S, E string
		N    json.Number
		O    map[string][]string
		T    json.RawMessage
	}
	terminals := map[string]func(winnow.Query) (any, error){
		"Rows":    func(q winnow.Query) (any, error) { return q.Rows(ctx) },
		"First":   func(q winnow.Query) (any, error) { return q.First(ctx) },
		"Collect": func(q winnow.Query) (any, error) { return winnow.Collect[typed](ctx, q) },
		"Groups":  func(q winnow.Query) (any, error) { return q.GroupBy("s", "o").Groups(ctx) },
		"Func": func(q winnow.Query) (any, error) {
			var seen []winnow.Row
			_, err := q.Offset(0).Where(winnow.Func(func(row winnow.Row) bool {
				seen = append(seen, row)
				return true
			})).Count(ctx)
			return seen, err
		},
	}
	for _, text := range []string{
		``, `select s, e, o, n`, `select json(j).x as s, text(o) as o | select s, json(s) as o`, `distinct e`, `sort e desc`, `sort t | select e as s, o | limit 7`,
		`stats max(t) as t by s, e, o`, `s == "plain 1" or number(s) > 1`,
	} {
		for name, terminal := range terminals {
			run := func(q winnow.Query, afterwards func()) string {
				var bad []error
				result, err := terminal(trial.Apply(t, q, text).OnBadRow(func(e *winnow.RowError) error {
					bad = append(bad, e)
					return nil
				}))
				require.NoError(t, err, text)
				afterwards()
				return fmt.Sprint(result, errors.Join(bad...))
			}
			want := run(winnow.FromBytes([]byte(input)), func() {})
			for _, workers := range []int{1, 3} {
				data, reader := []byte(input), &scribbler{Reader: bytes.NewBufferString(input)}
				assert.Equal(t, want, run(trial.InBatchesOf(winnow.FromBytes(data).Workers(workers), 500), func() { clear(data) }), "%s of %s", name, text)
				assert.Equal(t, want, run(trial.InBatchesOf(winnow.FromJSON(reader).Workers(workers), 500), reader.scribble), "%s of %s", name, text)
			}
		}
	}
}

func TestAMatchErrorDoesNotAliasTheEvent(t *testing.T) {
	event := []byte(`{"s":"503"}`)
	_, err := trial.Compile(t, `s > 1`).MatchJSON(event)
	clear(event)
	assert.ErrorContains(t, err, `"503"`)
}
