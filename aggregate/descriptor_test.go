package aggregate

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/semantics"
)

func TestEveryAggregateIsDescribedInFull(t *testing.T) {
	for _, d := range Descriptors() {
		assert.Same(t, d, d.Func.Descriptor(), "two are named %s", d.Func)
		assert.NotEmpty(t, d.Help, d.Func)
		assert.NotEqual(t, semantics.KindMissing, d.New(0).Result().Kind(), "%s over nothing", d.Func)
	}
	for f, want := range map[Func]string{FuncCount: "count([f])", FuncSum: "sum(f)", FuncPercentile: "percentile(f, percent)"} {
		assert.Equal(t, want, f.Descriptor().Signature())
	}
}
