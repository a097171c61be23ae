//go:build unix

package follow

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

func TestAHalfWrittenLineWaitsAndHoldsUpNoOtherFile(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.add("a.log", row(1)+`{"o":{}`)
		s.expect("1")
		s.add("b.log", row(2))
		s.expect("2")
		s.add("a.log", `,"n":3}`)
		s.expect("3")
		s.add("b.log", "oops\n")
		s.expect("b.log:2")
		s.add("a.log", "\noops\n{\n")
		s.expect("a.log:3")
		s.add("a.log", "  \"n\": 4\n}")
		s.expect("4")
	})
}

func TestAnotherFilesTurnNeverChangesTheRows(t *testing.T) {
	for text, c := range map[string]struct{ at, want string }{
		"{\n\"n\": 1,\n\"o\":\n{\"n\": 9}\n}\n{\n  \"n\": 2\n}\n":  {"", "1 2"},
		"[\n {\"n\": 1, \"o\": [\n{\"n\": 9}\n]},\n{\"n\":2}\n]\n": {"", "1 2"},
		"{\"l\": [\n{\"n\": 1},\n{\"n\": 2}\n]}\n":                 {"l", "1 2"},
		"{\"n\":1}\n{\"n\":\noops\n{\"n\":2}\n":                    {"", "1 a.log:2 a.log:3 2"},
	} {
		setup{options: []winnow.InputOption{winnow.At(c.at)}}.run(t, func(s *scene) {
			for i := range len(text) {
				s.add("a.log", text[i:i+1])
				s.add("b.log", `{"n":0,"l":[{"n":0}]}`+"\n")
				s.settle()
			}
			seen := s.take(&s.seen)
			own := slices.DeleteFunc(slices.Clone(seen), func(n string) bool { return n == "0" })
			assert.Equal(s, c.want, strings.Join(own, " "))
			assert.Len(s, seen, len(own)+len(text))
		})
	}
}

func TestALastRowNeedsNoLineFeed(t *testing.T) {
	for text, want := range map[string]string{
		`p | {"n":1}`:             "1",
		`[p] "x {"n":"}\""} `:     `}"`,
		"[{\"n\":1},\n{\"n\":2}]": "1 2",
		`[{"n":1},{"n":2},{"n"`:   "1 2",
		`{"n":1}{"n":NaN}` + "\r": "1 NaN",
		"{\"o\":[\n1],\"n\":1}":   "1",
		`p | {"a":{"n":1}`:        "",
	} {
		setup{options: []winnow.InputOption{winnow.SkipPrefix(), winnow.Lenient()}}.run(t, func(s *scene) {
			s.add("a.log", text)
			s.expect(want)
		})
	}
}

func TestABacklogComesWholeAndInOrder(t *testing.T) {
	text, numbers := rows(0, 100, chunkSize/80)
	setup{before: func(s *scene) {
		s.add("a.log", text+"oops\n")
		s.add("b.log", row(-1))
	}}.runOnce(t, func(s *scene) {
		s.expect(numbers + " a.log:101 -1")
		s.add("a.log", "oops\n")
		s.expect("a.log:102")
	})
}

func TestABusyLogHoldsUpNoOther(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.holdUp()
		s.add("a.log", row(1))
		s.settle()
		s.add("b.log", row(2))
		s.settle()
		close(s.stall)
		s.expect("1 2")
	})
}

func TestARenamedFileIsReadForAsLongAsItExists(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		require.NoError(s, os.Mkdir("old", 0o700))
		s.add("a.log", row(1))
		s.rename("a.log", "old/x")
		s.expect("1")
		s.add("old/x", row(2))
		s.add("a.log", row(3)+"oops\n")
		s.expect("2 3 a.log:2")
		time.Sleep(closeAfter + time.Second)
		s.add("old/x", row(4)+`{"n":`)
		s.expect("4")
		s.remove("old/x")
		time.Sleep(closeAfter)
		s.expect("a.log:4")
		s.files.lock.Lock()
		defer s.files.lock.Unlock()
		assert.Len(s, s.files.turns.handles.files, 2)
	})
}

func TestADeletedFileIsReadWhileItsWriterGoesOn(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		writer, err := os.OpenFile("a.log", os.O_WRONLY, 0)
		require.NoError(s, err)
		defer closeFile(writer)
		s.remove("a.log")
		s.add("a.log", "")
		time.Sleep(closeAfter + time.Second)
		_, err = writer.WriteString(row(1))
		require.NoError(s, err)
		s.expect("1")
	})
}

func TestAFileThatTakesAnothersNameIsNotReadAgain(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.add("a.log", row(1))
		s.expect("1")
		s.rename("a.log", "b.log")
		s.add("b.log", row(2))
		s.expect("2")
	})
}

func TestAFileReplacedByItsLikeIsReported(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.add("a.log", row(1))
		s.expect("1")
		s.write("new", row(1)+row(2))
		s.rename("new", "a.log")
		s.expect("1 2")
		s.expectLoss("^a.log was replaced .* rows may repeat")
	})
}

func TestATruncatedFileIsReadFromItsStartAndReported(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.add("a.log", row(1)+row(2))
		s.expect("1 2")
		for _, c := range []struct{ text, want string }{
			{row(3), "3"},
			{row(4) + row(5) + "oops\n", "4 5 a.log:3"}, // longer than it was
			{"", ""},
		} {
			s.write("a.log", c.text)
			s.expect(c.want)
			s.expectLoss("^a.log was truncated or rewritten, and no copy .* may be lost")
		}
	})
}

func TestARewriteIsNoticedWhereverItDiffers(t *testing.T) {
	for _, padding := range []int{edgeSize, 4 * verifiedAtOnce} {
		same, _ := rows(0, 1, padding)
		setup{}.run(t, func(s *scene) {
			s.add("a.log", row(1)+same)
			s.expect("1 0")
			for _, c := range []struct{ text, want string }{
				{row(2) + same, "2 0"},
				{same + row(3) + same, "0 3 0"},
				{same + row(4) + same, "0 4 0"},
			} {
				s.write("a.log", c.text)
				time.Sleep(time.Second + coarsestClock)
				s.expect(c.want)
				s.expectLoss("was truncated or rewritten")
			}
		})
	}
}

func TestARewriteIsNoticedThoughItsSizeAndTimeAreTheSame(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		written := time.Now()
		s.add("a.log", row(1))
		s.expect("1")
		s.write("a.log", row(2))
		require.NoError(s, os.Chtimes("a.log", time.Time{}, written))
		time.Sleep(coarsestClock)
		s.expect("2")
		s.expectLoss("was truncated or rewritten")
	})
}

func TestAWriterMayTrimItsTornLastLine(t *testing.T) {
	for _, torn := range []string{`{"n":`, `{"o":{"n":9},"n`, `{"n":"` + strings.Repeat("x", 2*longestHeld)} {
		setup{}.run(t, func(s *scene) {
			s.add("a.log", row(1)+row(2)+torn)
			s.expect("1 2")
			s.trim("a.log", len(torn))
			s.expect("")
			s.add("a.log", row(3)+torn)
			s.expect("3")
			s.trim("a.log", len(torn))
			s.add("a.log", row(4)+row(5)+"oops\n")
			s.expect("4 5 a.log:6")
		})
	}
}

func TestAWriterMayTrimALineThatLacksOnlyItsEnd(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.add("a.log", row(1)+`{"n":2}`)
		s.expect("1 2")
		s.trim("a.log", len(`{"n":2}`))
		s.add("a.log", row(3))
		s.expect("3")
	})
}

func TestAnArrayMayGrowOverItsClosingBracket(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.add("a.log", "[\n{\"n\":0}\n]\n")
		s.expect("0")
		for _, n := range []string{"1", "2"} {
			s.trim("a.log", len("\n]\n"))
			s.add("a.log", ",\n{\"n\":"+n+"}\n]\n")
			s.expect(n)
		}
	})
}

func TestANewFileMayRefuseToOpenForAWhile(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.remove("a.log")
		require.NoError(s, os.Symlink("a.log", "a.log"))
		s.expect("")
		s.remove("a.log")
		require.NoError(s, os.Mkdir("a.log", 0o700))
		s.expect("")
		s.take(&s.losses) // the link, if the notifier saw it
		time.Sleep(2 * patience)
		s.expectLoss("^a.log is not a regular file; its rows are not being read")
		s.add("b.log", row(1))
		s.expect("1")
		s.remove("a.log")
		s.add("a.log", row(2))
		s.expect("2")
		s.take(&s.losses) // the folder, likewise
	})
}

func TestASlowOutputLosesNoRotatedFile(t *testing.T) {
	setup{}.run(t, func(s *scene) {
		s.holdUp()
		for n := range 2 * recentTails {
			s.add("a.log", row(n))
			s.settle()
			if n%2 == 0 {
				s.rename("a.log", "a.log.1")
			} else {
				s.copyTruncate("a.log", "a.log.1")
			}
			s.settle()
			s.remove("a.log.1")
		}
		close(s.stall)
		_, numbers := rows(0, 2*recentTails, 0)
		s.expect(numbers)
	})
}

func TestTruncatingUnreadRowsIsReported(t *testing.T) {
	for left, c := range map[string]struct{ want, loss string }{
		"":                          {"", "^a.log was truncated or rewritten before all of it had been read, .* rows were lost"},
		strings.Repeat(row(1), 130): {strings.Repeat("1 ", 129) + "1", "^a.log shrank before all of it had been read"},
	} {
		setup{}.run(t, func(s *scene) {
			s.holdUp()
			s.add("a.log", strings.Repeat(row(1), 200))
			s.settle()
			s.write("a.log", left)
			s.settle()
			close(s.stall)
			s.expect(c.want)
			s.expectLoss(c.loss)
		})
	}
}

func TestMoreFilesThanMayBeOpen(t *testing.T) {
	var names []string
	for n := range 10 {
		names = append(names, fmt.Sprint(n, ".log"))
	}
	setup{names: names, limit: 3}.run(t, func(s *scene) {
		for round, rotate := range []func(name string){
			func(string) {},
			func(name string) { s.rename(name, name+".1") },
			func(name string) { s.copyTruncate(name, name+".2") },
		} {
			var want []string
			for i, name := range names {
				n := 100*round + 2*i
				s.add(name, row(n))
				s.settle()
				s.add(name, row(n+1))
				want = append(want, fmt.Sprint(n), fmt.Sprint(n+1))
			}
			for _, name := range names {
				rotate(name)
			}
			s.settle()
			assert.ElementsMatch(s, want, s.take(&s.seen))
		}
		s.add("0.log.1", row(1))
		s.expect("1")
		s.remove("1.log.1")
		s.expect("")
		s.expectLoss(`^1.log was moved or deleted while it was closed .*ulimit -n`)
		s.files.lock.Lock()
		defer s.files.lock.Unlock()
		assert.LessOrEqual(s, len(s.files.turns.handles.files), 3)
	})
}
