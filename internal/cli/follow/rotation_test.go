//go:build unix

package follow

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shift makes room for a.log.1, and lets the oldest of some files go.
func (s *scene) shift(suffix string) {
	const kept = 20
	for n := kept - 1; n > 0; n-- {
		err := os.Rename(fmt.Sprint("a.log.", n, suffix), fmt.Sprint("a.log.", n+1, suffix))
		if !os.IsNotExist(err) {
			require.NoError(s, err)
		}
	}
}

// rotations has the usual ways to rotate a.log for the nth time.
var rotations = map[string]func(s *scene, n int){
	"numbered":  func(s *scene, _ int) { s.shift(""); s.rename("a.log", "a.log.1") },
	"dated":     func(s *scene, n int) { s.rename("a.log", fmt.Sprintf("a.log-20260301%04d", n)) },
	"timestamp": func(s *scene, n int) { s.rename("a.log", fmt.Sprintf("a-2026-03-01T09-30-00.%03d.log", n)) },
	"set aside": func(s *scene, n int) { s.rename("a.log", fmt.Sprintf("a.log-2026030%03d.backup", n)) },
	"compressed": func(s *scene, _ int) {
		s.shift(".gz")
		s.rename("a.log", "a.log.1")
		s.compress("a.log.1")
	},
	"compressed later": func(s *scene, n int) {
		s.shift(".gz")
		if n > 0 {
			s.rename("a.log.1", "a.log.2")
			s.compress("a.log.2")
		}
		s.rename("a.log", "a.log.1")
	},
	"copytruncate": func(s *scene, _ int) { s.shift(""); s.copyTruncate("a.log", "a.log.1") },
	"copytruncate and compress": func(s *scene, _ int) {
		s.shift(".gz")
		s.copyTruncate("a.log", "a.log.1")
		s.compress("a.log.1")
	},
}

// writeSteadily writes 1,000 rows a second, rotates after every so many, and returns their numbers.
func (s *scene) writeSteadily(count, between int, rotate func(s *scene, n int)) string {
	for n := range count {
		s.add("a.log", row(n))
		if (n+1)%between == 0 {
			rotate(s, n/between)
		}
		time.Sleep(time.Millisecond)
	}
	time.Sleep(coarsestClock) // the folder has the disk's time
	_, numbers := rows(0, count, 0)
	return numbers
}

func TestEachRowComesOnceThroughRotation(t *testing.T) {
	for name, rotate := range rotations {
		for _, between := range []int{7, 30, 250} {
			t.Run(fmt.Sprint(name, "/", between), func(t *testing.T) {
				setup{names: []string{"a.log"}}.run(t, func(s *scene) {
					s.expect(s.writeSteadily(max(300, 3*between), between, rotate))
					if strings.HasPrefix(name, "copytruncate") {
						losses := s.take(&s.losses)
						assert.NotEmpty(s, losses)
						for _, loss := range losses {
							assert.Contains(s, loss, "while it was being written")
						}
					}
				})
			})
		}
	}
}

func TestFilesThatAreDeletedAtOnceAreReadOrReported(t *testing.T) {
	replace := func(s *scene, _ int) { s.remove("a.log"); s.add("a.log", "") }
	setup{names: []string{"a.log"}}.run(t, func(s *scene) { s.expect(s.writeSteadily(300, 30, replace)) })
	if runtime.GOOS != "linux" {
		return
	}
	setup{}.runOnce(t, func(s *scene) {
		s.writeSteadily(3, 1, replace)
		s.add("a.log", row(3))
		s.expect("0 3")
		s.expectLoss(`^a.log was replaced by 2 file\(s\) that were gone`)
	})
}

func TestTheUnreadRowsAreReadInTheCopy(t *testing.T) {
	for _, name := range []string{"a.log.1", "a.log.bak", "a-old.log"} {
		setup{}.run(t, func(s *scene) {
			s.add("a.log", row(1)+"{\n\"o\":\n")
			s.expect("1")
			s.add("a.log", "{\"n\":9},\"n\":2}\noops\n")
			s.copyTruncate("a.log", name)
			s.add("a.log", row(3)+row(4)+row(5)+row(6)+row(7)+row(8))
			s.expect("2 a.log:5 3 4 5 6 7 8")
		})
	}
}

func TestAnEmptyFileThatIsFilledAndTruncatedBetweenTwoTicks(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.add("a.log", row(1))
		s.copyTruncate("a.log", "a.log.1")
		s.add("a.log", row(2))
		s.expect("1 2")
	})
}

func TestATruncatedFileThatBeginsAsBefore(t *testing.T) {
	const banner = `{"n":"started"}` + "\n"
	setup{}.run(t, func(s *scene) {
		s.add("a.log", banner)
		s.expect("started")
		s.add("a.log", row(1))
		s.copyTruncate("a.log", "a.log.1")
		s.add("a.log", banner+row(2))
		s.expect("started 1 2")
	})
}

func TestACopyThatLacksRowsIsReported(t *testing.T) {
	text, numbers := rows(0, 3, edgeSize)
	for name, c := range map[string]struct {
		stalls bool
		spoil  func(s *scene)
		want   string
	}{
		"shorter than what was read": {false, func(s *scene) { s.trim("a.log.1", len(text)/3) }, numbers},
		"shorter than what was seen": {true, func(s *scene) { s.trim("a.log.1", len(text)/3) }, "0 1"},
		"cut when compressed":        {false, func(s *scene) { s.compress("a.log.1"); s.trim("a.log.1.gz", 4) }, numbers},
	} {
		t.Run(name, func(t *testing.T) {
			setup{}.run(t, func(s *scene) {
				if c.stalls {
					s.holdUp()
				}
				s.add("a.log", text)
				s.settle()
				s.copyTruncate("a.log", "a.log.1")
				c.spoil(s)
				s.settle()
				close(s.stall)
				s.expect(c.want)
				s.expectLoss("^rows of a.log may be lost: reading its copy a.log.1")
			})
		})
	}
}

func TestEachCopyMayHaveTheSameName(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		for n := range 3 {
			s.add("a.log", row(n)+strings.Repeat(" ", n))
			s.copyTruncate("a.log", "a.log.1")
			s.expect(fmt.Sprint(n))
		}
		time.Sleep(time.Second)
		s.holdUp()
		for _, n := range []int{3, 40} {
			s.add("a.log", row(n))
			s.settle()
			s.copyTruncate("a.log", "a.log.1")
			time.Sleep(time.Second)
		}
		close(s.stall)
		s.expect("40")
		s.expectLoss("^rows of a.log may be lost: reading its copy a.log.1: it was overwritten")
	})
}

func TestACopyOfARenamedFileIsNotRead(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.add("a.log", row(1))
		s.rename("a.log", "a.log.tmp")
		s.write("a.log.1", s.read("a.log.tmp"))
		s.add("a.log.tmp", row(2))
		s.write("a.log.2", s.read("a.log.tmp"))
		s.remove("a.log.tmp")
		s.add("a.log", row(3))
		s.expect("1 2 3")
	})
}

func TestOtherFilesBesideALogAreNotRead(t *testing.T) {
	setup{before: func(s *scene) { s.add("a.log.1", row(-1)) }}.run(t, func(s *scene) {
		s.add("a.log", row(1))
		s.expect("1")
		for _, name := range []string{"a-2.log", "a2.log", "a.log.errors", "a.1.txt", "a.1.log", "a-2026-03-01.log"} {
			s.add(name, row(-2))
		}
		s.write("a.log.20260301", s.read("a.log"))
		rotations["compressed later"](s, 1)
		s.add("a.log", row(2))
		s.expect("2")
	})
}

func TestARotatedNameMayBeFollowedToo(t *testing.T) {
	for _, name := range []string{"numbered", "copytruncate"} {
		setup{names: []string{"a.log.1", "a.log"}}.run(t, func(s *scene) {
			for n := range 3 {
				s.add("a.log", row(2*n))
				s.settle()
				s.add("a.log", row(2*n+1))
				rotations[name](s, n)
				s.expect(fmt.Sprint(2*n, 2*n+1))
			}
		})
	}
}

func TestALinkIsFollowedToWhereItsFileRotates(t *testing.T) {
	setup{names: []string{"links/current"}, before: func(s *scene) {
		require.NoError(s, os.Mkdir("links", 0o700))
		require.NoError(s, os.Symlink("../a.log", "links/current"))
	}}.run(t, func(s *scene) {
		s.expect(s.writeSteadily(50, 5, rotations["numbered"]))
		s.add("next.log", row(1))
		s.remove("links/current")
		require.NoError(s, os.Symlink("../next.log", "links/current"))
		s.expect("1")
	})
}

func TestAWriterThatDoesNotAppendLeavesZeros(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		writer, err := os.OpenFile("a.log", os.O_WRONLY, 0)
		require.NoError(s, err)
		defer closeFile(writer)
		write := func(text string) {
			_, err := writer.WriteString(text)
			require.NoError(s, err)
			s.stamp("a.log")
		}
		for n := range 4 {
			text, numbers := rows(2*n, 2*n+2, edgeSize)
			write(text[:len(text)/2])
			time.Sleep(time.Second)
			write(text[len(text)/2:])
			rotations["copytruncate"](s, n)
			s.expect(numbers)
		}
	})
}
