//go:build !windows

package follow

import "os"

func open(path string) (*os.File, error) { return os.Open(path) }
