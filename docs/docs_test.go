// Package docs_test keeps the manual true.
package docs_test

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli"
	"github.com/winnow/winnow/plan"
)

// files returns the text of the repository's files whose paths match a pattern.
func files(t *testing.T, pattern string) map[string]string {
	texts, wanted, root := map[string]string{}, regexp.MustCompile(pattern), os.DirFS("..")
	require.NoError(t, fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && wanted.MatchString(path) {
			var text []byte
			text, err = fs.ReadFile(root, path)
			texts[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
		return err
	}))
	return texts
}

const pages = `^(docs/)?[^/]*\.md$`

// found returns the groups of each match in the manual.
func found(t *testing.T, pattern string) (matches [][]string) {
	for _, text := range files(t, pages) {
		matches = append(matches, regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)...)
	}
	require.NotEmpty(t, matches)
	return matches
}

// words splits a command line that has no quotes but single ones.
func words(line string) (args []string) {
	for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line, -1) {
		args = append(args, strings.Trim(word, "'"))
	}
	return args
}

func TestCommandsPrintWhatTheyShow(t *testing.T) {
	matches := found(t, "(?m)^\\$ (?:go run ./cmd/)?winnow (.*)\n((?:(?:(?:[^$`\n]|\\$\\w).*)?\n)*)(?:\\$ echo \\$\\?\n(\\d+))?")
	t.Chdir("..")
	for _, match := range matches {
		var output strings.Builder
		status := cli.Run(t.Context(), words(match[1]), nil, &output, &output)
		assert.Equal(t, cmp.Or(match[3], "0"), strconv.Itoa(status), match[1])
		assert.Equal(t, match[2], output.String(), match[1])
	}
}

func TestQueriesAreValid(t *testing.T) {
	var help strings.Builder
	require.Zero(t, cli.Run(t.Context(), []string{"--help"}, nil, &help, nil))
	const query = "```winnow\n(.*)\n|(?m)(?:^ *|\\| )winnow (?:-[^'\n]*)?'([^']*)'"
	for _, match := range append(found(t, query), regexp.MustCompile(query).FindAllStringSubmatch(help.String(), -1)...) {
		_, err := winnow.Parse(match[1] + match[2])
		assert.NoError(t, err, match[0])
	}
}

func TestStoredPlansAreValid(t *testing.T) {
	for _, match := range found(t, "```json\n([^`]*)") {
		var p plan.Plan
		require.NoError(t, json.Unmarshal([]byte(match[1]), &p), match[0])
		assert.NoError(t, winnow.FromBytes(nil).Apply(p).Err(), match[0])
	}
}

func TestGoCodeIsCodeThatTestsRun(t *testing.T) {
	squeezed := func(code string) string { // a test may check an error that a page passes over
		return strings.Join(strings.Fields(strings.ReplaceAll(code, "require.NoError(t, err)", "")), " ")
	}
	var tested strings.Builder
	for _, code := range files(t, `_test\.go$|^examples/.*\.go$`) {
		tested.WriteString(squeezed(code))
	}
	for _, match := range found(t, "(?s)```go\n(.*?)```") {
		assert.True(t, strings.Contains(tested.String(), squeezed(match[1])), "put this in a test, such as in docs/snippets_test.go:\n%s", match[1])
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	texts := files(t, pages)
	for page, text := range texts {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*\.\w+)?(?:#([\w-]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := page
			if link[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(page), link[1]))
			}
			_, err := os.Stat(filepath.Join("..", target))
			assert.NoError(t, err, page)
			heading := regexp.MustCompile(`(?im)^#+ \W*` + strings.ReplaceAll(link[2], "-", `\W+`) + `\W*$`)
			assert.True(t, link[2] == "" || heading.MatchString(texts[target]), "%s: %s", page, link[0])
		}
	}
}

// rowOf returns the place of a package in the architecture's table, where a name may leave out "internal/".
func rowOf(t *testing.T, rows []string, dir string) int {
	for i, row := range rows {
		for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row, -1) {
			if matches, _ := path.Match(name[1], dir); matches || dir == "internal/"+name[1] {
				return i
			}
		}
	}
	require.Fail(t, "the table in docs/architecture.md lacks "+dir)
	return 0
}

func TestPackagesImportOnlyThoseAboveThem(t *testing.T) {
	const module = "github.com/winnow/winnow"
	_, table, _ := strings.Cut(files(t, `^docs/architecture\.md$`)["docs/architecture.md"], "## Packages")
	table, _, _ = strings.Cut(table, "\n## ")
	rows := regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(table, -1)
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/...").Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(listed)) {
		var dirs []string
		for name := range strings.FieldsSeq(line) {
			if dir, ours := strings.CutPrefix(name, module); ours {
				dirs = append(dirs, path.Clean("."+dir))
			}
		}
		for _, imported := range dirs {
			assert.LessOrEqual(t, rowOf(t, rows, imported), rowOf(t, rows, dirs[0]), "%s imports %s", dirs[0], imported)
		}
	}
}
