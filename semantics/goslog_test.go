package semantics

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type (
	token     string
	recursive struct{ key string }
	coded     struct{ Code int }
)

func (token) LogValue() slog.Value { return slog.StringValue("hidden") }
func (r recursive) LogValue() slog.Value {
	return slog.GroupValue(slog.Any(r.key, r), slog.Any(r.key, r))
}
func (coded) Error() string                { return "failed" }
func (coded) MarshalJSON() ([]byte, error) { return []byte(`"E1"`), nil }

func TestASlogValueIsWhatTheJSONHandlerWrites(t *testing.T) {
	for _, v := range []slog.Value{
		{}, slog.StringValue("a"), slog.IntValue(-1), slog.Uint64Value(1 << 63), slog.BoolValue(true), slog.DurationValue(time.Second),
		slog.AnyValue([]int{1}), slog.AnyValue(token("secret")), slog.AnyValue(coded{1}),
		slog.AnyValue(&fs.PathError{Op: "open", Path: "a", Err: fs.ErrNotExist}),
		slog.GroupValue(slog.Int("a", 1), slog.Int("a", 2), slog.Group("b", "c", token("secret")), slog.Group("", "d", 3), slog.Attr{}, slog.Int("", 4)),
	} {
		var line bytes.Buffer
		slog.New(slog.NewJSONHandler(&line, nil)).Info("", slog.Attr{Key: "v", Value: v})
		want := checkedRaw(line.String()).Key("v")
		assert.True(t, Equal(want, Of(v)), "%s is not %s", show(Of(v)), show(want))
	}
	assert.Equal(t, KindTime, Of(slog.TimeValue(noon)).Kind())
	assert.Equal(t, "1", show(ReadDuration(Of(slog.DurationValue(time.Second)))))
	assert.Equal(t, "null", show(Of(slog.AnyValue((*fs.PathError)(nil)))))
	assertMeansItsJSON(t, token("a LogValuer outside a slog.Value"))

	decoded, fault := Of(slog.GroupValue(slog.Group("a", "b", "c"))).Any()
	require.Nil(t, fault)
	assert.Equal(t, object{"a": object{"b": "c"}}, decoded)
}

func TestASlogValueThatHoldsItselfIsBad(t *testing.T) {
	ring := new(slog.Value)
	*ring = slog.AnyValue(ring)
	for _, v := range []slog.Value{*ring, slog.AnyValue(recursive{"a"}), slog.AnyValue(recursive{""})} {
		assert.Equal(t, ErrTooDeep, Of(v).Check())
	}
}

func TestAnErrorWithNoFieldsIsItsMessage(t *testing.T) {
	assert.Equal(t, `["refused","refused\nrefused","refused",null,null]`,
		show(Of([]error{errRefused, errors.Join(errRefused, errRefused), struct{ error }{errRefused}, nil, (*fs.PathError)(nil)})))
	assert.Equal(t, `{"Op":"open","Path":"a","Err":"refused"}`, show(Of(&fs.PathError{Op: "open", Path: "a", Err: errRefused})))
	assertMeansItsJSON(t, coded{})
	assertMeansItsJSON(t, syscall.ENOENT)
	assertMeansItsJSON(t, struct{ *fs.PathError }{&fs.PathError{}})
}
