package logfmt

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// membersByCut is AppendMembers with no short cut for plain pairs.
func membersByCut(line string) (string, error) {
	if strings.ContainsAny(line, "\r\x00") {
		return "", errControl
	}
	var members []string
	for {
		pair, rest, err := Cut(line, new([]byte))
		switch {
		case err == nil:
			members, line = append(members, string(pair.appendMember(nil))), rest
		case !errors.Is(err, io.EOF):
			return "", err
		case members == nil:
			return "", errNoPair
		default:
			return strings.Join(members, ","), nil
		}
	}
}

func TestMembersAreThePairsThatCutGives(t *testing.T) {
	common := []string{" k=", " key=", ` k="two words"`, "word", "12", "a-long-value"}
	rare := []string{" ", "\t", "\r", "\x00", "\x1b", "\x7f", "=", `"`, `="`, `" `, `\`, `\"`, `\\`, `\n`, `\t`, `\x41`, `\/`, "!", "#", "]", "é", "\xff", "\xdc", "-", ".10", "e5", "true"}
	dice, read := rand.New(rand.NewPCG(1, 2)), 0
	for range 50_000 {
		var line string
		for range dice.IntN(12) {
			from := [][]string{common, rare}[dice.IntN(2)]
			line += from[dice.IntN(len(from))]
		}
		want, wantErr := membersByCut(line)
		got, _, err := AppendMembers([]byte("{"), line, new([]byte))
		require.Equal(t, wantErr, err, "%q", line)
		if err == nil {
			require.Equal(t, "{"+want, string(got), "%q", line)
			read++
		}
	}
	assert.Greater(t, read, 10_000)
}

func TestWordsAmongThePairs(t *testing.T) {
	for line, want := range map[string]bool{
		`a=1 b="c d"`: false, "  a=1 \t b=\\ c=2  ": false,
		`word a=1`: true, `a=1 word b=2`: true, `a=1 word`: true, `a=\ b=1 "x"`: true, `a=1 =`: true,
	} {
		_, hasWords, err := AppendMembers(nil, line, new([]byte))
		require.NoError(t, err, line)
		assert.Equal(t, want, hasWords, line)
	}
}
