package column

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

func TestAFilterTestsEachValueOnceAndNoneAfterItsStop(t *testing.T) {
	var b Builder
	for row := range WordSize {
		b.Add(field.Result{Value: semantics.Int(int64(row / 16))})
	}
	calls, stop := 0, new(atomic.Bool)
	met, recheck := b.Finish().(*Column).Filter(Test{Stop: stop, Predicate: func(semantics.Value, *time.Time) predicate.Truth {
		calls++
		stop.Store(calls == 2)
		return predicate.True
	}})(0, ^uint64(0))
	assert.Equal(t, []any{2, uint64(1<<32 - 1), ^uint64(1<<32 - 1)}, []any{calls, met, recheck})
}
