//go:build !amd64 || purego

package scan

import "github.com/winnow/winnow/internal/jsontext"

const hasVectors = false

// A window does nothing without vector instructions.
type window struct{}

func (*window) forget() {}

func (*window) advance(g *gap, _ string, i int, _ *jsontext.Offsets) (*gap, int) { return g, i }
