//go:build !windows

package follow

import (
	"io/fs"
	"os"
	"syscall"
)

func open(path string) (*os.File, error) { return os.Open(path) }

func statPath(path string) (state, error) { return stateOf(os.Stat(path)) }

func statFile(file *os.File) (state, error) { return stateOf(file.Stat()) }

func stateOf(info fs.FileInfo, err error) (state, error) {
	if err != nil {
		return state{}, err
	}
	system := info.Sys().(*syscall.Stat_t)
	return state{
		id:        fileID{uint64(system.Dev), system.Ino}, //nolint:unconvert // its type depends on the system
		size:      info.Size(),
		modified:  info.ModTime().UnixNano(),
		isRegular: info.Mode().IsRegular(),
		isDeleted: system.Nlink == 0,
	}, nil
}
