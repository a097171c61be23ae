package types

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/semantics"
)

func randomType(g sample.Gen, depth int) *Type {
	if g.Rand.IntN(8) == 0 {
		return Any
	}
	t := new(Type)
	for range 1 + g.Rand.IntN(3) {
		m := &Member{Kind: sample.Pick(g, Kinds...), Integer: g.Rand.IntN(2) == 0}
		switch {
		case depth > 0 && m.Kind == semantics.KindArray:
			m.Items = randomType(g, depth-1)
		case depth > 0 && g.Rand.IntN(2) == 0:
			m = &Member{Kind: semantics.KindObject, Rest: sample.Pick(g, nil, Any, t), Fields: map[string]Field{
				"a": {randomType(g, depth-1), g.Rand.IntN(2) == 0},
				"b": {randomType(g, depth-1), g.Rand.IntN(2) == 0},
			}}
		case m.Kind == semantics.KindArray:
			m.Items = t
		}
		t.Members = append(t.Members, m)
	}
	return t
}

func randomText(g sample.Gen, depth int) string {
	if depth == 0 || g.Rand.IntN(3) == 0 {
		return sample.Pick(g, "1", "1.5", `"x"`, `"2026-03-01"`, "true", "null")
	}
	nodes, isArray := make([]string, g.Rand.IntN(4)), g.Rand.IntN(3) == 0
	for i := range nodes {
		nodes[i] = randomText(g, depth-1)
		if !isArray {
			nodes[i] = sample.Pick(g, `"a":`, `"\u0061" : `, `"b":`, `"b":`, `"c":`) + nodes[i]
		}
	}
	if isArray {
		return "[" + strings.Join(nodes, ",") + " ]"
	}
	return "{" + strings.Join(nodes, ", ") + "}"
}

func TestTheFastPathAcceptsOnlyWhatIsValid(t *testing.T) {
	g, passed := sample.Gen{Rand: rand.New(rand.NewPCG(1, 2))}, 0
	for range 500 {
		typ := randomType(g, 2)
		fast := fastPaths{}.of(typ)
		for range 100 {
			text := randomText(g, 2)
			end := fast.accept(text, 0)
			if end > 0 && (end != len(text) || typ.Validate(semantics.Raw(text)) != nil) {
				t.Fatalf("%s passed as %s", text, typ)
			}
			if end > 0 && text[0] == '{' && typ != Any {
				passed++
			}
		}
	}
	assert.Greater(t, passed, 300)
}

func TestAValidatorCountsAnyNumberOfRequiredFields(t *testing.T) {
	for _, count := range []int{maxRequired, maxRequired + 1} {
		fields, members := map[string]Field{}, []string{}
		for i := range count {
			fields[fmt.Sprint(i)], members = Field{Type: Any}, append(members, fmt.Sprintf(`"%d":0`, i))
		}
		validate := Of(&Member{Kind: semantics.KindObject, Fields: fields}).Validator()
		assert.Nil(t, validate(semantics.Raw("{"+strings.Join(members, ",")+"}")))
		members[0] = members[1]
		assert.NotNil(t, validate(semantics.Raw("{"+strings.Join(members, ",")+"}")))
	}
}
