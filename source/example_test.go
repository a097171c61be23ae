package source_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/sourcetest"
)

// Rows that arrive over time can be searched like any others. A search ranks its
// rows, so on an endless source it needs a limit before it.
func ExampleChan() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	events := make(chan winnow.Row)
	go func() {
		messages := []string{"cache warmed", "request timed out", "timeout", "logged in"}
		for i := 0; ; i++ {
			select {
			case events <- winnow.Row{"id": i, "message": messages[i%len(messages)]}:
			case <-ctx.Done():
				return
			}
		}
	}()
	live := winnow.FromSource(source.WithHints(source.Chan(events), source.Hints{Endless: true}))

	fmt.Println(live.Search("timeout", "message").Err())
	if err := live.Limit(4).Search("timeout", "message").Select("id", "message").WriteJSON(ctx, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// search "timeout" in message: the source is endless, and this step would wait for its end; put a limit before it
	// {"id":2,"message":"timeout"}
	// {"id":1,"message":"request timed out"}
}

// shelf is a source of one's own: titles, in order.
type shelf []string

func (s shelf) Read(_ context.Context, sink source.Sink) error {
	put := sink.Entries("shelf")
	for _, title := range s {
		if err := put(source.Entry{Key: title, Columns: []string{"title"}, Values: []any{title}}); err != nil {
			return err
		}
	}
	return nil
}

// Prepare is optional. This one finds a title by binary search.
func (s shelf) Prepare(_ context.Context, offer source.Offer) (source.Scan, error) {
	for _, c := range offer.Filter {
		if c.Field == "title" && c.Op == plan.Eq && !c.Not && !c.IgnoreCase {
			// The engine tests what arrives, so a title that is only near does no harm.
			i, _ := slices.BinarySearch(s, c.Values[0].Str())
			return source.Scan{Took: source.Filter, Read: s[i:min(i+1, len(s))].Read}, nil
		}
	}
	return source.Scan{}, nil
}

func ExamplePreparer() {
	ctx, books := context.Background(), shelf{"Dune", "Emma", "Ulysses"}
	fmt.Println(sourcetest.Test(ctx, books))

	q := winnow.FromSource(books).Where(winnow.Eq("title", "Emma"))
	physical, err := q.PhysicalPlan(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(physical)
	fmt.Println(q.Rows(ctx))
	// Output:
	// <nil>
	// pushed: filter
	// engine: title == "Emma"
	// [map[title:Emma]] <nil>
}
