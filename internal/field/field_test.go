package field

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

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
		assert.True(t, strings.HasPrefix(text, f.Reading()+"(") != f.IsPath(), text)
		assert.Equal(t, "datetime("+text+")", f.AsTime().String())
		assert.Zero(t, f.Clock())
	}
	assert.Equal(t, time.Millisecond, mustParse(t, `bucket(datetime(a, "ms"), 1h)`).Clock().Unit)
}
