package gotype

import (
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"math/big"
	"net/netip"
	"reflect"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/sample"
)

type (
	byPointer struct{}
	day       struct{ time.Time }
	price     struct{ Amount sample.Decimal }
)

func (*byPointer) MarshalJSON() ([]byte, error) { return []byte("1"), nil }
func (d day) MarshalJSON() ([]byte, error)      { return []byte(d.Format(`"2006-01-02"`)), nil }
func (p price) MarshalJSON() ([]byte, error)    { return p.Amount.MarshalJSON() }

func TestTheMethodAndKindOfAType(t *testing.T) {
	type defined time.Time
	type check struct {
		Email string
		Valid bool
	}
	for _, c := range []struct {
		pointer any
		method  Method
		kind    Kind
	}{
		{new(bool), Method(reflect.Bool), KindBool},
		{new([1]int), Method(reflect.Array), KindArray},
		{new(*int), Method(reflect.Pointer), KindBad},
		{new(check), Method(reflect.Struct), KindObject},
		{new(struct{ *sample.Timestamp }), Method(reflect.Struct), KindObject},
		{new(time.Time), AsTime, KindTime},
		{new(defined), AsTime, KindTime},
		{new(day), AsMarshaler, KindBad},
		{new(time.Duration), AsDuration, KindNumber},
		{new(sample.Timestamp), AsProtobufTimestamp, KindTime},
		{new(sample.Duration), AsProtobufDuration, KindNumber},
		{new(big.Rat), AsDecimal, KindNumber},
		{new(price), AsDecimal, KindBad},
		{new(sql.NullString), AsWrapper, KindBad},
		{new(struct{ sql.NullBool }), AsWrapper, KindBad},
		{new(sample.StringValue), AsWrapper, KindBad},
		{errors.New("no fields"), AsError, KindString},
		{new(syscall.Errno), Method(reflect.Uintptr), KindNumber},
		{new(slog.Value), AsLogValue, KindBad},
		{new(json.Number), AsNumber, KindNumber},
		{new(gjson.Result), AsGJSON, KindBad},
		{new(byPointer), AsMarshaler, KindBad},
		{new(netip.Addr), AsTextMarshaler, KindString},
		{new([]byte), AsBytes, KindString},
		{new([]any), AsAnys, KindArray},
		{new(map[string]any), AsMap, KindObject},
		{new(map[string]string), AsStringMap, KindObject},
		{new(any), AsAny, KindBad},
	} {
		typ := reflect.TypeOf(c.pointer).Elem()
		found := Of(typ, true)
		assert.Equal(t, c.method, found.Method, typ)
		assert.Equal(t, c.kind, KindOf(typ), typ)
		assert.Equal(t, c.method == AsWrapper, WrapperOf(typ) != nil, typ)
		assert.Same(t, found, ByID(found.ID), typ)
	}
	assert.Equal(t, Method(reflect.Struct), Of(reflect.TypeFor[byPointer](), false).Method, "a pointer method needs an address")
}

func TestFieldsAreFoundInMemory(t *testing.T) {
	type (
		Inner struct{ Tied, Promoted int }
		Rival struct{ Tied int }
		Small struct {
			Rival
			*Inner
		}
		Large struct {
			A, B, C, D, E, F, G, H, I, J, K, L int
			Small
		}
	)
	large := Large{Small: Small{Inner: &Inner{Promoted: 7}}}
	for _, pointer := range []any{&large, &large.Small} {
		v := reflect.ValueOf(pointer)
		typ := Of(v.Type().Elem(), true)
		assert.Nil(t, typ.Field("Tied"))
		field := typ.Field("Promoted")
		assert.Equal(t, 7, field.Type.UnsafeReflect(field.UnsafeAddressIn(v.UnsafePointer())).Interface())
		assert.Nil(t, field.UnsafeAddressIn(reflect.New(typ.Go).UnsafePointer()), "the embedded pointer is nil")
	}
}

func TestAWrapperGivesItsValueUnlessItIsNull(t *testing.T) {
	wrapper := WrapperOf(reflect.TypeFor[sql.NullInt64]())
	valid := &sql.NullInt64{Valid: true}
	assert.Equal(t, unsafe.Pointer(&valid.Int64), wrapper.UnsafeValueAt(unsafe.Pointer(valid)))
	assert.Nil(t, wrapper.UnsafeValueAt(unsafe.Pointer(new(sql.NullInt64))))
}

func TestStructFields(t *testing.T) {
	type base struct {
		ID int `json:"id,string"`
	}
	fields := StructFields(reflect.TypeFor[struct {
		Hidden bool `json:"-"`
		base
	}]())
	assert.Len(t, fields, 1)
	assert.Equal(t, []any{"id", []int{1, 0}, true}, []any{fields[0].Name, fields[0].Index, fields[0].Quoted})
}
