package plan_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/winnow/winnow/plan"
)

func ExamplePlan() {
	var stored plan.Plan
	err := json.Unmarshal([]byte(`{"version":1,"steps":[
		{"kind":"where","key":"level","op":"==","value":"error"},
		{"kind":"limit","count":3}]}`), &stored)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(stored)
	// Output: level == "error" | limit 3
}
