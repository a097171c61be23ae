package semantics

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryRuneFoldsWithinItsOwnOrbit(t *testing.T) {
	for r := range rune(0x20000) { // no later plane has cased letters
		folded := string(AppendFolded(nil, string(r)))
		if !strings.EqualFold(folded, string(r)) || folded != string(AppendFolded(nil, string(unicode.SimpleFold(r)))) {
			t.Fatalf("%U folds to %q", r, folded)
		}
	}
}

func TestIgnoreCaseAgreesWithEqualFold(t *testing.T) {
	words := []string{"", "k", "K", "\u212a", "ſ", "s", "ss", "ß", "ẞ", "σ", "ς", "Σ", "i", "I", "İ", "ı", "[", "{", "\xff", "\ufffd"}
	for _, a := range words {
		for _, b := range words {
			for op, operand := range map[Op]string{Eq: a, In: a, Contains: a, StartsWith: a, EndsWith: a, Matches: regexp.QuoteMeta(strings.ToValidUTF8(a, "\ufffd"))} {
				test, err := NewTest(op, operands("<"+operand+">"), true)
				require.NoError(t, err)
				// Only a pattern takes a stray byte for U+FFFD.
				want := truth(strings.EqualFold(a, b) && (op == Matches || utf8.ValidString(a) == utf8.ValidString(b)))
				assert.Equal(t, want, test.Predicate(String("<"+b+">"), nil), "%q %s %q", b, op, a)
			}
		}
	}
}

func TestFoldingEightBytesAtOnceAgreesWithOneByOne(t *testing.T) {
	for r := range rune(0x180) {
		one := string(AppendFolded(nil, string(r)))
		assert.Equal(t, strings.Repeat("A"+one, 9), string(AppendFolded(nil, strings.Repeat("a"+string(r), 9))))
	}
}
