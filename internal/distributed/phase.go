// Package distributed runs a query on rows that lie on many machines and have no order. It knows nothing of Beam.
//
// A query is cut into phases at its shuffles. Any number of workers take rows through a phase. Those of the last
// give result rows. The others give partial states by key, which one merger for each key makes rows for the next phase.
package distributed

import (
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/operator"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/topk"
	"github.com/winnow/winnow/plan"
)

// A Phase is the stretch of a query between two shuffles.
type Phase struct{ cut optimize.Phase }

// A Merger merges what workers gave for one key.
type Merger = operator.Merger

// OnlyKey is the key of a phase that HasOneKey.
const OnlyKey = hashagg.OnlyKey

// Phases checks a plan and cuts it. It refuses a step that cannot travel, or that depends on the order of rows.
func Phases(query plan.Plan) ([]Phase, error) {
	checked, err := check.Pipeline{}.Add(query...)
	if err != nil {
		return nil, err
	}
	cuts, err := optimize.Cut(checked.Steps)
	if err != nil {
		return nil, err
	}
	phases := make([]Phase, len(cuts))
	for i, cut := range cuts {
		if cut.Shuffled != nil && !operator.CanShuffle(cut.Shuffled) {
			return nil, cut.Shuffled.Refuse("this step cannot be split among machines")
		}
		phases[i].cut = cut
	}
	return phases, nil
}

// HasOneKey reports whether the phase shuffles everything under OnlyKey. A Merger
// must then be asked for its rows even if there was nothing to merge.
func (p Phase) HasOneKey() bool {
	return p.cut.TopK || p.cut.Shuffled != nil && len(p.cut.Shuffled.Fields) == 0
}

// NewMerger returns an empty one, for a phase other than the last.
func (p Phase) NewMerger() Merger {
	if p.cut.TopK {
		return &topKMerger{topk.New(p.cut.Limit, new(atomic.Bool))}
	}
	return operator.NewMerger(p.cut.Shuffled)
}
