// Package slogfilter is a [slog.Handler] that passes on the records that meet a
// condition, which can be changed while it runs.
//
// The condition sees a record as the object that [slog.JSONHandler] would write:
// "time", "level" and "msg", then the attributes, with each group as an object.
// The record is not formatted, and only the attributes that the condition may read are resolved.
package slogfilter

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/predicate"
)

// A Handler passes on the records that meet its condition, and those for which
// that is bad or panics, so that a mistake loses no record. It is safe for concurrent use.
type Handler struct {
	next      slog.Handler
	condition *atomic.Pointer[condition] // shared with the handlers that are made from this one
	groups    []openGroup                // the record itself, and then one for each call of WithGroup
}

// An openGroup has the attributes that WithAttrs gave while it was the innermost.
type openGroup struct {
	name  string
	attrs []slog.Attr
}

// New returns a handler that filters the records on their way to next.
// It never sees a record for whose level next is not enabled.
func New(next slog.Handler, cond winnow.Cond) (*Handler, error) {
	if next == nil {
		return nil, errors.New("the next handler is nil")
	}
	h := &Handler{next: next, condition: new(atomic.Pointer[condition]), groups: make([]openGroup, 1)}
	if err := h.Set(cond); err != nil {
		return nil, err
	}
	return h, nil
}

// Set changes the condition of the handler from [New], and of all that have been made
// from it by WithAttrs and WithGroup. After an error, the old condition stays.
func (h *Handler) Set(cond winnow.Cond) error {
	if h == nil || h.condition == nil {
		return errors.New("the handler did not come from New")
	}
	c, err := compile(cond)
	if err != nil {
		return err
	}
	h.condition.Store(c)
	return nil
}

// Enabled is false if the next handler's is, or if the level alone rules a record out.
func (h *Handler) Enabled(ctx context.Context, level slog.Level) bool {
	return h.condition.Load().outcomeAt(level) != predicate.False && h.next.Enabled(ctx, level)
}

// Handle gives the record to the next handler, unless the condition is false of it.
func (h *Handler) Handle(ctx context.Context, r slog.Record) error {
	if h.condition.Load().drops(h.groups, &r) {
		return nil
	}
	return h.next.Handle(ctx, r)
}

// WithAttrs implements [slog.Handler]. Like slog's own handlers, it resolves the attributes at once.
func (h *Handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	if len(attrs) == 0 {
		return h
	}
	attrs = resolved(attrs, new(maxGroups))
	groups := slices.Clone(h.groups)
	innermost := &groups[len(groups)-1]
	innermost.attrs = slices.Concat(innermost.attrs, attrs) // the next handler owns attrs
	return &Handler{h.next.WithAttrs(attrs), h.condition, groups}
}

// WithGroup implements [slog.Handler].
func (h *Handler) WithGroup(name string) slog.Handler {
	if name == "" {
		return h
	}
	return &Handler{h.next.WithGroup(name), h.condition, append(slices.Clip(h.groups), openGroup{name: name})}
}

// resolved returns a copy of attrs with no LogValuer, as far as so many groups go.
func resolved(attrs []slog.Attr, groupsLeft *int) []slog.Attr {
	attrs = slices.Clone(attrs)
	for i := range attrs {
		v := attrs[i].Value.Resolve()
		if v.Kind() == slog.KindGroup && *groupsLeft > 0 {
			*groupsLeft--
			v = slog.GroupValue(resolved(v.Group(), groupsLeft)...)
		}
		attrs[i].Value = v
	}
	return attrs
}
