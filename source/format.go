package source

import "github.com/winnow/winnow/schema"

// A Format says how raw JSON is read.
type Format struct {
	At          string
	Lenient     bool
	SkipPrefix  bool
	MaxRowBytes int
	MaxDepth    int

	// Reply is for a message that is of use only if it came whole. An end in the
	// middle of a row, or with At an object that is broken or has nothing at the
	// path, then ends the run even if bad rows are skipped.
	Reply bool
	// OnEnvelope is called at the end of a Reply that is one object, with its text. The array
	// of rows that At names may be empty there. Its error ends the run.
	OnEnvelope func(text string) error
	// OnCount is called at the end of the input, with how many rows it had, good or bad.
	OnCount func(rows int)

	// For single events only. A query has methods for these.
	Schema    *schema.Schema
	CheckRows bool
}

// An Option changes a Format. Package winnow has those that a query's author may need.
type Option func(*Format)
