package semantics

import (
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNumberBucket(t *testing.T) {
	for _, c := range []struct {
		reason    string
		in, width any
		want      string
	}{
		{"rounds down", 199, 100, "100"},
		{"not towards zero", -1, 100, "-100"},
		{"reads a string", "250.5", 100, "200"},
		{"an edge is in its own bucket", 0.3, 0.1, "0.3"},
		{"just under an edge", math.Nextafter(0.3, 0), 0.1, "0.2"},
		{"exact past 2^53", int64(1<<53 + 3), 5, "9007199254740995"},
		{"exact past uint64", Raw("18446744073709551619"), 10, "18446744073709551610"},
		{"may leave int64", int64(math.MinInt64), 10, "-9223372036854775810"},
		{"a huge float", 1e300, 0.5, "1e+300"},
		{"a tiny width", 2.5e-30, 1e-30, "2e-30"},
		{"NaN stays", nan, 1, "NaN"},
		{"so does an infinity", -inf, 1, "-Infinity"},
		{"a placeholder", "-", 1, "missing"},
		{"no number", "x", 1, "bad"},
	} {
		read, err := NumberBucket(Of(c.width))
		require.NoError(t, err, c.reason)
		assert.Equal(t, c.want, show(read(val(c.in))), c.reason)
	}
}

func TestBucketWidthMustBePositiveAndFinite(t *testing.T) {
	for _, width := range (array{0, -1, nan, inf, "1"}) {
		_, err := NumberBucket(Of(width))
		assert.Error(t, err, "%v", width)
	}
	_, err := TimeBucket(0, nil)
	assert.Error(t, err)
}

func TestDecimalBucketsAgreeWithIntegers(t *testing.T) {
	forAll(t, func(cents, width int64) bool {
		read, _ := NumberBucket(Float(float64(width) / 100))
		want := cents - (cents%width+width)%width
		return Equal(read(Float(float64(cents)/100)), Float(float64(want)/100))
	}, gen.Int64Range(-1e6, 1e6), gen.Int64Range(1, 30))
}

func TestTimeBucketsAgreeWithMathBig(t *testing.T) {
	forAll(t, func(seconds, nanos, width int64) bool {
		read, _ := TimeBucket(time.Duration(width), nil)
		n := new(big.Int).Mul(big.NewInt(seconds), big.NewInt(1e9))
		excess := n.Mod(n.Add(n, big.NewInt(nanos)), big.NewInt(width))
		at := time.Unix(seconds, nanos)
		return show(read(Time(at))) == show(Time(at.Add(-time.Duration(excess.Int64())))) && read(String("-")).IsNull()
	}, gen.Int64Range(firstSecond, lastSecond), gen.Int64Range(0, 1e9-1),
		gen.OneGenOf(gen.Int64Range(1, 1e10), gen.Int64Range(1, math.MaxInt64), gen.Const(int64(7*24*time.Hour))))
}
