package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/term"

	"github.com/winnow/winnow/internal/cli/render"
)

// A console keeps rows, messages and the progress bar from running into each other. Its Write takes the rows.
type console struct {
	stdout, stderr                 io.Writer
	rowsOnScreen, messagesOnScreen bool
	readerLeft                     bool // as head does

	lock    sync.Mutex
	hasBar  bool // on the screen
	hasRows bool
	midLine bool
	view    []string // the lines of a live view on the screen
}

func newConsole(stdout, stderr io.Writer) *console {
	return &console{stdout: stdout, stderr: stderr, rowsOnScreen: showsOnScreen(stdout), messagesOnScreen: showsOnScreen(stderr)}
}

func (c *console) Write(text []byte) (int, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.hasBar && !isRegular(c.stdout) {
		c.eraseBar()
	}
	_ = c.replaceView(nil) // a terminal that fails does so again below
	n, err := c.stdout.Write(text)
	if n > 0 {
		c.hasRows, c.midLine = true, text[n-1] != '\n'
	}
	c.readerLeft = c.readerLeft || isBrokenPipe(err)
	return n, err
}

func (c *console) print(text string) error {
	_, err := io.WriteString(c, text)
	return err
}

// say writes a message. File names, flags and values in it are the user's text too, and must not steer the terminal.
func (c *console) say(message string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.eraseBar()
	defer c.liftView()()
	_, _ = io.WriteString(c.stderr, "winnow: "+render.PrintableLines(message)+"\n") // there is nowhere else to complain
}

func isBrokenPipe(err error) bool {
	const brokenPipe, pipeClosing = syscall.Errno(109), syscall.Errno(232) // of Windows
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, pipeClosing))
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }

func showsOnScreen(stream io.Writer) bool {
	file, _ := stream.(*os.File)
	return isTerminal(file)
}

func isRegular(stream any) bool { return regularFile(stream) != nil }

// regularFile describes the file behind a stream, and is nil unless that is a regular one.
func regularFile(stream any) fs.FileInfo {
	file, ok := stream.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}

func screenWidth(stream io.Writer) int {
	if file, ok := stream.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}
