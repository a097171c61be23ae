package diagnose

import (
	"strings"

	"github.com/winnow/winnow/internal/cri"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/internal/logfmt"
	"github.com/winnow/winnow/source"
)

// Docker writes its keys in one order, and no space between them.
var dockerLine = lazyregexp.New(`^\{"log":".*","stream":"std(?:out|err)",(?:"attrs":\{.*\},)?"time":"[^"]+"\}$`)

// Syntax returns the one that most of the first lines of an input plainly have, or else source.JSON.
func Syntax(head []byte) source.Syntax {
	votes, lines := map[source.Syntax]int{}, 0
	for line := range strings.Lines(strings.TrimPrefix(string(head), "\uFEFF")) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		votes[syntaxOf(line)]++
		if lines++; lines == sampledLines {
			break
		}
	}
	for syntax, n := range votes {
		if 2*n > lines {
			return syntax
		}
	}
	return source.JSON
}

func syntaxOf(line string) source.Syntax {
	if _, isCRI := cri.Parse(line); isCRI {
		return source.CRI
	}
	switch {
	case strings.HasPrefix(line, `{"log":"`) && dockerLine().MatchString(line):
		return source.Docker
	case line[0] != '{' && isLogfmt(line):
		return source.Logfmt
	}
	return source.JSON
}

// isLogfmt asks for two pairs and nothing else, since a file of settings has one on each line.
func isLogfmt(line string) bool {
	var scratch []byte
	if _, hasWords, err := logfmt.AppendMembers(nil, line, &scratch); err != nil || hasWords {
		return false
	}
	_, rest, _ := logfmt.Cut(line, &scratch)
	return rest != ""
}
