package slogfilter_test

import (
	"log"
	"log/slog"
	"os"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/slogfilter"
)

func Example() {
	next := slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: withoutTime})
	filter, err := slogfilter.New(next, winnow.In("level", []string{"WARN", "ERROR"}))
	if err != nil {
		log.Fatal(err)
	}
	logger := slog.New(filter).With("user", "ada")
	logger.Debug("cache miss")
	logger.Warn("slow reply")

	// Follow one user closely, with no restart.
	cond, err := winnow.ParseCond(`severity(level) >= "warn" or user == "ada"`)
	if err == nil {
		err = filter.Set(cond)
	}
	if err != nil {
		log.Fatal(err)
	}
	logger.Debug("cache miss")
	// Output:
	// level=WARN msg="slow reply" user=ada
	// level=DEBUG msg="cache miss" user=ada
}

func withoutTime(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}
