package slogfilter

import (
	"log/slog"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// The levels whose names and outcomes are worked out ahead.
const lowestLevel, levelCount = slog.Level(-16), 40

// undecided is the outcome of a level that does not settle a condition. Under not, and and or it behaves as bad does.
const undecided = predicate.Bad

// A condition is a winnow.Cond, compiled for records.
type condition struct {
	holds    func(*row.Row) predicate.Truth
	reads    keySet
	readsNow bool
	levels   [levelCount]level
	halted   atomic.Bool // never set
	views    sync.Pool
}

type level struct {
	name    string
	outcome predicate.Truth
}

func compile(cond winnow.Cond) (*condition, error) {
	q := winnow.From[winnow.Row](nil).Where(cond)
	if err := q.Err(); err != nil {
		return nil, err
	}
	checked, err := check.Pipeline{}.Add(q.Explain()...)
	if err != nil {
		return nil, err
	}
	bound := checked.Steps[0].Cond
	c := &condition{reads: keysOf(bound), readsNow: bound.Needs()&expr.Now != 0}
	c.holds = c.compile(bound)
	c.views.New = func() any { return &view{row: c.newRow(), reads: &c.reads} }
	byLevel, r := c.byLevel(bound), c.newRow()
	for i := range c.levels {
		name := (lowestLevel + slog.Level(i)).String()
		r.Value = semantics.Record([]semantics.Value{semantics.String(slog.LevelKey), semantics.String(name)})
		c.levels[i] = level{name, byLevel(&r)}
	}
	return c, nil
}

func (c *condition) newRow() row.Row { return row.New(math.MaxInt64, &c.halted, time.Time{}) }

func (c *condition) compile(n *expr.Cond) func(*row.Row) predicate.Truth {
	return new(eval.Compiler).Compile(n, eval.Scope{Halted: &c.halted}).Holds
}

// byLevel compiles a condition for a row that has only the level. A test that reads more is undecided.
func (c *condition) byLevel(n *expr.Cond) func(*row.Row) predicate.Truth {
	isLogical := len(n.Conds) > 0 && n.Op != plan.Any
	switch {
	case n.Guarded || !isLogical && !readsOnlyLevel(n):
		return func(*row.Row) predicate.Truth { return undecided }
	case !isLogical:
		return c.compile(n)
	}
	join := predicate.Truth.And
	if n.Op == plan.Or {
		join = predicate.Truth.Or
	}
	parts := make([]func(*row.Row) predicate.Truth, len(n.Conds))
	for i, part := range n.Conds {
		parts[i] = c.byLevel(part)
	}
	return func(r *row.Row) predicate.Truth {
		outcome := parts[0](r)
		for _, part := range parts[1:] {
			outcome = join(outcome, part(r))
		}
		if n.Op == plan.Not {
			return outcome.Not()
		}
		return outcome
	}
}

func readsOnlyLevel(n *expr.Cond) bool {
	reads := keysOf(n)
	isOther := func(k key) bool { return k.name != slog.LevelKey }
	return n.Needs()&(expr.Now|expr.Volatile) == 0 && !reads.all && !slices.ContainsFunc(reads.keys, isOther)
}

// outcomeAt returns that of every record at a level, or undecided.
func (c *condition) outcomeAt(l slog.Level) predicate.Truth {
	if i := uint(l - lowestLevel); i < levelCount {
		return c.levels[i].outcome
	}
	return undecided
}

func (c *condition) nameOf(l slog.Level) string {
	if i := uint(l - lowestLevel); i < levelCount {
		return c.levels[i].name
	}
	return l.String()
}

// drops reports whether the condition is false of a record.
func (c *condition) drops(groups []openGroup, r *slog.Record) bool {
	if outcome := c.outcomeAt(r.Level); outcome != undecided {
		return outcome == predicate.False
	}
	defer func() { _ = recover() }() // slog's handlers survive a value that panics, and write why
	v := c.views.Get().(*view)
	if c.readsNow {
		v.row.Now = time.Now()
	}
	isFalse := v.show(c.nameOf(r.Level), groups, r) && c.holds(&v.row) == predicate.False
	c.views.Put(v)
	return isFalse
}
