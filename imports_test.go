package winnow_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/winnow/winnow"

// dependencies returns the packages outside the standard library that one is built from, itself included.
func dependencies(t *testing.T, dir string) []string {
	listed, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", dir).Output()
	require.NoError(t, err)
	return strings.Fields(string(listed))
}

func TestTheGuardedPackagesKnowNothingOfRowsPathsOrPlans(t *testing.T) {
	for _, guarded := range []string{"./semantics", "./aggregate"} {
		for _, path := range dependencies(t, guarded) {
			assert.Regexp(t, "^("+module+"/(semantics|aggregate|internal/jsontext|internal/intern)|github.com/tidwall/.*)$", path, guarded)
		}
	}
}

func TestTheLibraryPullsInOnlyGJSON(t *testing.T) {
	for _, path := range dependencies(t, ".") {
		assert.Regexp(t, "^("+module+"|github.com/tidwall/)", path)
	}
}
