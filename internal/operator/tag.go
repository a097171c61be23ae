package operator

import (
	"slices"

	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
)

func init() { define(plan.Tag{}, definition{compile: compileTag}) }

func compileTag(c *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	const maxPrefetched = 4
	if c.tags == nil {
		c.tags = new(eval.TagList)
	}
	rules := new(eval.Compiler).Rules(n.Step, scope, c.tags)
	return pipeline.Stage{Transform: tag(rules), Reads: rules.FirstFields(maxPrefetched)}
}

func tag(rules *eval.Rules) pipeline.Transform {
	return func(next pipeline.Push) pipeline.Push {
		tagger := rules.NewTagger()
		recent := mem.Padded[*row.Marks](64) // which rows with no other marks can share
		return func(r *row.Row) error {
			met, bad := tagger.Apply(r)
			if bad != nil {
				return bad
			}
			if err := r.Afford(0, row.OverInRow); err != nil { // the look-up may have been cut short
				return err
			}
			if r.Marks != nil {
				r.Marks = rules.WithTags(r.Marks, met)
				return next(r)
			}
			var hash uint32
			for _, n := range met {
				hash = hash*31 + uint32(n) + 1
			}
			same := &recent[hash%64]
			if *same == nil || !slices.Equal((*same).TagNumbers, met) {
				*same = rules.WithTags(nil, met)
			}
			r.Marks = *same
			return next(r)
		}
	}
}
