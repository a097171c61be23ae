package semantics

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// largeValues have a thousand values inside, in each way to hold them.
func largeValues() (values []Value) {
	var members []string
	for i := range 1000 {
		members = append(members, fmt.Sprintf(`"the same start %d":0`, i))
	}
	object := "{" + strings.Join(members, ",") + "}"
	for _, text := range []string{object, "[0" + strings.Repeat(",0", 999) + "]", "[[[[[[" + object + "]]]]]]"} {
		values = append(values, Raw(text), Of(decodeRaw(text)))
	}
	return values
}

func TestALimitEndsTheWorkOnALargeValue(t *testing.T) {
	stop := new(atomic.Bool)
	stop.Store(true)
	for want, limit := range map[*Fault]Limit{ErrTooLarge: {Bytes: 4000}, ErrStopped: {Stop: stop}} {
		for i, v := range largeValues() {
			_, fault := v.AppendKeyWithin(nil, limit)
			assert.Same(t, want, fault, i)
			assert.Same(t, want, AppendTextsWithin(nil, v, limit)[0].Fault(), i)
		}
		assert.Same(t, want, ReadLenWithin(largeValues()[0], limit).Fault())
		assert.NotEqual(t, "[1,2]", show(Of(decodeUntil("[1,2]", Limit{Stop: stop}))))
	}
}

func TestALimitThatIsNotReachedChangesNothing(t *testing.T) {
	repeated := Raw(`{"a":0` + strings.Repeat(`,"a":1`, 10_000) + `}`)
	for i, v := range append(largeValues(), repeated) {
		want, _ := v.AppendKey(nil)
		got, fault := v.AppendKeyWithin(nil, Limit{Bytes: 100_000})
		require.Nil(t, fault, i)
		assert.Equal(t, want, got, i)
	}
}
