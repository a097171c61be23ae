package casefold

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
)

func TestEveryRuneFoldsWithinItsOwnOrbit(t *testing.T) {
	for r := range rune(0x20000) { // no later plane has cased letters
		folded := string(Append(nil, string(r)))
		if !strings.EqualFold(folded, string(r)) || folded != string(Append(nil, string(unicode.SimpleFold(r)))) {
			t.Fatalf("%U folds to %q", r, folded)
		}
	}
}

func TestFoldingEightBytesAtOnceAgreesWithOneByOne(t *testing.T) {
	for r := range rune(0x180) {
		one := string(Append(nil, string(r)))
		assert.Equal(t, strings.Repeat("A"+one, 9), string(Append(nil, strings.Repeat("a"+string(r), 9))))
	}
}

func TestRuneAgreesWithAppend(t *testing.T) {
	for _, r := range "aZ1é\u212a" {
		assert.Equal(t, string(Append(nil, string(r))), string(Rune(r)))
	}
}

func TestAStrayByteIsKept(t *testing.T) {
	assert.Equal(t, "A\xff\ufffd", string(Append(nil, "a\xff\ufffd")))
}
