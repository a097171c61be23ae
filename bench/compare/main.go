// Command compare runs the testing.B benchmarks of two commits in turns, and
// prints benchstat's comparison. Run it in the bench module, which has benchstat as a tool:
//
//	go run ./compare -bench Match main HEAD
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

var (
	pattern   = flag.String("bench", ".", "the benchmarks to run, as for go test")
	benchtime = flag.String("benchtime", "200ms", "how long to run each, as for go test")
	pkg       = flag.String("pkg", ".", "their package, as a directory from the repository's root")
	count     = flag.Int("count", 10, "how many turns each commit gets")
)

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		log.Print("Usage: compare [flags] OLD NEW")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() != 2 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // so that an interrupted run cleans up too
	err := compare(ctx, flag.Arg(0), flag.Arg(1))
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// A side is one commit's checkout, and what its benchmarks have printed.
type side struct {
	commit, dir string
	results     []byte
}

func compare(ctx context.Context, before, after string) (err error) {
	temp, err := os.MkdirTemp("", "winnow-compare")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temp)) }()

	sides := []*side{{commit: before, dir: filepath.Join(temp, "old")}, {commit: after, dir: filepath.Join(temp, "new")}}
	for _, s := range sides {
		if err := s.build(ctx); err != nil {
			return err
		}
	}
	for range *count {
		for _, s := range sides {
			if err := s.measure(ctx); err != nil {
				return err
			}
		}
	}
	args := []string{"tool", "benchstat"}
	for _, s := range sides {
		if err := os.WriteFile(s.dir+".txt", s.results, 0o644); err != nil {
			return err
		}
		args = append(args, s.commit+"="+s.dir+".txt")
	}
	comparison, err := output(ctx, ".", "go", args...)
	fmt.Print(string(comparison))
	return err
}

// build unpacks an archive of the commit, which leaves no trace in the repository as a worktree would.
func (s *side) build(ctx context.Context) error {
	if err := os.Mkdir(s.dir, 0o755); err != nil {
		return err
	}
	if _, err := output(ctx, "..", "git", "archive", "-o", s.dir+".tar", s.commit); err != nil {
		return err
	}
	if _, err := output(ctx, s.dir, "tar", "-xf", s.dir+".tar"); err != nil {
		return err
	}
	_, err := output(ctx, filepath.Join(s.dir, *pkg), "go", "test", "-c", "-trimpath", "-o", s.dir+".test")
	return err
}

func (s *side) measure(ctx context.Context) error {
	printed, err := output(ctx, filepath.Join(s.dir, *pkg), s.dir+".test", "-test.run=^$", "-test.bench="+*pattern, "-test.benchtime="+*benchtime, "-test.benchmem")
	if err == nil && !bytes.Contains(printed, []byte("ns/op")) {
		return fmt.Errorf("%s has no benchmark that matches %q in %s", s.commit, *pattern, *pkg)
	}
	s.results = append(s.results, printed...)
	return err
}

func output(ctx context.Context, dir, program string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stderr = dir, os.Stderr
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s%s %s: %w", printed, program, strings.Join(args, " "), err)
	}
	return printed, nil
}
