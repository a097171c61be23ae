package winnow_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli"
	"github.com/winnow/winnow/plan"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestTheQueriesAndPlansInTheDocsAreValid(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	var text string
	for _, page := range append(pages, "README.md") {
		text += read(t, page)
	}
	found := regexp.MustCompile("```winnow\n(.*)\n|winnow '([^']*)'|```json\n([^`]*)").FindAllStringSubmatch(text, -1)
	require.NotEmpty(t, found)
	for _, match := range found {
		var p plan.Plan
		if match[3] != "" {
			err = json.Unmarshal([]byte(match[3]), &p)
		} else {
			p, err = winnow.Parse(match[1] + match[2])
		}
		require.NoError(t, err, match[0])
		assert.NoError(t, winnow.FromBytes(nil).Apply(p).Err(), match[0])
	}
}

func TestTheFirstCommandInTheREADMEPrintsWhatItShows(t *testing.T) {
	match := regexp.MustCompile(`go run ./cmd/winnow '([^']*)' (\S+)\n((?:\{.*\n)+)`).FindStringSubmatch(read(t, "README.md"))
	require.NotNil(t, match)
	var output strings.Builder
	assert.Zero(t, cli.Run(ctx, match[1:3], nil, &output, &output))
	assert.Equal(t, match[3], output.String())
}
