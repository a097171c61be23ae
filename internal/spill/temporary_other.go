//go:build !linux

package spill

import (
	"errors"
	"os"
)

func openTemporary(string) (*os.File, error) { return nil, errors.ErrUnsupported }
