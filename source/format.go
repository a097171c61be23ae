package source

import "github.com/winnow/winnow/schema"

// A Format says how raw JSON is read.
type Format struct {
	Syntax      Syntax
	KeepText    bool
	At          string
	Lenient     bool
	SkipPrefix  bool
	MaxRowBytes int
	MaxDepth    int

	// Reply is for a message that is of use only if it came whole. An end in the
	// middle of a row, or with At an object that is broken or has nothing at the
	// path, then ends the run even if bad rows are skipped.
	Reply bool
	// OnEnd is called when the input has been read, with how many rows it had, good or bad. If it is a
	// Reply that is one object, envelope is the text of that, in which the array that At names may be empty.
	OnEnd func(rows int, envelope string)

	// For single events only. A query has methods for these.
	Schema    *schema.Schema
	CheckRows bool
}

// A Syntax is the way in which an input writes its rows.
type Syntax string

// The syntaxes. Package winnow describes each, at the option of its name.
const (
	JSON   Syntax = ""
	Logfmt Syntax = "logfmt"
	CRI    Syntax = "cri"
	Docker Syntax = "docker"
)

// An Option changes a Format. Package winnow has those that a query's author may need.
type Option func(*Format)
