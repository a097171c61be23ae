//go:build !linux

package follow

// A notifier has nothing to tell on this system, and so all is found by polling.
type notifier struct{}

func (*notifier) start()                         {}
func (*notifier) stop()                          {}
func (*notifier) watch(string, *log)             {}
func (*notifier) drain(func(l *log, isNew bool)) {}
func (*notifier) unwatch(func(*log) bool)        {}
