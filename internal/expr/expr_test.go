package expr

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func TestWhatAFieldGives(t *testing.T) {
	for text, want := range map[string]semantics.Kind{
		"a": semantics.KindMissing, "json(a)": semantics.KindMissing, "text(len(a))": semantics.KindString,
		"duration(a)": semantics.KindNumber, "bucket(a, 5)": semantics.KindNumber, "bucket(a, 5s)": semantics.KindTime,
	} {
		f := mustParse(t, text)
		kind, known := f.Gives()
		assert.Equal(t, []any{want, want != semantics.KindMissing}, []any{kind, known}, text)
		assert.True(t, f.Calls(strings.Split(text, "(")[0]) != f.IsPath(), text)
		assert.Equal(t, "datetime("+text+")", f.AsTime().String())
		assert.Zero(t, f.Clock())
	}
	assert.Equal(t, time.Millisecond, mustParse(t, `bucket(datetime(a, "ms"), 1h)`).Clock().Unit)
}

func mustParse(t *testing.T, text string) *Expr {
	t.Helper()
	f, err := Parse(text)
	require.NoError(t, err, text)
	return f
}
