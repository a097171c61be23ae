package slogfilter

import (
	"encoding/json"
	"log/slog"
	"math"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// maxGroups bounds those that are opened in one record, since a LogValuer can give a group that has itself in it.
const maxGroups = 10_000

// A view shows a condition the parts of a record that it may read. It serves one goroutine, and is used again.
type view struct {
	row        row.Row
	reads      *keySet
	pairs      []semantics.Value // the keys and values of the open objects, the innermost last
	builtIn    int               // how many of those no attribute can replace
	groupsLeft int
}

// An object is one that is being filled.
type object struct {
	start      int  // in pairs
	isWhole    bool // all its members may be read
	hasMembers bool // also if none of them is read
}

// show makes a record the row. It reports false if that has too many groups.
func (v *view) show(level string, groups []openGroup, r *slog.Record) bool {
	v.row.Arena.Release(arena.Level{})
	v.pairs, v.groupsLeft = v.pairs[:0], maxGroups
	if v.reads.time && !r.Time.IsZero() {
		v.pairs = append(v.pairs, semantics.String(slog.TimeKey), semantics.Time(r.Time))
	}
	if v.reads.level {
		v.pairs = append(v.pairs, semantics.String(slog.LevelKey), semantics.String(level))
	}
	if v.reads.message {
		v.pairs = append(v.pairs, semantics.String(slog.MessageKey), semantics.String(r.Message))
	}
	v.builtIn = len(v.pairs)
	v.addOpen(&object{}, groups, r)
	v.row.Value = semantics.Record(v.pairs)
	return v.groupsLeft >= 0
}

// addOpen adds the attributes of the first group, and then the later groups, of which the last has those of the record.
func (v *view) addOpen(o *object, groups []openGroup, r *slog.Record) {
	v.addAll(o, groups[0].attrs)
	if len(groups) == 1 {
		r.Attrs(func(a slog.Attr) bool {
			v.add(o, a)
			return true
		})
		return
	}
	name := groups[1].name
	if use := v.useOf(o, name); use != unread {
		inner := object{start: len(v.pairs), isWhole: use == whole}
		v.addOpen(&inner, groups[1:], r)
		v.close(o, name, &inner)
	} else {
		o.hasMembers = true
	}
}

func (v *view) useOf(o *object, key string) use {
	if o.isWhole {
		return whole
	}
	return v.reads.useOf(key)
}

func (v *view) addAll(o *object, attrs []slog.Attr) {
	for _, a := range attrs {
		v.add(o, a)
	}
}

// add follows the rules of slog.Handler: the zero Attr and an empty group are left out, and a group with no key is inlined.
func (v *view) add(o *object, a slog.Attr) {
	use := v.useOf(o, a.Key)
	if use == unread && a.Key != "" {
		o.hasMembers = true
		return
	}
	kind := a.Value.Kind()
	if kind == slog.KindLogValuer {
		a.Value = a.Value.Resolve()
		kind = a.Value.Kind()
	}
	if kind != slog.KindGroup {
		if a.Key != "" || kind != slog.KindAny || a.Value.Any() != nil {
			v.set(o, a.Key, valueOf(a.Value, kind))
		}
		return
	}
	v.groupsLeft--
	switch {
	case v.groupsLeft < 0:
	case a.Key == "":
		v.addAll(o, a.Value.Group())
	default:
		inner := object{start: len(v.pairs), isWhole: use == whole}
		v.addAll(&inner, a.Value.Group())
		v.close(o, a.Key, &inner)
	}
}

// close makes the innermost object a member of the one around it.
func (v *view) close(outer *object, key string, inner *object) {
	members := v.row.Arena.Keep(v.pairs[inner.start:])
	v.pairs = v.pairs[:inner.start]
	if inner.hasMembers {
		v.set(outer, key, semantics.Record(members))
	}
}

// set lets the last of two equal keys count, as it does in a line of JSON.
func (v *view) set(o *object, key string, value semantics.Value) {
	o.hasMembers = true
	for i := o.start; i < len(v.pairs); i += 2 {
		if v.pairs[i].Str() == key {
			if i >= v.builtIn {
				v.pairs[i+1] = value
			}
			return
		}
	}
	v.pairs = append(v.pairs, semantics.String(key), value)
}

// valueOf is semantics.Of for a value that is resolved and no group, without the allocation of making it an any.
func valueOf(v slog.Value, kind slog.Kind) semantics.Value {
	switch kind {
	case slog.KindString:
		return semantics.String(v.String())
	case slog.KindInt64:
		return semantics.Int(v.Int64())
	case slog.KindFloat64:
		return semantics.Float(v.Float64())
	case slog.KindBool:
		return semantics.Bool(v.Bool())
	case slog.KindDuration:
		return semantics.Int(int64(v.Duration())).In(semantics.Nanoseconds)
	case slog.KindTime:
		return semantics.Time(v.Time())
	case slog.KindUint64:
		if n := v.Uint64(); n <= math.MaxInt64 {
			return semantics.Int(int64(n))
		}
	}
	x := v.Any()
	_, marshals := x.(json.Marshaler)
	if err, isError := x.(error); isError && !marshals {
		return semantics.String(err.Error())
	}
	return semantics.Of(x)
}
