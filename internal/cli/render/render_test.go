package render

import (
	stdcsv "encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rendered(t *testing.T, format Format, o Options, batches ...string) string {
	var out strings.Builder
	w := New(&out, format, o)
	var buffer []byte
	for _, lines := range batches {
		buffer = append(buffer[:0], lines...)
		_, err := w.Write(buffer)
		require.NoError(t, err)
		clear(buffer) // as a run uses it again
	}
	require.NoError(t, w.Close())
	return out.String()
}

func TestACellIsNoFormula(t *testing.T) {
	for value, want := range map[string]string{
		`"=1+1"`: "'=1+1", `"+47 1"`: "'+47 1", `"-1+1"`: "'-1+1", `"@x"`: "'@x", `"\t1"`: "'\t1", `"\r1"`: "'\r1",
		`" =1"`: "' =1", `"\n=1"`: "'\n=1", `"\u0000=1"`: "'\x00=1", `"＝1"`: "'＝1", `-Infinity`: "'-Infinity",
		"\"\xa0=1\"": "'\xa0=1", `-1.50`: "-1.50", `-1E3`: "-1E3", `-1E+3`: "-1E+3", `"-1E3+A1"`: "'-1E3+A1",
		`-5`: "-5", `-1.5e3`: "-1.5e3", `"-5"`: "-5", `"-"`: "-", `"a=1"`: "a=1", `"a;=1"`: "a;=1", `["=1"]`: `["=1"]`,
	} {
		records, err := stdcsv.NewReader(strings.NewReader(rendered(t, CSV, Options{}, `{"=k":`+value+"}\n"))).ReadAll()
		require.NoError(t, err)
		assert.Equal(t, [][]string{{"'=k"}, {want}}, records)
	}
	assert.Equal(t, "a\n\"x;=1\"\n", rendered(t, CSV, Options{}, `{"a":"x;=1"}`+"\n"), "a semicolon begins no cell")
}

func TestRowsPastTheRoomInMemoryAllComeOutAndLeaveNoFile(t *testing.T) {
	folder := t.TempDir()
	var batches []string
	want := "a,late\n"
	for _, letter := range "wxyz" {
		text := strings.Repeat(string(letter), spoolMemory*2/3)
		batches, want = append(batches, `{"a":"`+text+"\"}\n"), want+text+",\n"
	}
	assert.True(t, want+",1\n" == rendered(t, CSV, Options{TempDir: folder}, append(batches, `{"late":1}`+"\n")...))
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestOutputIsNotQuadratic(t *testing.T) {
	long := strings.Repeat("x", widestColumn+1)
	assert.Equal(t, "a  b\n"+long+"  1\ny  2\n", rendered(t, Table, Options{}, `{"a":"`+long+`","b":1}`+"\n"+`{"a":"y","b":2}`+"\n"))

	row := []byte(`{"k":0`)
	for i := range maxColumns {
		row = fmt.Appendf(row, `,"%d":0`, i)
	}
	_, err := New(new(strings.Builder), CSV, Options{}).Write(append(row, "}\n"...))
	assert.ErrorContains(t, err, "name the columns with select")
}

func TestALiveTableWidens(t *testing.T) {
	assert.Equal(t, "a  b\nx  1\nlong  2\ny     3\n",
		rendered(t, Table, Options{Columns: []string{"a", "b"}, Live: true}, `{"a":"x","b":1}`+"\n", `{"a":"long","b":2}`+"\n", `{"a":"y","b":3}`+"\n"))
}
