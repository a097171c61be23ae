//go:build unix

package follow

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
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

func piece(tag, text string) string { return "2026-03-01T08:00:00Z stdout " + tag + " " + text + "\n" }

func TestALineIsJoinedAcrossARotation(t *testing.T) {
	u := inFolder(func(s *scene) {
		s.write("logs/0.log.20260301-070000", piece("F", `{"n":1}`)+piece("P", `{"n":`))
		s.compress("logs/0.log.20260301-070000")
		s.write("logs/0.log.20260301-080000", piece("F", `2}`)+piece("P", `{"n":`))
		s.write("logs/0.log", piece("F", `3}`)+piece("P", `{"n":`))
	})
	u.options = []winnow.InputOption{winnow.CRI()}
	u.run(t, func(s *scene) {
		s.expect("3 1 2")
		s.rename("logs/0.log", "logs/0.log.20260301-090000")
		s.write("logs/0.log", piece("F", `4}`)+piece("P", `{"n":`))
		s.expectSoon("4")
		s.copyTruncate("logs/0.log", "logs/0.log.20260301-100000")
		s.expectSoon("")
		s.add("logs/0.log", piece("F", `5}`))
		s.expectSoon("5")
		s.compress("logs/0.log.20260301-080000")
		s.compress("logs/0.log.20260301-090000")
		time.Sleep(closeAfter)
		s.expectSoon("")
	})
}

func TestANewFileThatOnlyBeginsAsAnOldOneIsRead(t *testing.T) {
	banner, _ := rows(0, 1, 2*edgeSize)
	inFolder(func(s *scene) { s.write("logs/job.log", banner+row(1)) }).run(t, func(s *scene) {
		s.expect("0 1")
		s.write("logs/job-2.log", banner)
		s.write("logs/job.log.bak", banner+row(1))
		s.expectSoon("")
		s.add("logs/job-2.log", row(2))
		s.expectSoon("0 2")
		s.write("logs/upload", banner+row(3))
		s.compress("logs/upload")
		s.expectSoon("0 3")
		s.compress("logs/job-2.log")
		time.Sleep(closeAfter)
		s.expectSoon("")
		s.write("logs/again.gz", s.read("logs/job-2.log.gz"))
		s.write("logs/more.gz", s.read("logs/upload.gz"))
		s.expectSoon("")
	})
}

func TestANameThatHasGoneIsNotPolledUntilItComesBack(t *testing.T) {
	inFolder(func(s *scene) { s.write("logs/a.log", row(1)) }).run(t, func(s *scene) {
		s.expect("1")
		s.remove("logs/a.log")
		time.Sleep(closeAfter)
		s.expectSoon("")
		s.files.lock.Lock()
		assert.Empty(s, s.files.turns.logs)
		s.files.lock.Unlock()
		s.write("logs/a.log", row(2))
		s.expectSoon("2")
	})
}
