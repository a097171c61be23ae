package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/follow"
	"github.com/winnow/winnow/internal/cli/input"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/httpjson"
)

func (o *options) inputOptions() []source.Option {
	options := []source.Option{winnow.At(o.at), winnow.MaxRowBytes(o.maxRowBytes), winnow.MaxDepth(o.maxDepth)}
	if o.skipPrefix {
		options = append(options, winnow.SkipPrefix())
	}
	if !o.strict {
		options = append(options, winnow.Lenient())
	}
	return options
}

func (o *options) inputs(stdin io.Reader) (*input.Set, error) {
	// A source would leave mistakes in the options until the run.
	if err := winnow.FromBytes(nil, o.inputOptions()...).Err(); err != nil {
		return nil, inFlags(err)
	}
	web, err := o.webOptions()
	return input.New(o.files, input.Options{Stdin: stdin, Format: o.inputOptions(), Web: web}), err
}

func (o *options) webOptions() (web []httpjson.Option, _ error) {
	if o.nextURL != "" {
		web = append(web, httpjson.NextURL(o.nextURL))
	}
	for _, header := range o.headers {
		name, value, ok := strings.Cut(header, ":")
		if !ok {
			return nil, errors.New("-H takes 'Name: value'")
		}
		web = append(web, httpjson.Header(name, strings.TrimSpace(value)))
	}
	servers := map[string]bool{}
	for _, name := range o.files {
		if isURL(name) {
			servers[input.Server(name)] = true
		}
	}
	switch {
	case o.nextURL != "" && (len(servers) == 0 || o.at == ""):
		return nil, errors.New("--next-url needs --at and a URL")
	case o.headers != nil && len(servers) == 0:
		return nil, errors.New("-H needs an http or https URL to go to")
	case o.headers != nil && len(servers) > 1:
		return nil, errors.New("with -H, the URLs must have the same scheme, host and port, so that a credential for one goes to no other")
	}
	return web, nil
}

func isURL(name string) bool { return input.Server(name) != "" }

// followed returns the files to follow, or nil if there are none. A pipe needs no following: it waits by itself.
func (o *options) followed(stdin io.Reader) (*follow.Files, error) {
	switch {
	case !o.follow:
		return nil, nil
	case slices.ContainsFunc(o.files, isURL):
		return nil, errors.New("--follow takes files, not URLs")
	case slices.Contains(o.files, input.Stdin) && isRegular(stdin):
		return nil, errors.New("--follow needs the name of a file, to see it rotate; give it as an argument, not with <")
	case !slices.ContainsFunc(o.files, isPipe):
		return follow.New(o.files, o.inputOptions()...), nil
	case len(o.files) > 1:
		return nil, errors.New("--follow takes files or one pipe, not both")
	}
	return nil, nil
}

func isPipe(name string) bool {
	info, err := os.Stat(name)
	return name == input.Stdin || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
