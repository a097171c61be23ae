package follow

import (
	"os"
	"path/filepath"
)

// open goes through a Root, which unlike os.Open lets the writer rename the file meanwhile.
func open(path string) (*os.File, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}
