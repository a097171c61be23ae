package semantics

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func over(base Value, key string, x any) Value {
	return Overlay([]Value{base, String(key), val(x)}, true)
}

func recordOf(members []member) Value {
	var pairs []Value
	for _, m := range members {
		pairs = append(pairs, String(m.key), m.value)
	}
	return Record(pairs)
}

// changed makes at once the change that an overlay stands for.
func changed(members []member, key string, v Value, withDotted bool) []member {
	members = slices.DeleteFunc(members, func(m member) bool {
		return withDotted && strings.HasPrefix(m.key, key+".") || m.key == key && v.Kind() == KindMissing
	})
	if i := slices.IndexFunc(members, func(m member) bool { return m.key == key }); i >= 0 {
		members[i].value = v
	} else if v.Kind() != KindMissing {
		members = append(members, member{key, v})
	}
	return members
}

func TestOverlaysAreTheirChangesMadeInTurn(t *testing.T) {
	keys := []string{"a", "a.b", "ab", "c", "c.d", "e"}
	forAll(t, func(changes []int) bool {
		for _, got := range []Value{
			Raw(`{"a":1, "a.b":2, "ab":3}`),
			Of(object{"a": 1, "a.b": 2, "ab": 3}),
			Of(map[string]int{"a": 1, "a.b": 2, "ab": 3}),
			recordOf([]member{{"a", Int(1)}, {"a.b", Int(2)}, {"ab", Int(3)}}),
		} {
			members := []member{{"a", Int(1)}, {"a.b", Int(2)}, {"ab", Int(3)}}
			for i, change := range changes[:len(changes)%9] {
				key, v, withDotted := keys[change/6], []Value{{}, Null(), Int(int64(10 + i))}[change%3], change%2 == 0
				if i%4 == 3 && !withDotted {
					got = got.Shed(key)
				}
				got, members = Overlay([]Value{got, String(key), v}, withDotted), changed(members, key, v, withDotted)
			}
			if !assertSameObject(t, recordOf(members), got, keys) {
				return false
			}
		}
		return true
	}, gen.SliceOf(gen.IntRange(0, 6*len(keys)-1)))
}

func assertSameObject(t *testing.T, want, got Value, keys []string) bool {
	t.Helper()
	var members []member
	for key, v := range got.InOrder {
		members = append(members, member{key, v})
	}
	plain, _ := got.Any()
	encoded, _ := json.Marshal(plain)
	return assert.Equal(t, show(want), show(got)) && assert.Equal(t, show(want), show(got.Clone())) &&
		assert.Equal(t, show(want), show(recordOf(members))) && assert.JSONEq(t, show(want), string(encoded)) &&
		assert.True(t, Equal(want, got)) && assert.Equal(t, want.Len(), got.Len()) &&
		!slices.ContainsFunc(keys, func(key string) bool { return !assert.Equal(t, show(want.Key(key)), show(got.Key(key)), key) })
}

func TestAnOverlayKeepsTheTextOfTheRest(t *testing.T) {
	base := Raw(`{"a":1,"\u0062":1.50,"a":2,"c":"\/","c":0}`)
	assert.Equal(t, `{"a":9,"\u0062":1.50,"c":"\/","c":0}`, show(over(base, "a", 9)))
	assert.Equal(t, `{"c":"\/","c":0}`, show(over(over(base, "a", Value{}), "b", Value{})))
}

func TestAnOverlayOfABadValueIsBad(t *testing.T) {
	for _, base := range []Value{Raw(`{"a":1,"z":2}`), Of(object{"a": 1, "z": 2})} {
		for _, key := range []string{"a", "new"} {
			v := over(base, key, noForm)
			_, err := v.Any()
			require.Error(t, err)
			assert.Equal(t, "bad", show(v))
		}
	}
}

func TestShedLetsGoOfAValue(t *testing.T) {
	assert.Equal(t, `{"a":null,"b":2}`, show(Raw(`{"a":[1],"b":2}`).Shed("a")))
	assert.Equal(t, `{"b":2,"a":null}`, show(over(Raw(`{"b":2}`), "a", array{1}).Shed("a")))
}
