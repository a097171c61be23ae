package schedule

import (
	"errors"
	"fmt"
	"runtime"
)

// ErrGoexit has the caller's goroutine end as another did, by t.Fatal in a Func for example.
var ErrGoexit = errors.New("runtime.Goexit was called")

// A panicked carries a panic in the caller's own code back to the caller's goroutine.
type panicked struct{ value any }

func (p *panicked) Error() string { return fmt.Sprint("panic: ", p.value) }

// Recover calls f, and turns a panic into an error.
func Recover(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &panicked{value}
		}
	}()
	return f()
}

// Repanic undoes Recover. It returns any other error as it is.
func Repanic(err error) error {
	if p, ok := err.(*panicked); ok { //nolint:errorlint // it is never wrapped
		panic(p.value)
	}
	return err
}

// Resume is Repanic, and also ends the goroutine for ErrGoexit.
func Resume(err error) error {
	if errors.Is(err, ErrGoexit) {
		runtime.Goexit()
	}
	return Repanic(err)
}
