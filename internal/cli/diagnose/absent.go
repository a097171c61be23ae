package diagnose

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/syntax"
)

// absentFields names, once, the paths that no row has had.
func (o *Observer) absentFields(extent string) (hints []string) {
	if len(o.rows) == 0 {
		return nil
	}
	var ofQuery, ofRules []string
	ruleExtent, isNamed := extent, map[string]bool{}
	for _, p := range o.paths {
		switch {
		case !p.isAbsent() || p.isNamed || isNamed[p.name]:
			continue
		case p.inQuery:
			ofQuery = append(ofQuery, p.name)
		default:
			ofRules = append(ofRules, p.name)
		}
		if p.isAbandoned {
			ruleExtent = fmt.Sprintf(" in a sample of %d rows", len(o.rows))
		}
		p.isNamed, isNamed[p.name] = true, true
	}
	if len(isNamed) == 0 {
		return nil
	}
	known := newCatalog(o.rows, o.HasAt)
	for _, name := range ofQuery {
		hints = append(hints, neverOccurs(name, extent, known.meant(name)))
	}
	return append(hints, absentRuleFields(ofRules, ruleExtent, known)...)
}

// absentRuleFields names a few fields one by one. Of many, it names those that look misspelt and counts the others.
func absentRuleFields(names []string, extent string, known *catalog) (hints []string) {
	var others []string
	for _, name := range names {
		if len(hints) == mostRuleFields {
			others = append(others, name)
			continue
		}
		meant := known.meant(name)
		if meant == "" && len(names) > mostRuleFields {
			others = append(others, name)
			continue
		}
		hints = append(hints, neverOccurs(name, extent, meant))
	}
	if len(others) == 0 {
		return hints
	}
	list := strings.Join(others, ", ")
	return append(hints, fmt.Sprintf("the rules read %d field(s) that never occur%s: %s", len(others), extent, syntax.Brief(list, 200)))
}

func neverOccurs(name, extent, meant string) string {
	hint := "the field " + name + " never occurs" + extent
	if meant != "" {
		return hint + "; did you mean " + meant + "?"
	}
	if minus := strings.IndexByte(name, '-'); minus > 0 && !strings.Contains(name, `"`) && name[minus-1] != '[' {
		hint += "; to subtract, put spaces around the -, as in " + name[:minus] + " - " + name[minus+1:]
	}
	return hint
}
