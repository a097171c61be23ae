package cli

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// TestScripts runs testdata/*.txtar in this process. Besides those of testscript, a script has the commands:
//
//	[!] winnow ARG... [<FILE]   sets $status. Its output is a terminal if $SCREEN is set
//	status N
//	write FILE TEXT [TIMES]     with the escapes of Go
//	join TO FROM...
//	gzip|utf16|crlf FROM TO
func TestScripts(t *testing.T) {
	scripts, err := filepath.Abs("testdata")
	require.NoError(t, err)
	t.Chdir(scripts)
	testscript.RunT(inTurn{t}, testscript.Params{Dir: scripts, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"winnow": func(ts *testscript.TestScript, neg bool, args []string) { runScripted(t, ts, neg, args) },
		"status": func(ts *testscript.TestScript, _ bool, args []string) {
			if got := ts.Getenv("status"); got != args[0] {
				ts.Fatalf("the exit status is %s", got)
			}
		},
		"write": func(ts *testscript.TestScript, _ bool, args []string) {
			text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
			ts.Check(err)
			times, err := strconv.Atoi(append(args, "1")[2])
			ts.Check(err)
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(text, times)), 0o600))
		},
		"join": func(ts *testscript.TestScript, _ bool, args []string) {
			var text []byte
			for _, name := range args[1:] {
				text = append(text, ts.ReadFile(name)...)
			}
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o600))
		},
		"utf16": converter(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes),
		"crlf":  converter(func(text []byte) ([]byte, error) { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")), nil }),
		"gzip": converter(func(text []byte) ([]byte, error) {
			var packed bytes.Buffer
			zipper := gzip.NewWriter(&packed)
			_, _ = zipper.Write(text) // Close repeats the error
			err := zipper.Close()
			return packed.Bytes(), err
		}),
	}})
}

func runScripted(t *testing.T, ts *testscript.TestScript, neg bool, args []string) {
	ts.Check(os.Chdir(ts.MkAbs(".")))
	defer func() { ts.Check(os.Chdir(os.TempDir())) }()
	t.Setenv("NO_COLOR", ts.Getenv("NO_COLOR"))
	t.Setenv("TERM", "")
	stdin := ""
	if last := len(args) - 1; last >= 0 && strings.HasPrefix(args[last], "<") {
		stdin, args = ts.ReadFile(args[last][1:]), args[:last]
	}
	c := &console{stdout: ts.Stdout(), stderr: ts.Stderr(), rowsOnScreen: ts.Getenv("SCREEN") != ""}
	code := runOn(t.Context(), args, strings.NewReader(stdin), c)
	ts.Setenv("status", strconv.Itoa(code))
	if neg != (code != 0) {
		ts.Fatalf("the exit status is %d", code)
	}
}

func converter(convert func([]byte) ([]byte, error)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		converted, err := convert([]byte(ts.ReadFile(args[0])))
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), converted, 0o600))
	}
}

// inTurn keeps the scripts from running side by side, since they share the working folder.
type inTurn struct{ *testing.T }

func (inTurn) Parallel()     {}
func (inTurn) Verbose() bool { return testing.Verbose() }
func (t inTurn) Run(name string, script func(testscript.T)) {
	t.T.Run(name, func(t *testing.T) { script(inTurn{t}) })
}
