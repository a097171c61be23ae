package plan

import (
	"errors"
	"strconv"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
)

// The form for transport is the stored one, with what Allow has put on a plan.
// The lists are numbered from 1, since the parts of one text must share theirs.
type transportedPlan struct {
	Steps   []storedStep
	Allowed []int // of each step, or 0
	Lists   [][]string
}

// opUntrusted stands for an [Untrusted], whose key is the number of its list.
const opUntrusted Op = "untrusted"

// An encoder stores conditions. It leaves Allow out unless it has a map for the lists.
type encoder struct {
	numbers map[*field.AllowList]int
	lists   [][]string
}

// A decoder loads conditions. It has lists only for a transported plan.
type decoder struct {
	syntax int   // of the step at hand
	names  Names // of that step
	lists  []*field.AllowList
}

// MarshalBinary writes a checked plan for another process of the same release.
// Unlike the JSON form, this keeps what Allow has put on it.
func (p Plan) MarshalBinary() ([]byte, error) {
	e := &encoder{numbers: map[*field.AllowList]int{nil: 0}}
	steps := mapped(p, e.step)
	allowed := mapped(p, func(s Step) int { return e.number(s.Allowed) })
	return marshal(transportedPlan{steps, allowed, e.lists})
}

func (e *encoder) number(list *field.AllowList) int {
	if _, ok := e.numbers[list]; !ok {
		e.lists = append(e.lists, list.Texts())
		e.numbers[list] = len(e.lists)
	}
	return e.numbers[list]
}

func (e *encoder) untrusted(u Untrusted) storedCond {
	if e.numbers == nil {
		return e.cond(u.Cond)
	}
	return storedCond{Op: opUntrusted, Key: strconv.Itoa(e.number(u.Allowed)), Conds: []storedCond{e.cond(u.Cond)}}
}

var errDamaged = errors.New("the bytes are not those of a plan")

// UnmarshalBinary reads what MarshalBinary wrote.
func (p *Plan) UnmarshalBinary(data []byte) error {
	var stored transportedPlan
	if unmarshal(data, &stored) != nil || len(stored.Allowed) != len(stored.Steps) {
		return errDamaged
	}
	lists, err := syntax.ParseEach(stored.Lists, loadAllowList)
	if err != nil {
		return err
	}
	d := &decoder{lists: append([]*field.AllowList{nil}, lists...)}
	operations, err := syntax.ParseEach(stored.Steps, d.step)
	steps := Of(operations...)
	for i := 0; i < len(steps) && err == nil; i++ {
		steps[i].Allowed, err = d.list(stored.Allowed[i])
	}
	if err == nil {
		*p = steps
	}
	return err
}

func loadAllowList(texts []string) (*field.AllowList, error) {
	paths, err := syntax.ParseEach(texts, func(text string) (field.Path, error) {
		return parse(firstParser(text), "the end of the path", func(p *parser) field.Path { return field.Scan(&p.Cursor) })
	})
	return field.NewAllowList(paths), err
}

func (d *decoder) list(number int) (*field.AllowList, error) {
	if number < 0 || number >= len(d.lists) {
		return nil, errDamaged
	}
	return d.lists[number], nil
}

func (d *decoder) untrusted(s storedCond) (Expr, error) {
	number, err := strconv.Atoi(s.Key)
	if err != nil || len(s.Conds) != 1 {
		return nil, errDamaged
	}
	allowed, err := d.list(number)
	if err != nil {
		return nil, err
	}
	cond, err := d.cond(s.Conds[0])
	return Untrusted{cond, allowed}, err
}
