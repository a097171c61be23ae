package predicate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTruthTables(t *testing.T) {
	all := []Truth{False, Bad, True}
	and := [3][3]Truth{{False, False, False}, {False, Bad, Bad}, {False, Bad, True}}
	or := [3][3]Truth{{False, Bad, True}, {Bad, Bad, True}, {True, True, True}}
	for i, a := range all {
		assert.Equal(t, all[2-i], a.Not())
		for j, b := range all {
			assert.Equal(t, and[i][j], a.And(b), "%v and %v", a, b)
			assert.Equal(t, or[i][j], a.Or(b), "%v or %v", a, b)
		}
	}
}
