package follow

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/unpack"
	"github.com/winnow/winnow/source"
)

// Seams returns the places where one of some files of containers' logs goes on in another.
// Neighbours are those of the folder, so a file that is left out leaves a gap.
func Seams(names []string, options []source.Option) (seams []*input.Seam) {
	if syntax := format.Apply(options).Syntax; syntax != source.CRI && syntax != source.Docker {
		return nil
	}
	const extension = ".log"
	files, logs, folders := filesAsFound{}, map[string]bool{}, listings{}
	for _, name := range names {
		s, err := statPath(name)
		if end := strings.LastIndex(name, extension); end >= 0 && err == nil && s.isRegular {
			files[name], logs[name[:end]+extension] = s.id, true
		}
	}
	for log := range logs {
		chain := folders.rotations(log)
		for i, newer := range chain[1:] {
			_, hasOlder := files[chain[i]]
			if _, hasNewer := files[newer]; hasOlder && hasNewer {
				seams = append(seams, &input.Seam{Older: chain[i], Newer: newer, Open: files.open})
			}
		}
	}
	return seams
}

// rotations returns the rotated files of a log, the oldest first, and then the log.
func (known listings) rotations(path string) (paths []string) {
	for _, r := range known.relatives(path) {
		if r.naming == numberedAfter {
			paths = append(paths, r.path)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return olderByName(uncompressedName(a), uncompressedName(b)) })
	return append(paths, path)
}

// filesAsFound knows which file had each name.
type filesAsFound map[string]fileID

func (files filesAsFound) open(name string) (io.Reader, io.Closer, error) {
	file, s, err := openFile(name)
	if err != nil {
		return nil, nil, err
	}
	if s.id != files[name] {
		return nil, nil, errors.Join(os.ErrNotExist, file.Close())
	}
	return unpack.Text(file), file, nil
}
