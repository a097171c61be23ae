//go:build race

package winnow_test

const raceDetector = true
