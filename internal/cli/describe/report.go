package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

const (
	mostLines    = 70
	shownValues  = 10
	manyKeys     = 40
	widestColumn = 40 // a longer text pushes its own line out
	widestValue  = 40
	leastRoom    = 40 // for the values of a path, however narrow the screen
)

// walk visits the paths inside p, each before its own children.
func (p *path) walk(name string, visit func(name string, p *path)) {
	for _, child := range p.children {
		childName := field.AppendKey(name, child.key)
		visit(childName, child)
		child.walk(childName, visit)
	}
}

// isPlainObject reports whether the lines of its children say all that there is to say of a path.
func (p *path) isPlainObject() bool {
	return p.own == [kinds]int64{kindObject: p.own[kindObject]} && len(p.children) > 0 && !p.hasMore
}

func (p *path) occurrences() (n int64) {
	for _, count := range p.own {
		n += count
	}
	return n
}

// candidates lists the paths inside p that may get a line. Where the keys of an object vary widely, only the usual
// ones do, unless the rows have nothing else.
func (p *path) candidates(isAll bool) (all []*path) {
	objects := p.own[kindObject] + p.items[kindObject]
	for _, child := range p.children {
		if isAll || len(p.children) <= manyKeys || 2*child.occurrences() >= objects {
			all = append(append(all, child), child.candidates(isAll && len(p.children) == 1)...)
		}
	}
	return all
}

// choose picks the paths that fit: the top-level ones, where even a rare one may be the error, and then the commonest.
func (s *Summary) choose() map[*path]bool {
	all := s.root.candidates(true)
	slices.SortStableFunc(all, func(a, b *path) int {
		return cmp.Or(cmp.Compare(min(a.depth, 2), min(b.depth, 2)), cmp.Compare(b.rows, a.rows), cmp.Compare(a.depth, b.depth))
	})
	chosen := map[*path]bool{}
	for _, p := range all[:min(len(all), mostLines)] {
		chosen[p] = true
	}
	return chosen
}

// Text returns the summary for a person: a line for each path, as far as they fit in a screen or two.
func (s *Summary) Text(width int, zone *time.Location) string {
	chosen, total := s.choose(), len(s.root.children)+s.nested
	lines, paths := [][3]string{{"path", "rows", "kinds"}}, []*path{nil}
	s.root.walk("", func(name string, p *path) {
		if chosen[p] && (!p.isPlainObject() || p.hidesKeys(chosen)) {
			lines = append(lines, [3]string{render.Printable(name), percent(p.rows, s.rows), strings.Join(p.kinds(), ", ")})
			paths = append(paths, p)
		}
	})
	var widths [3]int
	for _, line := range lines {
		for i, text := range line {
			if w := runewidth.StringWidth(text); w <= widestColumn {
				widths[i] = max(widths[i], w)
			}
		}
	}
	var text strings.Builder
	text.WriteString(plural(s.rows, "row") + "\n")
	if total == 0 && !s.root.hasMore {
		return text.String()
	}
	for i, line := range lines {
		start := runewidth.FillRight(line[0], widths[0]) + "  " + runewidth.FillLeft(line[1], widths[1]) + "  " + runewidth.FillRight(line[2], widths[2]) + "  "
		values := "values"
		if p := paths[i]; p != nil {
			values = p.values(p.hidesKeys(chosen), max(width-1-runewidth.StringWidth(start), leastRoom), zone)
		}
		text.WriteString(strings.TrimRight(start+values, " ") + "\n")
	}
	if hidden := total - len(chosen); hidden > 0 {
		fmt.Fprintf(&text, "and %s; -o json lists them\n", plural(int64(hidden), "more path"))
	}
	if s.root.hasMore {
		text.WriteString("and top-level keys that were too many or too long to count\n")
	}
	return text.String()
}

func (p *path) hidesKeys(chosen map[*path]bool) bool {
	return slices.ContainsFunc(p.children, func(child *path) bool { return !chosen[child] })
}

// kinds has the commonest first. Those inside arrays stand in brackets.
func (p *path) kinds() []string {
	names := kindsOf(p.own)
	if items := kindsOf(p.items); items != nil {
		names[slices.Index(names, kindNames[kindArray])] = "[" + strings.Join(items, ", ") + "]"
	}
	return names
}

func kindsOf(counts [kinds]int64) (names []string) {
	var found []kind
	for k := range kinds {
		if counts[k] > 0 {
			found = append(found, k)
		}
	}
	slices.SortStableFunc(found, func(a, b kind) int { return cmp.Compare(counts[b], counts[a]) })
	for _, k := range found {
		names = append(names, kindNames[k])
	}
	return names
}

// values gives the ranges, and then as many of the commonest values as there is room for.
func (p *path) values(hidesKeys bool, room int, zone *time.Location) string {
	var parts []string
	switch {
	case p.hasMore:
		parts = append(parts, "over "+plural(int64(len(p.children)), "key"))
	case hidesKeys:
		parts = append(parts, plural(int64(len(p.children)), "key"))
	}
	if (p.hasMore || hidesKeys) && len(p.children) > 0 {
		commonest := slices.MaxFunc(p.children, func(a, b *path) int { return cmp.Compare(a.occurrences(), b.occurrences()) })
		parts[0] += ", such as " + runewidth.Truncate(render.Printable(field.AppendKey("", commonest.key)), widestValue, "…")
	}
	if !p.lengths.isEmpty() {
		parts = append(parts, "length "+between(spell(p.lengths.least), spell(p.lengths.greatest)))
	}
	ranges := p.ranges(zone)
	top := p.common.top(shownValues, p.scalars)
	distinct := int64(len(p.common.counters))
	isFew := !p.common.isPruned && distinct <= 3 && p.times.isEmpty() && !render.IsTimeName(p.key)
	if !isFew {
		for _, r := range ranges {
			parts = append(parts, between(r[0], r[1]))
		}
	}
	repeats := len(top) > 0 && top[0].count > 1
	switch {
	case p.scalars == 0:
	case isFew, repeats && (ranges == nil || top[0].count*10 >= p.scalars && p.times.isEmpty()):
		parts = append(parts, p.list(top, room-runewidth.StringWidth(strings.Join(append(parts, ""), "; "))))
	case ranges == nil:
		parts = append(parts, p.distinct()+", such as "+p.example.spell(max(room-len("over 256 values, such as "), widestValue/2)))
	}
	return strings.Join(parts, "; ")
}

func (p *path) distinct() string {
	if p.common.isPruned {
		return "over " + plural(mostValues, "value")
	}
	return plural(int64(len(p.common.counters)), "value")
}

// list has at least one value, and says how many there are if it leaves some out.
func (p *path) list(top []commonValue, room int) string {
	if len(top) == 1 && top[0].count == p.scalars {
		return top[0].spell(max(room, widestValue/2))
	}
	list, rest := "", " ("+p.distinct()+")"
	for i, v := range top {
		share := percent(v.count, p.scalars)
		if !v.isExact {
			share = "~" + share
		}
		longer := strings.TrimPrefix(list+", "+v.spell(widestValue)+" "+share, ", ")
		if !p.common.isPruned && i == len(p.common.counters)-1 && runewidth.StringWidth(longer) <= room {
			return longer
		}
		if i > 0 && runewidth.StringWidth(longer+rest) > room {
			break
		}
		list = longer
	}
	return list + rest
}

// ranges spells the least and greatest number, time, and number in a string. An epoch under a usual name is a time.
func (p *path) ranges(zone *time.Location) (ranges [][2]string) {
	spellTime := func(t time.Time) string { return render.In(t, zone).Format(time.RFC3339) }
	if !p.numbers.isEmpty() {
		first, isTime := render.InstantOrEpoch(p.numbers.least)
		last, isAlsoTime := render.InstantOrEpoch(p.numbers.greatest)
		if isTime && isAlsoTime && render.IsTimeName(p.key) {
			ranges = append(ranges, [2]string{spellTime(first), spellTime(last)})
		} else {
			ranges = append(ranges, [2]string{spell(p.numbers.least), spell(p.numbers.greatest)})
		}
	}
	if p.lacksOffset {
		spellTime = func(t time.Time) string { return t.Format("2006-01-02T15:04:05") }
	}
	if !p.times.isEmpty() {
		ranges = append(ranges, [2]string{spellTime(p.times.least.Time()), spellTime(p.times.greatest.Time())})
	}
	if !p.hasWords && !p.numerals.isEmpty() {
		ranges = append(ranges, [2]string{`"` + spell(p.numerals.least) + `"`, `"` + spell(p.numerals.greatest) + `"`})
	}
	return ranges
}

func spell(v semantics.Value) string {
	text, _ := v.AppendJSON(nil, true) // a number or a time always has a lenient form
	return string(text)
}

func between(least, greatest string) string {
	if least == greatest {
		return least
	}
	return least + " to " + greatest
}

// json returns the value, or the start of it as a string.
func (v commonValue) json() string {
	text, isString := strings.CutPrefix(v.text, `"`)
	switch {
	case v.isCut:
		return string(jsontext.AppendQuoted(nil, strings.ToValidUTF8(text, "")+"…"))
	case isString:
		return string(jsontext.AppendQuoted(nil, text))
	}
	return text
}

func (v commonValue) spell(room int) string {
	return runewidth.Truncate(render.Printable(v.json()), room, "…")
}

// percent never rounds to none or to all.
func percent(part, whole int64) string {
	switch share := 100 * float64(part) / float64(whole); {
	case share < 1:
		return "<1%"
	case share > 99 && part < whole:
		return ">99%"
	default:
		return strconv.FormatFloat(share, 'f', 0, 64) + "%"
	}
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(n, 10) + " " + noun
}

// Envelope returns the path of the array that the real rows seem to be in, or "".
func (s *Summary) Envelope() string {
	const mostOtherKeys = 5
	var arrays []*path
	for _, p := range s.root.children {
		if p.items[kindObject] >= 2*s.rows && p.rows == s.rows {
			arrays = append(arrays, p)
		}
	}
	if len(arrays) != 1 || len(s.root.children) > 1+mostOtherKeys || len(arrays[0].children) < len(s.root.children) {
		return ""
	}
	return field.AppendKey("", arrays[0].key)
}
