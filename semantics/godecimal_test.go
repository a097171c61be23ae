package semantics

import (
	"encoding/json"
	"math/big"
	"reflect"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/sample"
)

type (
	nullDecimal struct {
		Decimal sample.Decimal
		Valid   bool
	}
	money struct {
		sample.Decimal
		Currency string
	}
	period string // has a sign, but is no number
)

func (n nullDecimal) MarshalJSON() ([]byte, error) {
	if !n.Valid {
		return []byte("null"), nil
	}
	return n.Decimal.MarshalJSON()
}

func (m money) MarshalJSON() ([]byte, error) {
	return json.Marshal(object{"amount": m.Decimal, "currency": m.Currency})
}

func (period) Sign() int                      { return 1 }
func (p period) MarshalText() ([]byte, error) { return []byte(p), nil }

func bigFloat(text string) *big.Float {
	f, _, _ := big.ParseFloat(text, 10, 200, big.ToNearestEven)
	return f
}

func TestDecimals(t *testing.T) {
	huge := new(big.Int).Lsh(big.NewInt(1), 2000)
	for _, c := range []struct {
		x    any
		want string
	}{
		{sample.NewDecimal("10.5"), "10.5"},
		{new(sample.NewDecimal("-123456789012345678901234567890")), "-123456789012345678901234567890"},
		{sample.NewDecimal("NaN"), "NaN"},
		{sample.NewDecimal("-Infinity"), "-Infinity"},
		{sample.NewDecimal("1E+999"), "bad"},
		{sample.NewDecimal("n/a"), `"n/a"`},
		{sample.NewDecimal("none"), `"none"`},
		{(*sample.Decimal)(nil), "null"},
		{*big.NewInt(7), "7"},
		{object{"a": *big.NewRat(1, 8)}, `{"a":0.125}`},
		{big.NewRat(6, 2), "3"},
		{big.NewRat(1, 3), strconv.FormatFloat(1.0/3, 'f', -1, 64)},
		{new(big.Rat).SetFrac(huge, big.NewInt(3)), "bad"},
		{big.NewFloat(1e6), "1000000"},
		{*big.NewFloat(-inf), "-Infinity"},
		{bigFloat("0.1"), "0.1"},
		{bigFloat("9007199254740993"), "9007199254740993"},
		{bigFloat("1e-999"), "0"},
		{bigFloat("1e999"), "bad"},
		{nullDecimal{sample.NewDecimal("2.5"), true}, "2.5"},
		{nullDecimal{}, "null"},
		{struct{ sample.Decimal }{sample.NewDecimal("2.5")}, "2.5"},
		{struct{ Price sample.Decimal }{sample.NewDecimal("2.5")}, `{"Price":2.5}`},
		{money{sample.NewDecimal("2.5"), "EUR"}, `{"amount":"2.5","currency":"EUR"}`},
		{period("12"), `"12"`},
	} {
		assert.Equal(t, c.want, show(Of(c.x)), "%T %[1]v", c.x)
	}
	assert.Equal(t, KindNumber, Kind(gotype.KindOf(reflect.TypeFor[big.Rat]())))
	assert.Equal(t, KindBad, Kind(gotype.KindOf(reflect.TypeFor[money]())), "it marshals as it likes")
	assert.Equal(t, KindBad, Kind(gotype.KindOf(reflect.TypeFor[nullDecimal]())), "it marshals as it likes")
}
