package predicate

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestContainsAgreesWithTheStandardLibrary(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	text := func(most int) string {
		s := make([]byte, dice.IntN(most))
		for i := range s {
			s[i] = "\x00\x01a\x80\xff"[dice.IntN(5)]
		}
		return string(s)
	}
	for range 50_000 {
		if s, part := text(1+dice.IntN(300)), text(7); contains(s, part) != strings.Contains(s, part) {
			t.Fatalf("%q in %q", part, s)
		}
	}
}
