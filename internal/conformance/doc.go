// Package conformance holds the engine to the specification of the language. It has only tests.
//
// The files model*_test.go are the reference model: a second, slow implementation
// that shares no code with the engine. The others run the cases in testdata/cases,
// and compare the engine with the model on the queries and rows that package
// sample draws, through every kind of input. See docs/testing.md.
package conformance
