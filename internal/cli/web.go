package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/cli/sources"
	"github.com/winnow/winnow/source/httpjson"
)

// webFlags say how URLs are asked for.
type webFlags struct {
	headers                             []string
	nextURL, cursor, offset, pageNumber string
	onePage                             bool
}

func (w *webFlags) addTo(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&w.headers, "header", "H", nil, "send this `header`, 'Name: value', to the URLs")
	flags.Var(once(&w.nextURL), "next-url", "with --at, page by the URL at this `path`")
	flags.Var(once(&w.cursor), "cursor", "with --at, page by sending `name=path`, as in after=meta.next")
	flags.Var(once(&w.offset), "offset", "page by a count of rows in the parameter `name`")
	flags.Var(once(&w.pageNumber), "page-number", "page by counting from `name=N`, as in page=1")
	flags.BoolVar(&w.onePage, "one-page", false, "take the first reply, even if there is more")
}

// paging returns the option for the flag that says how to page, if one does.
func (o *options) paging(hasURL bool) (httpjson.Option, error) {
	cursorName, cursorPath, _ := strings.Cut(o.cursor, "=")
	numberName, firstText, _ := strings.Cut(o.pageNumber, "=")
	first, notNumber := strconv.Atoi(firstText)
	type way struct {
		flag             string
		isGiven, needsAt bool
		option           httpjson.Option
	}
	given := slices.DeleteFunc([]way{
		{"--next-url", o.nextURL != "", true, httpjson.NextURL(o.nextURL)},
		{"--cursor", o.cursor != "", true, httpjson.Cursor(cursorPath, cursorName)},
		{"--offset", o.offset != "", false, httpjson.Offset(o.offset)},
		{"--page-number", o.pageNumber != "", false, httpjson.PageNumber(numberName, first)},
		{"--one-page", o.onePage, false, httpjson.OnePage()},
	}, func(w way) bool { return !w.isGiven })
	switch {
	case len(given) == 0:
		return nil, nil
	case len(given) > 1:
		return nil, fmt.Errorf("give only one of %s and %s", given[0].flag, given[1].flag)
	case given[0].needsAt && (!hasURL || o.at == "" || o.at == "."):
		return nil, fmt.Errorf("%s needs --at and a URL", given[0].flag)
	case !hasURL:
		return nil, fmt.Errorf("%s needs a URL", given[0].flag)
	case o.cursor != "" && (cursorName == "" || cursorPath == ""):
		return nil, errors.New("--cursor takes the name of a parameter and the path of its value, as in after=meta.next")
	case o.pageNumber != "" && (numberName == "" || notNumber != nil):
		return nil, errors.New("--page-number takes the name of a parameter and the number of the API's first page, as in page=1")
	}
	return given[0].option, nil
}

func (o *options) webOptions() (web []httpjson.Option, _ error) {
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
			servers[sources.Server(name)] = true
		} else if err := checkIsNoURL(name); err != nil {
			return nil, err
		}
	}
	paging, err := o.paging(len(servers) > 0)
	switch {
	case err != nil:
		return nil, err
	case o.headers != nil && len(servers) == 0:
		return nil, errors.New("-H needs an http or https URL to go to")
	case o.headers != nil && len(servers) > 1:
		return nil, errors.New("with -H, the URLs must have the same scheme, host and port, so that a credential for one goes to no other")
	}
	return append(web, paging), nil
}

func isURL(name string) bool { return sources.Server(name) != "" }

// checkIsNoURL refuses a name that is no file and looks like a URL, whose secrets the error for a missing file would show.
func checkIsNoURL(name string) error {
	if !strings.ContainsAny(name, "/:?") {
		return nil
	}
	folder, _, _ := strings.Cut(name, "/")
	if _, err := os.Stat(folder); err == nil || folder == "" {
		return nil
	}
	found := regexp.MustCompile(`^(?:\w+:/+)?(?:[^/?]*@)?([\w.-]+(?::\d+)?)(?:[/?]|$)`).FindStringSubmatch(name)
	if found == nil || !strings.ContainsAny(name, "?:") && !strings.Contains(found[1], ".") && found[1] != "localhost" {
		return nil
	}
	return fmt.Errorf("there is no file or folder %[1]s; for a URL, begin with https://%[1]s or http://%[1]s", found[1])
}
