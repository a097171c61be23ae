package render

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestALogIsTheSameOnSeveralCores(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var batches []string
	for _, size := range []int{1, 3 * partSize, 40 * partSize, 2 * partSize, largestShared + 1, 9 * partSize} {
		var lines strings.Builder
		for lines.Len() < size {
			mark, length := []string{"", " ", "\n", "\n "}[dice.IntN(4)], dice.IntN(50)
			if dice.IntN(2000) == 0 {
				length = 10 * partSize
			}
			fmt.Fprintf(&lines, `%s{"ts":%d,"level":%d0,"msg":"a}\nb","c":{"d":"%s"}}`+"\n", mark, 1e9+lines.Len(), 1+dice.IntN(6), strings.Repeat("x", length))
		}
		batches = append(batches, lines.String())
	}
	want := rendered(t, Log, Options{HasContext: true, Color: true}, batches...)
	assert.Equal(t, strings.Count(strings.Join(batches, ""), `"ts"`), strings.Count(want, "2001-09-"))
	assert.True(t, want == rendered(t, Log, Options{HasContext: true, Color: true, Workers: 3}, batches...))
}

func TestALogsTimeHasMilliseconds(t *testing.T) {
	for _, year := range []int{-1, 1, 2026, 12026} {
		for _, nanoseconds := range []int{0, 7_000_000, 120_999_999, 999_999_999} {
			for _, zone := range []*time.Location{time.UTC, time.FixedZone("", -5*3600-1800)} {
				at := time.Date(year, 3, 1, 12, 0, 59, nanoseconds, zone)
				assert.Equal(t, "T"+at.Format("2006-01-02T15:04:05.000Z07:00"), string(appendLogTime([]byte("T"), at)))
			}
		}
	}
}
