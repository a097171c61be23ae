package docker

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestUnescapingAgreesWithEncodingJSON(t *testing.T) {
	common := []string{`\"`, `\"`, "a", "u", ":", "plain", "é", "a longer stretch of text"}
	rare := []string{`\\`, `\n`, `\/`, `\u003c`, `\u0022`, `\ud83d\ude00`, `\ud83d`}
	dice := rand.New(rand.NewPCG(1, 2))
	for trial := range 20_000 {
		var text, want string
		for range dice.IntN(40) {
			from := common
			if dice.IntN(2+trial%30) == 0 {
				from = rare
			}
			text += from[dice.IntN(len(from))]
		}
		require.NoError(t, json.Unmarshal([]byte(`"`+text+`"`), &want))

		// The buffer has just enough room, and what lies after that must not change.
		room := len("kept") + len(text)
		buffer := make([]byte, room+32)
		copy(buffer, "kept")
		require.Equal(t, "kept"+want, string(appendUnescaped(buffer[:len("kept"):room], text)))
		require.Equal(t, make([]byte, 32), buffer[room:])
	}
}
