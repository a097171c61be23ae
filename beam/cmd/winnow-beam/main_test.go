package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const asCommand = "WINNOW_BEAM_TEST_MAIN"

// TestMain lets the test binary stand in for the command, which saves linking another.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	m.Run()
}

type outcome struct {
	stdout, stderr string
	code           int
}

func command(t *testing.T, dir string, args ...string) outcome {
	self, err := os.Executable()
	require.NoError(t, err)
	var stdout, stderr strings.Builder
	c := exec.Command(self, args...)
	c.Dir, c.Env, c.Stdout, c.Stderr = dir, append(os.Environ(), asCommand+"=1", "TMPDIR="+t.TempDir()), &stdout, &stderr
	if err := c.Run(); c.ProcessState == nil {
		require.NoError(t, err)
	}
	return outcome{stdout.String(), stderr.String(), c.ProcessState.ExitCode()}
}

func dirWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func read(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}

func TestCommand(t *testing.T) {
	dir := dirWith(t, map[string]string{
		"a.json": "{\"n\":1}\n", "b.json": "{\"n\":2}\n{\"n\":NaN}\n", "cut": `[{},`, "broken": `[{},x,{}]`,
		"x[1]": "{\"s\":\"\u009b\"}", "x1": "{}",
	})
	for _, c := range []struct {
		args []string
		want outcome
	}{
		{[]string{"--lenient", "count", "*.json"}, outcome{"{\"count\":3}\n", "", exitOK}},
		{[]string{"stats sum(n)", "*.json"}, outcome{"{\"sum_n\":3}\n", `b.json, byte 13: NaN and Infinity are not JSON; use --lenient: {"n":NaN}`, exitBadInput}},
		{[]string{"count", "broken"}, outcome{"", "broken, byte 4: the array of rows is broken: unexpected 'x' in JSON: [{},x,{}]", exitBadInput}},
		{[]string{"count", "cut"}, outcome{"{\"count\":1}\n", "cut, byte 4: the array of rows is broken: the JSON is cut short: [{},", exitBadInput}},
		{[]string{"count", "*.log"}, outcome{"", `no file matches "*.log"`, exitBadInput}},
		{[]string{"sort n", "a.json"}, outcome{"", "sort n: a collection has no order, so the sort would be lost: put a limit after it", exitBadUsage}},
		{[]string{"count", "a.json", "b.json"}, outcome{"", "it takes flags, then a query, then one pattern, quoted to keep it from the shell\nRun winnow-beam --help for usage", exitBadUsage}},
		{[]string{"--runner=flink", "count", "a.json"}, outcome{"", "workers on other machines cannot write to this terminal: give --output", exitBadUsage}},
		{[]string{"", "x[1]"}, outcome{`{"s":"\u009b"}` + "\n", "", exitOK}},
		{[]string{"--output=x[1]", "", "x[1]"}, outcome{"", "--output: the pattern takes x[1] for an input too; write to another place", exitBadUsage}},
		{[]string{"--output=./new.json", "", "*.json"}, outcome{"", "--output: the pattern takes ./new.json for an input too; write to another place", exitBadUsage}},
		{[]string{"--output=\x1b", "", "*.bad"}, outcome{"", `--output: the pattern takes \u001b.bad for an input too; write to another place`, exitBadUsage}},
		{[]string{"--output=.", "", "x1"}, outcome{"", "--output: . is not an ordinary file", exitBadUsage}},
		{[]string{"--async", "count", "a.json"}, outcome{"", "--async would end this process, and with it the workers", exitBadUsage}},
	} {
		if c.want.stderr != "" {
			c.want.stderr = "winnow-beam: " + c.want.stderr + "\n"
		}
		assert.Equal(t, c.want, command(t, dir, c.args...), c.args)
	}
}

func TestOutputReplacesEarlierFilesEvenWithNoRows(t *testing.T) {
	dir := dirWith(t, map[string]string{"a.json": "{\"n\":1}\n", "b.json": "junk\n"})
	assert.Equal(t, outcome{"", "winnow-beam: 1 bad row(s) are in out.bad\n", exitBadInput}, command(t, dir, "--output=out", "n == 1", "*.json"))
	assert.Equal(t, "{\"n\":1}\n", read(t, dir, "out"))
	assert.Equal(t, "b.json, byte 0: the text is not a JSON object: junk\n", read(t, dir, "out.bad"))

	assert.Equal(t, outcome{}, command(t, dir, "--output=out", "n == 2", "a.json"))
	assert.Empty(t, read(t, dir, "out")+read(t, dir, "out.bad"))
}

func TestTheFirstCommandInTheDocsPrintsWhatItShows(t *testing.T) {
	match := regexp.MustCompile(`go run ./cmd/winnow-beam '([^']*)' '([^']*)'\n((?:\{.*\n)+)`).FindStringSubmatch(read(t, "../../../docs/scale.md"))
	require.NotNil(t, match)
	got := command(t, "../..", match[1:3]...)
	assert.ElementsMatch(t, strings.Fields(match[3]), strings.Fields(got.stdout))
	assert.Zero(t, got.code, got.stderr)
}
