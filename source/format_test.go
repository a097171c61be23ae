package source_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source"
)

func TestTheEndOfAReplyIsReported(t *testing.T) {
	const row = `{"a":[{"b":"},{"}],"text":"neither short nor long, as the rows of a reply go"}`
	for _, n := range []int{2, 80_000} { // 6 MiB
		rows := func(between string) string { return strings.Repeat(row+between, n-1) + row }
		for _, c := range []struct {
			at, text  string
			rows      int
			envelopes []string
		}{
			{"data", `{"n":1,"data":[` + rows(",") + `],"next":"x"}`, n, []string{`{"n":1,"data":[],"next":"x"}`}},
			{"d.e", "{\"d\":{\"e\":[\n7,\n" + rows(",\n") + "\n]},\"next\":1}\n", n + 1, []string{`{"d":{"e":[]},"next":1}`}},
			{"data.a", `{"data":[` + row + "," + row + `]}`, 2, []string{`{"data":[` + row + "," + row + `]}`}},
			{"data", `{"data":[` + rows(",") + `]}{"data":[{}]}`, n + 1, nil},
			{"a", rows("\n"), n, nil},
			{"", rows("\n") + "\njunk\n", n + 1, nil},
			{"", "[" + rows(",") + "]", n, nil},
			{"", " " + row + "\n", 1, []string{row}},
		} {
			for _, workers := range []int{1, 4} {
				var counts []int
				var envelopes []string
				hooks := func(f *source.Format) {
					f.Reply = true
					f.OnEnd = func(rows int, envelope string) {
						counts = append(counts, rows)
						if envelope != "" {
							envelopes = append(envelopes, envelope)
						}
					}
				}
				_, err := winnow.FromJSON(strings.NewReader(c.text), winnow.At(c.at), hooks).Workers(workers).SkipBadRows().Count(t.Context())
				require.NoError(t, err)
				assert.Equal(t, []int{c.rows}, counts, "%.30s", c.text)
				assert.Equal(t, c.envelopes, envelopes, "%.30s", c.text)
			}
		}
	}
}
