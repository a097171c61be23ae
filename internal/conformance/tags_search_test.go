package conformance_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// referenceTruth is reference for one condition and one row, which is also given as the model's value.
func referenceTruth(cond sample.Cond, row, value any) (truth modelTruth) {
	if settles(func() { truth, _ = newModel().evaluate(cond, value) }) {
		return truth
	}
	met := reference(sample.Where(cond), []any{row})
	if len(met) == 1 && met[0].bad {
		return modelUnknown
	}
	return model{}.truth(len(met) == 1)
}

// The index must never rule out a rule that is true or bad, so each rule has a tag of its own here.
func TestPropertyATaggerAgreesWithTheModelOnEachRule(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) {
		rules := g.Rules(40)
		for i := range rules {
			// Tests that many rules fraction make for a deep index.
			for g.Rand.IntN(2) == 0 && i > 3 {
				rules[i].When = sample.Cond{Op: "and", Conds: []sample.Cond{rules[g.Rand.IntN(3)].When, rules[i].When}}
			}
			rules[i].Tag = fmt.Sprint(i)
		}
		return sample.Query{{Kind: "tag", Rules: rules}}, slices.DeleteFunc(g.Rows(12), func(row any) bool { _, ok := row.(winnow.Row); return !ok })
	}
	trial.ForAllDrawn(t, 250, draw, func(tr trial.Trial) error {
		f := newFeed(tr)
		var rules []winnow.Rule
		for _, rule := range tr.Query[0].Rules {
			when, err := trial.ParseCond(rule.When)
			if err != nil {
				return err
			}
			rules = append(rules, winnow.Rule{Tag: rule.Tag, When: when})
		}
		tagger, err := winnow.CompileRules(rules, f.options...)
		if err != nil {
			return err
		}
		ways := []func(row any) ([]string, error){
			tagger.Tags,
			func(row any) ([]string, error) { return tagger.Tags(f.Typed(row)) },
			func(row any) ([]string, error) { return tagger.TagsJSON([]byte(f.JSON(row))) },
		}
		if tr.Times {
			ways = ways[:2]
		}
		for _, row := range tr.Rows {
			want := map[modelTruth][]string{}
			value := model{}.value(row)
			for _, rule := range tr.Query[0].Rules {
				truth := referenceTruth(rule.When, row, value)
				want[truth] = append(want[truth], rule.Tag)
			}
			for i, tags := range ways {
				met, err := tags(row)
				var bad []string
				if e, ok := errors.AsType[*winnow.RowError](err); ok {
					bad = e.Rules
				}
				if !slices.Equal(met, want[modelTrue]) || !slices.Equal(bad, want[modelUnknown]) {
					return fmt.Errorf("way %d met %s with %s bad, and the model %s with %s", i, met, bad, want[modelTrue], want[modelUnknown])
				}
			}
		}
		return nil
	})
}

func TestPropertyHitsHaveTheScoresOfTheModelAndSpansThatSpellTheWord(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) {
		spell := func(letters string, most int) (text string) {
			for range 1 + g.Rand.IntN(most) {
				text += string([]rune(letters)[g.Rand.IntN(len([]rune(letters)))])
			}
			return text
		}
		rows := make([]any, 12)
		for i := range rows {
			rows[i] = winnow.Row{"s": []any{spell("aaAbbB1 /k\u212aéÉ日x", 30), 7, spell("abk ", 5)}}
		}
		field := sample.Weighted{Field: sample.Expr{Path: sample.Path{{Key: "s"}}}, Weight: 1}
		return sample.Query{{Kind: "search", Text: spell("aabB1/ké日 ", 5), Fields: []sample.Weighted{field}}}, rows
	}
	trial.ForAllDrawn(t, 300, draw, func(tr trial.Trial) error {
		hits, err := trial.FromMaps(tr.Rows).Apply(trial.Parsed(tr.Query)).Hits(ctx)
		want := newModel().run(tr.Query, tr.Rows)
		if err != nil || len(hits) != len(want) {
			return errors.Join(err, fmt.Errorf("%d hits, and the model has %d", len(hits), len(want)))
		}
		for i, hit := range hits {
			var marked string
			for _, match := range hit.Matches {
				for _, span := range match.Spans {
					marked += hit.Row["s"].([]any)[match.Item].(string)[span.Start:span.End]
				}
			}
			text := tr.Query[0].Text
			if hit.Score != want[i].marks["$score"] || !strings.ContainsFunc(text, unicode.IsSpace) && !strings.EqualFold(marked, text) {
				return fmt.Errorf("hit %d is %+v, and the model has %+v", i, hit, want[i])
			}
		}
		return nil
	})
}
