package prefilter

import "testing"

// WithoutVectors has a test take the portable path.
func WithoutVectors(t *testing.T) {
	had := hasVectors
	hasVectors = false
	t.Cleanup(func() { hasVectors = had })
}

// HasVectors reports whether the machine has them.
func HasVectors() bool { return hasVectors }
