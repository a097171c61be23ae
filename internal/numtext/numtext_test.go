package numtext

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANumeralIsUnusualUnlessItsFloatIsWrittenTheSame(t *testing.T) {
	for _, usual := range []string{"", "1.5", "-1.5", "0.000001", "1.23456789012345"} {
		assert.Empty(t, IfUnusual(usual))
	}
	for _, unusual := range []string{"1.50", "1e3", "1.5e3", "0.0000001", "1.234567890123456", "NaN"} {
		assert.Equal(t, unusual, IfUnusual(unusual))
	}
}

func TestShowsItsDigits(t *testing.T) {
	for numeral, shows := range map[string]bool{"-12345678901234567890": true, "1.50": true, "1e3": false, "0.99999999999999999": false} {
		assert.Equal(t, shows, ShowsItsDigits(numeral), numeral)
	}
}
