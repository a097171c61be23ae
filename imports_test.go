package winnow_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	module   = "github.com/winnow/winnow"
	strftime = "github.com/itchyny/timefmt-go"
)

// dependencies returns the packages outside the standard library that one is built from, itself included.
func dependencies(t *testing.T, args ...string) []string {
	args = append([]string{"list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}"}, args...)
	listed, err := exec.Command("go", args...).Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(listed)), "\n")
}

func TestTheGuardedPackagesKnowNothingOfRowsPathsOrPlans(t *testing.T) {
	for _, guarded := range []string{"./semantics", "./aggregate", "./internal/function"} {
		for _, path := range dependencies(t, guarded) {
			assert.Regexp(t, "^("+module+"/(semantics|aggregate|internal/function|internal/arena|internal/jsontext|internal/intern|internal/casefold|internal/mem|internal/lazyregexp|internal/numtext|internal/gotype|internal/automaton|internal/predicate|internal/pack|internal/spelling|internal/schedule|internal/logfmt)|github.com/tidwall/.*|"+strftime+")$", path, guarded)
		}
	}
}

func TestTheLibraryPullsInOnlyGJSONTimefmtAndCPU(t *testing.T) {
	for _, path := range dependencies(t, ".") {
		assert.Regexp(t, "^("+module+"|github.com/tidwall/|golang.org/x/sys/cpu$|"+strftime+")", path)
	}
}

// go mod tidy records in a user's go.sum whatever the tests of this package import.
func TestTheLibrarysTestsPullInNothingOfTheCommand(t *testing.T) {
	const forTests = "github.com/stretchr/testify/|go.yaml.in/yaml/v3|github.com/leanovate/gopter|go.uber.org/goleak"
	for _, path := range dependencies(t, "-test", ".") {
		assert.Regexp(t, "^("+module+"|github.com/tidwall/|golang.org/x/sys/cpu$|"+strftime+"|"+forTests+")", path)
		assert.NotContains(t, path, "/internal/cli")
	}
}

func TestAdaptersDoNotImportTheExecutor(t *testing.T) {
	imports, err := exec.Command("go", "list", "-f", `{{join .Imports "\n"}}`, "./source/...").Output()
	require.NoError(t, err)
	assert.Contains(t, string(imports), "/internal/format\n")
	assert.NotRegexp(t, `(?m)/internal/(exec|pipeline|operator|input|eval|row)$`, string(imports))
}
