//go:build unix

package follow

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

func inFolder(before func(s *scene)) setup {
	return setup{names: []string{"logs"}, before: func(s *scene) {
		require.NoError(s, os.MkdirAll("logs/sub", 0o700))
		before(s)
	}}
}

// expectSoon gives a new archive time to prove complete.
func (s *scene) expectSoon(events string) {
	s.Helper()
	time.Sleep(coarsestClock + 2*listInterval)
	s.expect(events)
}

func TestAFolderGivesItsFilesInOrderAndThenNewOnes(t *testing.T) {
	inFolder(func(s *scene) {
		s.write("logs/10.log", row(3))
		s.write("logs/2.log", row(2))
		s.compress("logs/2.log")
		s.write("logs/1.log", row(1))
	}).run(t, func(s *scene) {
		s.expect("1 2 3")
		s.write("logs/sub/new.log", "")
		s.write("logs/.hidden", row(0))
		s.expectSoon("")
		s.add("logs/sub/new.log", row(1))
		s.expectSoon("1")
		s.add("logs/sub/new.log", row(4))
		s.expect("4")
		s.write("logs/upload", row(5))
		s.compress("logs/upload")
		s.expectSoon("5")
		s.rename("logs/upload.gz", "logs/done.gz")
		s.rename("logs/1.log", "logs/other")
		s.expectSoon("")
		s.add("logs/2.log.gz", s.read("logs/done.gz"))
		s.expectSoon("")
		s.expectLoss("2.log.gz has grown")
	})
}

func TestRotationInAFolderRepeatsNoRow(t *testing.T) {
	inFolder(func(s *scene) { s.write("logs/a.log", row(1)) }).run(t, func(s *scene) {
		s.expect("1")
		s.rename("logs/a.log", "logs/a.log.1")
		s.write("logs/a.log", row(2))
		s.expectSoon("2")
		s.rename("logs/a.log.1", "logs/a.log.2")
		s.compress("logs/a.log.2")
		s.expectSoon("")
		s.add("logs/a.log", row(3))
		s.copyTruncate("logs/a.log", "logs/a.log.1")
		s.add("logs/a.log", row(4))
		s.expectSoon("3 4")
		time.Sleep(2 * closeAfter)
		s.rename("logs/a.log.2.gz", "logs/a.log.3.gz")
		s.rename("logs/a.log.1", "logs/a.log.2")
		s.compress("logs/a.log.2")
		s.write("logs/a.log.9", row(5))
		s.expectSoon("5")
	})
}

func TestTheDeletedFileOfAFolderIsClosed(t *testing.T) {
	u := inFolder(func(*scene) {})
	u.options = []winnow.InputOption{winnow.CRI()}
	u.run(t, func(s *scene) {
		s.write("logs/0.log", "2026-03-01T08:00:00Z stdout P {\"n\":\n")
		s.expectSoon("")
		s.add("logs/0.log", "2026-03-01T08:00:00Z stdout F 1}\n2026-03-01T08:00:00Z stdout P {\"n\":2}\n")
		s.expect("1")
		s.remove("logs/0.log")
		time.Sleep(closeAfter)
		s.expectSoon("2")
	})
}
