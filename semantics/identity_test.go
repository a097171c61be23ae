package semantics

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestScalarsThatCanBeToldApartDifferInIdentity(t *testing.T) {
	scalars := []Value{
		{}, Null(), Bool(false), Bool(true), Int(0), Int(1), Float(0), Float(minusZero), Float(1), Float(nan),
		Raw("18446744073709551616"), Raw("18446744073709551617"), Raw("-18446744073709551616"), String(""), String("1"), String("1\x00"),
		Time(noon), Time(noon.Add(1)), Time(noon.Add(time.Second)), Time(noon.In(time.FixedZone("", 3600))),
	}
	for i, a := range scalars {
		for j, b := range scalars {
			assert.Equal(t, i == j, string(a.AppendIdentity(nil)) == string(b.AppendIdentity(nil)), "%s and %s", show(a), show(b))
		}
	}
}

func TestTheIdentityOfAStringEndsWithItsTextWhereverThatLies(t *testing.T) {
	identity := Raw(`"\u0061b"`).AppendIdentity([]byte("kept"))
	assert.Equal(t, String("ab").AppendIdentity([]byte("kept")), identity)
	assert.Regexp(t, "(?s)^kept.+ab$", string(identity))
}

func TestALargeIntegerHasOneIdentityAndItsDigitsHaveASize(t *testing.T) {
	numeral := strings.Repeat("9", 300)
	assert.Equal(t, Raw(numeral).AppendIdentity(nil), Raw(numeral).AppendIdentity(nil))
	size, _ := Raw(numeral).Size()
	assert.Greater(t, size, ValueSize+len(numeral)/2)
}
