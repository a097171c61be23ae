// Package folder lists the files that the name of a folder stands for.
package folder

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/semantics"
)

// Is reports whether a path names a folder.
func Is(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Expand returns the Files of a folder, which must have some, or else the path itself.
func Expand(path string) ([]string, error) {
	if !Is(path) {
		return []string{path}, nil
	}
	files := Files(path)
	if len(files) == 0 {
		return nil, fmt.Errorf("%s is a folder with no files to read", path)
	}
	return files, nil
}

// Files returns the regular files under a folder at any depth, in natural order of their names, apart from
// hidden ones. It follows links, and lists a file once however many lead to it.
// A folder that cannot be listed stands among the files, so that whoever opens them meets its error.
func Files(root string) []string {
	l := listing{seen: map[string]bool{}}
	l.addResolved(root)
	return l.files
}

type listing struct {
	files []string
	seen  map[string]bool // absolute paths with no links
}

func (l *listing) addResolved(path string) {
	info, err := os.Stat(path)
	target := path
	if err == nil {
		target, err = filepath.Abs(target)
	}
	if err == nil {
		target, err = filepath.EvalSymlinks(target)
	}
	switch {
	case err == nil:
		l.add(path, target, info.Mode().Type())
	case !os.IsNotExist(err): // a link to nothing holds no rows
		l.files = append(l.files, path)
	}
}

func (l *listing) add(path, target string, kind fs.FileMode) {
	switch {
	case kind&fs.ModeSymlink != 0:
		l.addResolved(path)
	case l.seen[target]:
	case kind.IsDir():
		l.seen[target] = true
		l.addEntries(path, target)
	case kind.IsRegular():
		l.seen[target] = true
		l.files = append(l.files, path)
	}
}

func (l *listing) addEntries(path, target string) {
	entries, err := os.ReadDir(path)
	if err != nil && !os.IsNotExist(err) {
		l.files = append(l.files, path)
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int {
		return semantics.Order{Natural: true}.Compare(semantics.String(a.Name()), semantics.String(b.Name()))
	})
	// Join would take "link/.." for the folder that holds the link.
	prefix := strings.TrimSuffix(strings.TrimSuffix(path, "/"), string(filepath.Separator)) + string(filepath.Separator)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), ".") {
			l.add(prefix+e.Name(), filepath.Join(target, e.Name()), e.Type())
		}
	}
}
