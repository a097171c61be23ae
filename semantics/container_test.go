package semantics

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryFormOfArray(t *testing.T) {
	for name, v := range map[string]Value{
		"decoded": Of(array{1, 2, 3}), "typed": Of([]int16{1, 2, 3}), "fixed": Of([3]uint{1, 2, 3}),
		"list": List([]Value{Int(1), Int(2), Int(3)}), "raw": Raw("[ 1 ,2,\n3 ]"),
	} {
		assert.Equal(t, 3, v.Len(), name)
		for i, want := range map[int]string{0: "1", 2: "3", 3: "missing", -1: "3", -3: "1", -4: "missing", math.MaxInt: "missing", -math.MaxInt: "missing"} {
			assert.Equal(t, want, show(v.Index(i)), "%s[%d]", name, i)
		}
		assert.Equal(t, "[1,2,3]", show(List(slices.Collect(v.Elements))), name)
		assert.Empty(t, maps.Collect(v.Members), name)
		for range v.Elements {
			break // the runtime panics if the iterator goes on
		}
	}
}

func TestEveryFormOfObject(t *testing.T) {
	for name, v := range map[string]Value{
		"decoded": Of(object{"B": 2, "A": 1}), "typed": Of(map[label]int{"B": 2, "A": 1}), "struct": Of(struct{ A, B int }{1, 2}),
		"columns":                            (&Columns{[]string{"A", "B"}, array{1, int64(2)}}).Value(),
		"record with a missing value":        Record([]Value{String("A"), Int(1), String("C"), {}, String("B"), Int(2)}),
		"raw, where the last duplicate wins": Raw(`{ "B": 0, "A": 1, "\u0042": 2 }`),
	} {
		assert.Equal(t, 2, v.Len(), name)
		assert.Equal(t, "2", show(v.Key("B")), name)
		for _, absent := range []Value{v.Key("b"), v.Key("C"), v.Index(0)} {
			assert.Equal(t, KindMissing, absent.Kind(), name)
		}
		assert.True(t, Equal(v, Raw(`{"A":1,"B":2}`)), name)
		for key := range v.Members {
			assert.Equal(t, "A", key, name)
			break
		}
	}
}

func TestColumnsAsAMap(t *testing.T) {
	got, fault := (&Columns{[]string{"a", "b", "c"}, array{int64(1), []byte("a"), nil}}).Value().Any()
	assert.Nil(t, fault)
	assert.Equal(t, object{"a": int64(1), "b": "YQ==", "c": nil}, got)
	_, fault = (&Columns{[]string{"a"}, array{make(chan int)}}).Value().Any()
	assert.NotNil(t, fault)
}

func TestColumn(t *testing.T) {
	assert.Equal(t, "2", show(Record([]Value{String("a"), Int(1), String("b"), Int(2)}).Column(1)))
}
