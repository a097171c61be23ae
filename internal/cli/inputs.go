package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/httpjson"
	"github.com/winnow/winnow/source/jsonfile"
)

// server returns the start of a URL, up to its port, and "" for a file.
func server(name string) string {
	scheme, rest, ok := strings.Cut(strings.ToLower(strings.TrimSpace(name)), "://")
	if !ok || scheme != "http" && scheme != "https" {
		return ""
	}
	return scheme + "://" + rest[:strings.IndexAny(rest+"/", "/?#")]
}

// inputs returns the rows of one file or URL after another.
func (o options) inputs(stdin io.Reader) (source.Source, error) {
	web := []httpjson.Option{httpjson.Input(o.input...)}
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
	var all []source.Source
	servers := map[string]bool{}
	for _, name := range o.files {
		switch start := server(name); {
		case start != "":
			all, servers[start] = append(all, httpjson.Get(strings.TrimSpace(name), web...)), true
		case name == "-":
			all = append(all, jsonfile.Stream("stdin", stdin, o.input...))
		default:
			all = append(all, jsonfile.Open([]string{name}, o.input...))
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
	return source.Func(func(ctx context.Context, sink source.Sink) error {
		for _, s := range all {
			if err := s.Read(ctx, sink); err != nil {
				return err
			}
		}
		return nil
	}), nil
}
