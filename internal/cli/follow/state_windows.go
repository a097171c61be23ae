package follow

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// open goes through a Root, which unlike os.Open lets the writer rename the file meanwhile.
func open(path string) (*os.File, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}

// statPath opens the file, since only a handle has its ID.
func statPath(path string) (state, error) {
	file, err := open(path)
	if err != nil {
		return state{}, err
	}
	defer closeFile(file)
	return statFile(file)
}

func statFile(file *os.File) (state, error) {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	if err != nil {
		return state{}, &fs.PathError{Op: "stat", Path: file.Name(), Err: err}
	}
	return state{
		id:        fileID{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)},
		size:      int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		modified:  info.LastWriteTime.Nanoseconds(),
		isRegular: info.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY == 0,
		isDeleted: info.NumberOfLinks == 0,
	}, nil
}
