package follow

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// What rotation adds to a name: app.log.1, app.log-20260301, app.1.log or app-2026-03-01T09-30-00.000.log.
// logrotate makes app.log-2026030109.backup of a file that the writer was quicker to create.
var (
	addedAfter  = lazyRegexp(`^[-._]\d[-._:\dTZ]*(backup)?$`)
	addedWithin = lazyRegexp(`^(\.\d+|[-._]\d{4}[-._]?\d\d[-._]?\d\d[-._:\dTZ]*)$`)
)

// lazyRegexp spares the command's start, since most runs follow nothing.
func lazyRegexp(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// A naming is what a relative's name says of it.
type naming uint8

const (
	unrotated naming = iota
	numberedAfter
	numberedWithin // as another writer's log may be too
)

// A relative is a file in a log's folder whose name is the log's with something added.
type relative struct {
	path         string
	naming       naming
	isCompressed bool
}

// listings has the sorted names in some folders. The logs of one look share it.
type listings map[string][]string

func (known listings) names(folder string) []string {
	names, isKnown := known[folder]
	if !isKnown {
		entries, _ := os.ReadDir(folder) // what is not found for that reason is reported as lost
		for _, e := range entries {
			names = append(names, e.Name())
		}
		known[folder] = names
	}
	return names
}

// relatives leaves out a compressed file while its original is there, since it is still being written.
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
		plain := strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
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

var date = lazyRegexp(`\d{4}`)

// olderByName orders two rotated files: a higher number is older, and so is a lower date.
func olderByName(a, b string) int {
	if date().MatchString(filepath.Base(a)) {
		return cmp.Compare(a, b)
	}
	return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(b, a))
}
