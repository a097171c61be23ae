package sample

import "flag"

// For a long run:
//
//	go test -run Property . ./internal/conformance -property.seed 7 -property.scale 20
var (
	Seed  = flag.Int64("property.seed", 1, "the seed of the property tests")
	Scale = flag.Float64("property.scale", 1, "multiplies how many trials each property test makes")
)
