package check

// An Error is a mistake in a query other than in its syntax.
type Error struct{ Err error }

// Error gives the mistake.
func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns the mistake.
func (e *Error) Unwrap() error { return e.Err }
