//go:build unix

package follow

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
)

// The steps of a random scene.
const (
	writeLine = iota
	writeLongLine
	writeInTwoChunks
	rotateNow
	letTick
	stepKinds
)

func TestWhileTheRotatedFilesAreKeptEachRowComesOnce(t *testing.T) {
	parameters := gopter.DefaultTestParametersWithSeed(6)
	parameters.MinSuccessfulTests, parameters.MaxSize = 10, 60
	properties := gopter.NewProperties(parameters)
	for _, name := range slices.Sorted(maps.Keys(rotations)) {
		properties.Property(name, prop.ForAll(func(steps []int) bool {
			return t.Run(name, func(t *testing.T) {
				setup{}.run(t, func(s *scene) { s.playSteps(steps, rotations[name]) })
			})
		}, gen.SliceOf(gen.IntRange(0, stepKinds-1)).WithShrinker(gopter.NoShrinker)))
	}
	properties.TestingRun(t)
}

func (s *scene) playSteps(steps []int, rotate func(s *scene, n int)) {
	var want []string
	rotated := 0
	for n, step := range steps {
		switch step {
		case writeLine:
			s.add("a.log", row(n))
		case writeLongLine:
			text, _ := rows(n, n+1, edgeSize)
			s.add("a.log", text)
		case writeInTwoChunks:
			s.add("a.log", "{\n\"o\":\n{\"n\":-1}\n")
			s.add("b.log", row(n+len(steps)))
			want = append(want, fmt.Sprint(n+len(steps)))
			time.Sleep(tickInterval)
			s.add("a.log", fmt.Sprintf(",\"n\":%d}\n", n))
		case rotateNow:
			rotate(s, rotated)
			s.add("a.log", "")
			rotated++
			continue
		case letTick:
			time.Sleep(tickInterval)
			continue
		}
		want = append(want, fmt.Sprint(n))
	}
	time.Sleep(coarsestClock) // the folder has the disk's time
	s.settle()
	assert.ElementsMatch(s, want, s.take(&s.seen), "%v", steps)
	for _, loss := range s.take(&s.losses) {
		assert.Contains(s, loss, "while it was being written", "%v", steps)
	}
}
