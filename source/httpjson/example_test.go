package httpjson_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source/httpjson"
)

func ExampleGet() {
	pages := map[string]string{
		"":  `{"items":[{"id":1,"state":"open"}],"next":"b"}`,
		"b": `{"items":[{"id":4,"state":"open"},{"id":5,"state":"open"}],"next":"c"}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Println("GET", r.URL)
		_, _ = io.WriteString(w, pages[r.FormValue("after")])
	}))
	defer server.Close()

	tickets := httpjson.Get(server.URL+"/tickets",
		httpjson.Header("Authorization", "Bearer example"),
		httpjson.Input(winnow.At("items")),
		httpjson.Cursor("next", "after"),
		httpjson.PageSize("per_page", 100),
		httpjson.Filter("state", "==", "state"))
	err := winnow.FromSource(tickets).Where(winnow.Eq("state", "open")).Limit(2).WriteJSON(context.Background(), os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// GET /tickets?per_page=2&state=open
	// {"id":1,"state":"open"}
	// GET /tickets?per_page=2&state=open&after=b
	// {"id":4,"state":"open"}
}
