package semantics

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDescribeIsBriefAndPrintable(t *testing.T) {
	assert.Equal(t, `the string "\x1b[0m"`, String("\x1b[0m").Describe())
	assert.Equal(t, `the string "`+strings.Repeat("é", 40)+`"...`, String(strings.Repeat("é", 99)).Describe())
	assert.Equal(t, `the string "`+strings.Repeat("é", 40)+`"`, String(strings.Repeat("é", 40)).Describe(), "nothing was cut")
	assert.Equal(t, "an object", Raw(`{"secret":1}`).Describe())
	assert.Equal(t, "null", Null().Describe())
	assert.Nil(t, Raw(`{"a":1}`).Check())
}

func TestSize(t *testing.T) {
	size, fault := Of(object{"key": array{"text", 1}, "raw": json.RawMessage(`[1,2]`)}).Size()
	assert.Nil(t, fault)
	assert.Equal(t, 7*ValueSize+len("keytextraw[1,2]"), size)
	size, _ = Raw("1.50").Size()
	assert.Equal(t, ValueSize+len("1.50"), size)
}
