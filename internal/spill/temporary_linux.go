package spill

import (
	"os"
	"syscall"
)

// oTmpfile is O_TMPFILE, which package syscall lacks.
const oTmpfile = 0o20000000 | syscall.O_DIRECTORY

// openTemporary creates a file that never has a name, if the file system can.
func openTemporary(dir string) (*os.File, error) {
	return os.OpenFile(dir, os.O_RDWR|os.O_EXCL|oTmpfile, 0o600)
}
