package function

import "github.com/winnow/winnow/semantics"

var logFunctions = []*Function{
	{
		Name:   "cidr",
		Help:   `whether an address lies in a block such as "10.0.0.0/8"`,
		Params: []Param{{Name: "ip", Takes: Strings}, {Name: "block", Constant: String, Repeats: true}},
		Gives:  semantics.KindBool,
		Cost:   8,
		Bind:   bindCIDR,
	},
	{
		Name:   "severity",
		Help:   "OpenTelemetry's number for a log level",
		Params: []Param{{Name: "x", Takes: numerals}, {Name: "scale", Constant: String, Optional: true}},
		Gives:  semantics.KindNumber,
		Cost:   6,
		Bind:   bindSeverity,
	},
	{
		Name:   "logfmt",
		Help:   "an object of the key=value pairs in a string",
		Params: []Param{{Name: "s", Takes: Strings}},
		Gives:  semantics.KindObject,
		Cost:   32,
		Apply:  readLogfmt,
	},
	{
		Name:   "url",
		Help:   "an object of scheme, host, port, path, query and fragment",
		Params: []Param{{Name: "s", Takes: Strings}},
		Gives:  semantics.KindObject,
		Cost:   48,
		Apply:  readURL,
	},
}

// isBlank reports whether v is what a log has in the place of a value: nothing, null, "" or "-".
func isBlank(v semantics.Value) bool {
	return v.IsNull() || v.Kind() == semantics.KindString && (v.Str() == "" || v.Str() == "-")
}
