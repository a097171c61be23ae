package semantics

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/jsontext"
)

// A NonFiniteError reports a NaN or an infinity, which JSON cannot hold.
type NonFiniteError struct {
	Number float64
	At     []string // the keys and indexes that lead to it
}

// Error names the number and where it stands.
func (e *NonFiniteError) Error() string {
	return fmt.Sprintf("field %q is %s, which JSON cannot hold", strings.Join(e.At, "."), appendFloat(nil, e.Number))
}

// AppendJSON appends v as compact JSON: times as RFC 3339 in UTC, numerals as they were
// read, and strings with their bytes, even those that are not UTF-8. The error is a *Fault
// or a *NonFiniteError. If lenient is true, NaN and the infinities are written as bare words instead.
func (v Value) AppendJSON(dst []byte, lenient bool) ([]byte, error) {
	return v.appendJSON(dst, lenient, jsontext.MaxDepth)
}

func (v Value) appendJSON(dst []byte, lenient bool, depthLeft int) ([]byte, error) {
	switch {
	case v.form == formString:
		return jsontext.AppendQuoted(dst, v.unsafeText()), nil
	case v.form == formTime:
		return append(v.appendText(append(dst, '"')), '"'), nil
	case v.form == formFloat && v.float()-v.float() != 0 && !lenient:
		return dst, &NonFiniteError{Number: v.float()}
	case v.form == formFloat && v.unsafeNumeral() != "":
		return append(dst, v.unsafeNumeral()...), nil
	case v.IsScalar():
		return v.appendText(dst), nil
	case v.Raw() != "":
		return jsontext.AppendCompact(dst, v.unsafeText()), nil
	case v.form == formBad:
		return dst, v.Fault()
	case depthLeft == 0:
		return dst, ErrTooDeep
	case v.Kind() == KindArray:
		return v.appendElements(append(dst, '['), lenient, depthLeft-1)
	case v.form == formOverlay:
		return v.appendOverlay(append(dst, '{'), lenient, depthLeft-1)
	case v.form == formStruct:
		return v.appendFields(append(dst, '{'), lenient, depthLeft-1)
	}
	return v.appendMembers(append(dst, '{'), lenient, depthLeft-1)
}

func (v Value) appendElements(dst []byte, lenient bool, depthLeft int) (_ []byte, err error) {
	for i := range v.Len() {
		dst, err = v.Index(i).appendJSON(dst, lenient, depthLeft)
		if err != nil {
			return dst, within(strconv.Itoa(i), err)
		}
		dst = append(dst, ',')
	}
	return closeWith(dst, ']'), nil
}

func (v Value) appendMembers(dst []byte, lenient bool, depthLeft int) (_ []byte, err error) {
	for key, e := range v.Members {
		dst, err = e.appendJSON(append(jsontext.AppendQuoted(dst, key), ':'), lenient, depthLeft)
		if err != nil {
			return dst, within(key, err)
		}
		dst = append(dst, ',')
	}
	return closeWith(dst, '}'), nil
}

// appendFields is appendMembers for a struct, whose keys are already quoted.
func (v Value) appendFields(dst []byte, lenient bool, depthLeft int) (_ []byte, err error) {
	fields := gotype.ByID(v.aux).Fields
	for i := range fields {
		if e := unsafeLoadField(&fields[i], v.ptr); e.Kind() != KindMissing {
			dst, err = e.appendJSON(append(dst, fields[i].Label...), lenient, depthLeft)
			if err != nil {
				return dst, within(fields[i].Name, err)
			}
			dst = append(dst, ',')
		}
	}
	return closeWith(dst, '}'), nil
}

// closeWith puts a closing bracket in the place of the last comma.
func closeWith(dst []byte, closer byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, closer)
}

func within(key string, err error) error {
	if e, ok := err.(*NonFiniteError); ok { //nolint:errorlint // appendJSON never wraps it
		e.At = append([]string{key}, e.At...)
	}
	return err
}

// appendText writes a scalar other than a string, without quotes.
func (v Value) appendText(dst []byte) []byte {
	switch v.form {
	case formInt:
		return strconv.AppendInt(dst, int64(v.num), 10)
	case formFloat:
		return appendFloat(dst, v.float())
	case formBig:
		return v.unsafeBig().Append(dst, 10)
	case formBool:
		return strconv.AppendBool(dst, v.num == 1)
	case formTime:
		return v.time().AppendFormat(dst, time.RFC3339Nano)
	}
	return append(dst, "null"...)
}
