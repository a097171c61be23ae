package follow

import (
	"bytes"
	"encoding/binary"
	"maps"
	"path/filepath"
	"syscall"
)

// A notifier tells which logs have changed, and of each file that takes a log's name, however briefly.
// It only adds to the polling, so where inotify fails or is silent, as on a network disk, it does nothing.
//
// It is read at each tick and never waited for, so its events are in step with what polling finds.
type notifier struct {
	fd     int
	logs   map[entry]*log // nil unless it has started
	buffer []byte
	moved  uint32 // the cookie of the latest rename from a log's name
}

// An entry is a name in a watched folder.
type entry struct {
	folder int32
	name   string
}

func (n *notifier) start() {
	fd, err := syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC)
	if err == nil {
		*n = notifier{fd: fd, logs: map[entry]*log{}, buffer: make([]byte, 1<<20)}
	}
}

func (n *notifier) stop() {
	if n.logs != nil {
		_ = syscall.Close(n.fd) // it was only read
		n.logs = nil
	}
}

func (n *notifier) watch(path string, l *log) {
	if n.logs == nil {
		return
	}
	folder, err := syscall.InotifyAddWatch(n.fd, filepath.Dir(path), syscall.IN_CREATE|syscall.IN_MOVE|syscall.IN_MODIFY)
	if err == nil {
		n.logs[entry{int32(folder), filepath.Base(path)}] = l
	}
}

func (n *notifier) unwatch(isGone func(*log) bool) {
	maps.DeleteFunc(n.logs, func(_ entry, l *log) bool { return isGone(l) })
}

// drain calls changed for the events so far. Its buffer holds the system's whole queue, unless the names are long.
func (n *notifier) drain(changed func(l *log, isNew bool)) {
	if n.logs == nil {
		return
	}
	size, _ := syscall.Read(n.fd, n.buffer) // it fails if there are none
	for events := n.buffer[:max(size, 0)]; len(events) > 0; {
		field := func(i int) uint32 { return binary.NativeEndian.Uint32(events[4*i:]) }
		folder, mask, cookie, end := int32(field(0)), field(1), field(2), syscall.SizeofInotifyEvent+field(3)
		name := bytes.TrimRight(events[syscall.SizeofInotifyEvent:end], "\x00")
		events = events[end:]
		l := n.logs[entry{folder, string(name)}]
		if l == nil {
			continue
		}
		if mask&syscall.IN_MOVED_FROM != 0 {
			n.moved = cookie
		}
		changed(l, mask&syscall.IN_CREATE != 0 || mask&syscall.IN_MOVED_TO != 0 && cookie != n.moved)
	}
}
