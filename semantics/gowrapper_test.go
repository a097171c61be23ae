package semantics

import (
	"database/sql"
	"database/sql/driver"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/sample"
)

type (
	nullStatus struct { // as sqlc generates
		Valid  bool   `json:"valid"`
		Status string `json:"status"`
	}
	nullSecret struct {
		secret string
		Valid  bool
	}
	redacted sql.NullString
	jsonb    map[string]int
	// A request is a protobuf message that happens to have one field, named Value.
	request struct{ Value string }
)

func (n nullStatus) Value() (driver.Value, error) { return n.Status, nil }
func (n nullSecret) Value() (driver.Value, error) { return n.secret, nil }
func (redacted) MarshalJSON() ([]byte, error)     { return []byte(`"***"`), nil }
func (jsonb) Value() (driver.Value, error)        { return []byte("{}"), nil }
func (*request) ProtoMessage()                    {}

func TestWrappersAreTheirValues(t *testing.T) {
	type defined sql.NullInt64
	for want, x := range map[string]any{
		`"a"`:                    sql.NullString{String: "a", Valid: true},
		`[null,null,null]`:       array{sql.NullString{String: "stale"}, &sql.Null[int]{}, sql.Null[*int]{Valid: true}},
		`[0,false]`:              array{sql.NullByte{Valid: true}, sql.NullBool{Valid: true}},
		`"2026-03-01T12:00:00Z"`: sql.NullTime{Time: noon, Valid: true},
		`{"A":[1]}`:              struct{ A sql.Null[[]int] }{sql.Null[[]int]{V: []int{1}, Valid: true}},
		`2.5`:                    sql.Null[sample.Decimal]{V: sample.NewDecimal("2.5"), Valid: true},
		`"open"`:                 nullStatus{true, "open"},
		`7`:                      defined{7, true},
		`1.5`:                    struct{ sql.NullFloat64 }{sql.NullFloat64{Float64: 1.5, Valid: true}},
		`["",null]`:              []*sample.StringValue{{}, nil},
	} {
		assert.Equal(t, want, show(Of(x)))
	}
	assert.Equal(t, "V", gotype.WrapperOf(reflect.TypeFor[sql.Null[int]]()).Value.Name)
}

func TestWhatIsNoWrapper(t *testing.T) {
	type check struct {
		Email string
		Valid bool
	}
	type withMore struct {
		sql.NullString
		ID int
	}
	for _, x := range (array{check{"a", false}, withMore{}, nullSecret{}, redacted{}, jsonb{"a": 1}, &request{"a"}}) {
		assertMeansItsJSON(t, x)
	}
}

func TestAWrapperOfItselfIsBad(t *testing.T) {
	ring := &sql.Null[any]{Valid: true}
	ring.V = sql.Null[any]{V: ring, Valid: true}
	assert.Equal(t, ErrTooDeep, Of(ring).Fault())
}
