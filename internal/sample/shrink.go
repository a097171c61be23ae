package sample

import (
	"maps"
	"slices"
)

// Shrinks returns the queries that lack one step or one part of a step. Some may not be valid.
func (q Query) Shrinks() (smaller []Query) {
	for _, steps := range shrinkEach(q, shrinkStep) {
		smaller = append(smaller, steps)
	}
	return smaller
}

// ShrinkRows returns the lists that lack one row, or one member or element inside a row.
func ShrinkRows(rows []any) [][]any { return shrinkEach(rows, shrinkValue) }

// shrinkEach returns the lists that lack one element, and then those in which one is shrunk.
func shrinkEach[T any](list []T, shrink func(T) []T) (smaller [][]T) {
	for i := range list {
		smaller = append(smaller, slices.Concat(list[:i], list[i+1:]))
	}
	for i := 0; i < len(list) && shrink != nil; i++ {
		for _, element := range shrink(list[i]) {
			smaller = append(smaller, slices.Concat(list[:i], []T{element}, list[i+1:]))
		}
	}
	return smaller
}

func shrinkStep(step Step) (smaller []Step) {
	add := func() *Step {
		smaller = append(smaller, step)
		return &smaller[len(smaller)-1]
	}
	for _, inner := range step.Cond.Conds {
		add().Cond = inner
	}
	for _, field := range shrinkExpr(step.Cond.Field) {
		add().Cond.Field = field
	}
	for _, keys := range shrinkEach(step.Keys, nil) {
		add().Keys = keys
	}
	for _, columns := range shrinkEach(step.Columns, shrinkColumn) {
		add().Columns = columns
	}
	for _, aggregates := range shrinkEach(step.Aggregates, nil) {
		add().Aggregates = aggregates
	}
	for _, fields := range shrinkEach(step.Fields, nil) {
		add().Fields = fields
	}
	for _, rules := range shrinkEach(step.Rules, nil) {
		add().Rules = rules
	}
	if step.Kind == "set" || step.Kind == "keep" || step.Kind == "drop" {
		for _, sets := range shrinkEach(step.Sets, nil) {
			add().Sets = sets
		}
		for _, paths := range shrinkEach(step.Paths, nil) {
			add().Paths = paths
		}
	}
	return smaller
}

// shrinkColumn leaves alone a column that is named by its field.
func shrinkColumn(c Column) (smaller []Column) {
	for _, field := range shrinkExpr(c.Field) {
		if c.As != "" {
			smaller = append(smaller, Column{field, c.As})
		}
	}
	return smaller
}

// shrinkExpr returns the arguments of a call, and the calls in which one argument is shrunk.
func shrinkExpr(e Expr) (smaller []Expr) {
	if e.Cond != nil {
		for _, inner := range e.Cond.Conds {
			smaller = append(smaller, Expr{Cond: &inner})
		}
	}
	for i, arg := range e.Args {
		if !arg.IsConstant {
			smaller = append(smaller, arg)
		}
		for _, less := range shrinkExpr(arg) {
			smaller = append(smaller, Expr{Func: e.Func, Args: slices.Concat(e.Args[:i], []Expr{less}, e.Args[i+1:]), Path: e.Path})
		}
	}
	return smaller
}

func shrinkValue(v any) (smaller []any) {
	switch v := v.(type) {
	case []any:
		for _, array := range shrinkEach(v, shrinkValue) {
			smaller = append(smaller, append([]any{}, array...))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			without := maps.Clone(v)
			delete(without, key)
			smaller = append(smaller, without)
			for _, member := range shrinkValue(v[key]) {
				object := maps.Clone(v)
				object[key] = member
				smaller = append(smaller, object)
			}
		}
	}
	return smaller
}
