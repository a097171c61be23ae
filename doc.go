// Package winnow filters, sorts, groups and searches schemaless JSON: rows decoded into
// maps, Go structs, and raw logs and events that were never decoded.
//
// A query starts at an input ([From], [FromBytes], [FromJSON] or [FromSource]),
// goes through steps that are built with calls or parsed from text ([Parse]),
// and ends in a terminal such as [Query.Rows] or [Query.WriteJSON]. [Compile]
// and [NewTagger] take one event at a time.
//
// The answer depends on the data and the query alone, not on the kind of input
// or the number of workers. A row that a query cannot read is never dropped in
// silence or guessed at: it is reported as a [RowError].
//
// # Fields
//
// A field is a string: a path such as "http.status", `items[0].sku` or
// `labels["app.kubernetes.io/name"]`, or a function of one such as
// "number(status)" or "bucket(time, 5m)". A string with no "[" that is not such a
// call is just split at its dots, so "first name" works. It may call number,
// datetime, duration, bucket, len, text and json.
//
// # Expressions
//
// Arithmetic and the other functions are written as text: in a query, in
// [Query.Set], or in [Expr], which makes an operand. [Params] gives such text
// values, and [Function] lets it call Go code.
//
// The files docs/language.md and docs/functions.md in this module say what every query means.
package winnow
