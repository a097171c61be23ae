package scan

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/jsontext"
)

// splitInChunks feeds text in chunks, through one buffer, and returns the events and how many came from Lines.
func splitInChunks(text string, options Options, inBatches bool) (events []string, batched int) {
	const chunk = 3 * windowBytes
	s, buffer := &Splitter{Scanner: newScanner(options), CanWait: true}, make([]byte, 0, 2*chunk)
	for text != "" {
		size := min(chunk, len(text))
		buffer = append(append(buffer[:0], s.Rest()...), text[:size]...)
		text = text[size:]
		s.Feed(jsontext.AsString(buffer), text == "")
		for {
			if inBatches {
				lines, first := s.Lines()
				for i, line := range lines {
					events = append(events, fmt.Sprint(first+i, 1, line.Text, line.Bounds, line.Repeated))
				}
				batched += len(lines)
			} else {
				*s.Shapes = Shapes{} // the Validator alone decides
			}
			event := s.Next()
			if event == Drained {
				break
			}
			if event == Row {
				events = append(events, fmt.Sprint(s.Line, s.Column, s.Text, s.Offsets().Bounds, s.Offsets().Repeated))
			} else {
				events = append(events, fmt.Sprint(s.Line, s.Column, s.Problem))
			}
		}
	}
	return events, batched
}

func TestLinesGivesWhatTheValidatorDoes(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range 6000 {
		row := strings.ReplaceAll(shapedRows[dice.IntN(len(shapedRows))], "#", strconv.Itoa(i))
		switch dice.IntN(40) {
		case 0:
			row = row[:dice.IntN(len(row))]
		case 1:
			row += []string{"\r", ",", " x", "\n"}[dice.IntN(4)]
		case 2:
			row = afterString(row, dice.IntN(200))
		}
		text.WriteString(row + "\n")
	}
	for _, options := range []Options{defaults, {MaxRowBytes: 200, MaxDepth: 512}} {
		want, _ := splitInChunks(text.String(), options, false)
		got, batched := splitInChunks(text.String(), options, true)
		require.Equal(t, want, got)
		require.Greater(t, batched, len(got)/3)
	}
}
