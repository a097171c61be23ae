package semantics

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLookAlike(t *testing.T) {
	for want, values := range map[string]array{
		"1":       {"1", object{"$numberInt": "1"}},
		"1e+21":   {"1e+21"},
		"true":    {"true"},
		"false":   {"false"},
		"missing": {"", "a", "True", "01", "12e3", 1, object{}},
	} {
		for _, x := range values {
			alike, ok := Of(x).LookAlike(false)
			assert.Equal(t, want, show(alike), x)
			assert.Equal(t, want != "missing", ok, x)
		}
	}
}

func TestMayBeUnordered(t *testing.T) {
	for _, c := range []struct {
		operand Kind
		yes, no array
	}{
		{KindNumber, array{"900ms", "\t1", "Sun, 01 Mar 2026 12:00 CET", noon, object{}}, array{"x", 1, true, array{}}},
		{KindString, array{"2026-03-01", 1, noon}, array{"503", nan, nil}},
		{KindTime, array{"x", 1, noForm}, array{noon}},
	} {
		for want, values := range map[bool]array{true: c.yes, false: c.no} {
			for _, x := range values {
				assert.Equal(t, want, Of(x).MayBeUnordered(c.operand), "%v against a %s", x, c.operand)
			}
		}
	}
}
