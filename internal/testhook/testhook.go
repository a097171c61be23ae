// Package testhook lets the tests of any package reach a setting that the public API does not have.
package testhook

// InBatchesOf takes and returns a winnow.Query, a type that cannot be named here.
// Package winnow sets it, and tests call it through trial.InBatchesOf.
var InBatchesOf func(query any, size int) any
