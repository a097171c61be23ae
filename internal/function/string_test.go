package function

import (
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func TestLower(t *testing.T) {
	for json, want := range map[string]string{
		`"get"`: `"get"`, `"getURL"`: `"geturl"`, `""`: `""`, `"ZOË İ Ⱥ ß"`: `"zoë i ⱥ ß"`,
		`5`: "bad: lower takes a string, not the number 5", `[]`: "bad: lower takes a string, not an array",
	} {
		assert.Equal(t, want, call(t, "lower", json), json)
	}
}

func TestLowerKeepsStrayBytes(t *testing.T) {
	assert.Equal(t, "a\xffb\uFFFD", Named("lower").Apply(semantics.String("A\xffB\uFFFD"), new(arena.Arena)).Str())
}

func TestLowerIsRefusedBeforeItPassesTheLimit(t *testing.T) {
	a := &arena.Arena{Limit: semantics.Limit{Bytes: 4}}
	assert.Same(t, semantics.ErrTooLarge, Named("lower").Apply(semantics.String("LONGER"), a).Fault())
	assert.Zero(t, a.Size())
}

func TestLowerCopiesNothingThatIsLowerAlready(t *testing.T) {
	a := new(arena.Arena)
	assert.Equal(t, "zoë\xff", Named("lower").Apply(semantics.String("zoë\xff"), a).Str())
	assert.Zero(t, a.Size())
}

// boundTo returns a call whose arguments are the elements of a JSON array. Each may be a constant.
func boundTo(t testing.TB, name, json string) func(*arena.Arena) semantics.Value {
	var args []Argument
	var values []semantics.Value
	for v := range semantics.Raw(json).Elements {
		args = append(args, Argument{Constant: v})
		values = append(values, v)
	}
	f, err := Named(name).With(args)
	require.NoError(t, err)
	if f.Apply != nil {
		return func(a *arena.Arena) semantics.Value { return f.Apply(values[0], a) }
	}
	return func(a *arena.Arena) semantics.Value { return f.Combine(values, a) }
}

// assertCalls checks what a function gives for each array of arguments, in an arena that is in use.
func assertCalls(t *testing.T, name string, cases map[string]string) {
	t.Helper()
	for args, want := range cases {
		a := &arena.Arena{Text: []byte("used"), Values: make([]semantics.Value, 1)}
		assert.Equal(t, want, show(boundTo(t, name, args)(a)), "%s%s", name, args)
	}
}

func TestUpperAndTrim(t *testing.T) {
	assertCalls(t, "upper", map[string]string{`["Zoë ß ɐ"]`: `"ZOË ß Ɐ"`, `["GET"]`: `"GET"`})
	assertCalls(t, "trim", map[string]string{
		`["\u00a0\t a b\n\u3000"]`: `"a b"`, `[" "]`: `""`, `[1]`: "bad: trim takes a string, not the number 1",
	})
}

func TestSubstr(t *testing.T) {
	huge := "1" + strings.Repeat("0", 30)
	assertCalls(t, "substr", map[string]string{
		`["Zoë M",2,2]`: `"ë "`, `["Zoë M",-3]`: `"ë M"`, `["abc",-2,1.0]`: `"b"`, `["abc",1,0]`: `""`, `["abc",3]`: `""`, `["abc",9]`: `""`,
		`["abc",-9,2]`: `"ab"`, `["abc",-` + huge + `,` + huge + `]`: `"abc"`, `["abc",1e300]`: `""`, `["abc",-9223372036854775808]`: `"abc"`,
		`["abc",0,null]`: "none",
		`[5,0]`:          "bad: substr takes a string, not the number 5",
		`["abc",0.5]`:    "bad: substr takes a whole number to start from, not the number 0.5",
		`["abc","1"]`:    `bad: substr takes a whole number to start from, not the string "1"`,
		`["abc",0,-1]`:   "bad: substr takes a whole count of 0 or more, not the number -1",
		`["abc",0,1.5]`:  "bad: substr takes a whole count of 0 or more, not the number 1.5",
	})
	for _, f := range []float64{math.NaN(), math.Inf(1)} {
		assert.NotNil(t, substr([]semantics.Value{semantics.String("a"), semantics.Float(f)}, nil).Fault())
	}
}

func TestSplit(t *testing.T) {
	assertCalls(t, "split", map[string]string{
		`["a, b, ",", "]`: `["a","b",""]`, `["",","]`: `[""]`, `["Zoë",""]`: `["Z","o","ë"]`, `["",""]`: `[]`,
		`[1,","]`: "bad: split takes a string, not the number 1",
		`["a",1]`: "bad: split takes a string as its separator, not the number 1",
	})
}

func TestConcatAndJoin(t *testing.T) {
	assertCalls(t, "concat", map[string]string{
		`[1.50,":",true,""]`: `"1.5:true"`, `["a",null]`: "none",
		`["a",{}]`: "bad: concat takes a string, a number, a boolean or a time, not an object",
	})
	assertCalls(t, "join", map[string]string{
		`[[null,"",1,null,false],", "]`: `", 1, false"`, `[[],","]`: `""`, `[7,","]`: `"7"`,
		`[["a"],1]`:     "bad: join takes a string as its separator, not the number 1",
		`[[["a"]],","]`: "bad: join takes a string, a number, a boolean or a time, not an array",
		`[{},","]`:      "bad: join takes a string, a number, a boolean or a time, not an object",
	})
}

func TestConcatWritesWhatTextDoes(t *testing.T) {
	values := []semantics.Value{semantics.Float(math.NaN()), semantics.Float(math.Inf(-1)), semantics.Time(time.Unix(1, 5)), semantics.Of(time.Second)}
	for v := range semantics.Raw(`[0,-0.0,1.50,1e3,1e21,1e-7,123456789012345678901234567890,0.1234567890123456789,true]`).Elements {
		values = append(values, v)
	}
	for _, v := range values {
		assert.Equal(t, semantics.ReadText(v).Str(), concat([]semantics.Value{v, semantics.String("")}, new(arena.Arena)).Str())
	}
}

func TestABadArgumentComesBeforeANullOne(t *testing.T) {
	bad := semantics.Faulty(semantics.ErrTooDeep)
	assert.Same(t, semantics.ErrTooDeep, concat([]semantics.Value{semantics.Null(), bad}, nil).Fault())
	assert.Same(t, semantics.ErrTooDeep, join([]semantics.Value{semantics.List([]semantics.Value{bad}), semantics.String("")}, new(arena.Arena)).Fault())
}

// makers has calls that make a value, and the size of each.
var makers = []struct {
	name, args string
	size       int
}{
	{"lower", `["ABC"]`, 3},
	{"upper", `["ɐɐa"]`, 7},
	{"concat", `["ab",12,1.5,true]`, 11},
	{"join", `[["a",null,12],"--"]`, 5},
	{"split", `["a,b,c",","]`, 3 * semantics.ValueSize},
	{"split", `["aé",""]`, 2 * semantics.ValueSize},
	{"replace", `["/a/17/b","\\d+","<$0$0>"]`, 11},
	{"extract", `["abc","(?P<x>a(?P<y>b))"]`, 4*semantics.ValueSize + 3},
	{"pattern", `["took 125ms"]`, 8},
	{"keys", `[{"a":1,"b":2}]`, 2 * semantics.ValueSize},
	{"values", `[{"a":1,"b":2}]`, 2 * semantics.ValueSize},
	{"entries", `[{"a":1,"b":2}]`, 10 * semantics.ValueSize},
}

func TestWhatIsMadeIsBounded(t *testing.T) {
	for _, c := range makers {
		apply := boundTo(t, c.name, c.args)
		fits := &arena.Arena{Largest: c.size}
		assert.Nil(t, apply(fits).Fault(), c.name)

		small := &arena.Arena{Largest: c.size - 1}
		assert.ErrorContains(t, apply(small).Fault(), "as large as a row may be", c.name)
		assert.Zero(t, small.Size(), c.name)

		full := &arena.Arena{Limit: semantics.Limit{Bytes: fits.Size() - 1}}
		assert.Same(t, semantics.ErrTooLarge, apply(full).Fault(), c.name)
		assert.True(t, full.Overflowed, c.name)

		stopped := &arena.Arena{Limit: semantics.Limit{Stop: new(atomic.Bool)}}
		stopped.Stop.Store(true)
		assert.Same(t, semantics.ErrStopped, apply(stopped).Fault(), c.name)
	}
}

func TestWhatIsMadeIsMadeInTheArena(t *testing.T) {
	for _, c := range makers {
		apply, a := boundTo(t, c.name, c.args), new(arena.Arena)
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			apply(a)
			a.Release(arena.Level{})
		}), c.name)
	}
}

// A stopper sets a flag when it has been read so many times.
type stopper struct {
	stop  *atomic.Bool
	reads *int
}

func (s stopper) MarshalJSON() ([]byte, error) {
	*s.reads--
	s.stop.Store(*s.reads <= 0)
	return []byte(`"a"`), nil
}

func TestJoinNoticesAStopWhileItWrites(t *testing.T) {
	a := &arena.Arena{Limit: semantics.Limit{Stop: new(atomic.Bool)}}
	list := semantics.Of([]any{stopper{a.Stop, new(2)}})
	assert.Same(t, semantics.ErrStopped, join([]semantics.Value{list, semantics.String("")}, a).Fault())
}
