//go:build race

package sample

// RaceDetector reports whether the tests run under it.
const RaceDetector = true
