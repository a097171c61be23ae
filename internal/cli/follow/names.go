package follow

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/lazyregexp"
)

// What rotation adds to a name: app.log.1, app.log-20260301, app.1.log or app-2026-03-01T09-30-00.000.log.
// logrotate makes app.log-2026030109.backup of a file that the writer was quicker to create.
var (
	addedAfter  = lazyregexp.New(`^[-._]\d[-._:\dTZ]*(backup)?$`)
	addedWithin = lazyregexp.New(`^(\.\d+|[-._]\d{4}[-._]?\d\d[-._]?\d\d[-._:\dTZ]*)$`)
)

// A naming says whether and how a relative's name looks rotated.
type naming uint8

const (
	unrotated naming = iota
	numberedAfter
	numberedWithin // this could also be another writer's log
)

// A relative is a file in a log's folder whose name is the log's with something added.
type relative struct {
	path         string
	naming       naming
	isCompressed bool
}

// listings caches the sorted names in folders, for all the logs of one tick.
type listings map[string][]string

func (known listings) names(folder string) []string {
	names, isKnown := known[folder]
	if !isKnown {
		entries, _ := os.ReadDir(folder) // rows missed because of an error are reported as lost
		for _, e := range entries {
			names = append(names, e.Name())
		}
		known[folder] = names
	}
	return names
}

// relatives lists the relatives of path. It leaves out a compressed file whose original is still there, since it is still being written.
func (known listings) relatives(path string) (found []relative) {
	folder, base := filepath.Split(path)
	names := known.names(cmp.Or(folder, "."))
	extension := filepath.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	first, _ := slices.BinarySearch(names, stem)
	for _, name := range names[first:] {
		if !strings.HasPrefix(name, stem) {
			break
		}
		plain := uncompressedName(name)
		added, isRelative := strings.CutPrefix(plain, base)
		pattern, kind := addedAfter, numberedAfter
		if !isRelative {
			added, isRelative = strings.CutSuffix(strings.TrimPrefix(plain, stem), extension)
			pattern, kind = addedWithin, numberedWithin
		}
		if !isRelative || added != "" && !strings.ContainsAny(added[:1], "-._") {
			continue
		}
		if !pattern().MatchString(added) {
			kind = unrotated
		}
		_, hasOriginal := slices.BinarySearch(names, plain)
		if name != base && (name == plain || !hasOriginal) {
			found = append(found, relative{folder + name, kind, name != plain})
		}
	}
	return found
}

func uncompressedName(name string) string {
	switch extension := filepath.Ext(name); extension {
	case ".gz", ".zst", ".bz2", ".xz":
		return strings.TrimSuffix(name, extension)
	}
	return name
}

var date = lazyregexp.New(`\d{4}`)

// olderByName orders two rotated files: a higher number is older, and so is a lower date.
func olderByName(a, b string) int {
	if date().MatchString(filepath.Base(a)) {
		return cmp.Compare(a, b)
	}
	return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(b, a))
}
