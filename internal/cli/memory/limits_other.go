//go:build !linux

package memory

import "errors"

func fromRlimits() (uint64, error) { return 0, errors.ErrUnsupported }

// Prepare does nothing.
func Prepare() {}

func isWritable(string) bool { return false }
