package cli

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/cli/input"
	"github.com/winnow/winnow/source/httpjson"
)

// webFlags say how URLs are asked for.
type webFlags struct {
	headers []string
	nextURL string
}

func (w *webFlags) addTo(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&w.headers, "header", "H", nil, "send this `header`, 'Name: value', to the URLs")
	flags.Var(once(&w.nextURL), "next-url", "with --at, page by the URL at this `path`")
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
