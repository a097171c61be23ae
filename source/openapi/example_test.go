package openapi_test

import (
	"fmt"
	"log"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source/openapi"
)

func ExampleSchema() {
	document := []byte(`
openapi: 3.1.0
paths:
  /users:
    get:
      operationId: listUsers
      responses:
        200:
          content:
            application/json:
              schema:
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/User"}}
components:
  schemas:
    User:
      type: object
      properties:
        name: {type: string}
        age: {type: [integer, "null"]}
`)
	users, err := openapi.Schema(document, "listUsers", openapi.At("data"))
	if err != nil {
		log.Fatal(err)
	}
	response := []byte(`{"data": [{"name": "Ada", "age": 36}]}`)
	query := winnow.FromBytes(response, winnow.At("data")).WithSchema(users)
	fmt.Println(query.Where(winnow.Eq("name", "Ada")).Err())
	fmt.Println(query.Where(winnow.Eq("nmae", "Ada")).Err())
	// Output:
	// <nil>
	// step 1 (where): unknown field nmae; did you mean name?
}
