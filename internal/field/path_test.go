package field_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPrefixHasJoinsOfItsOwn(t *testing.T) {
	path := mustParse(t, `a.b.c["d"].e`).Path
	assert.Equal(t, []string{"a", "a.b"}, path.Prefix(2).FirstKeys())
	assert.Equal(t, []string{"a", "a.b", "a.b.c"}, path.FirstKeys())
	assert.Equal(t, 5, path.Len())
	assert.True(t, path.Prefix(0).IsRoot())
}
