package winnow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

var allow = winnow.Allow("name", "user.address", "items.sku", "pair[0]", `labels["app"]`, `years["0"]`)

func TestAllow(t *testing.T) {
	for text, allowed := range map[string]bool{
		`name == "x" | sort len(name)`:          true,
		`user["address"].city == "Oslo"`:        true,
		`any(items, sku == "A")`:                true,
		`any(user, any(address, exists(.)))`:    true,
		`select name as secret | secret == 1`:   true,
		`count`:                                 true,
		`pair.0.x == 1`:                         true,
		`labels["app"].tier == 1`:               true,
		`secret == 1`:                           false,
		`Name == 1`:                             false,
		`names == 1`:                            false,
		`exists(user)`:                          false,
		`text(.) contains "x"`:                  false,
		`any(items, price > 1)`:                 false,
		`any(items, text(.) contains "x")`:      false,
		`any(., name == 1)`:                     false,
		`not any(secret, and())`:                false,
		`distinct name, secret`:                 false,
		`stats max(secret) by name`:             false,
		`name == "x" or json(secret).name == 1`: false,
		`json(user).address == 1`:               false,
		`pair["0"] == 1`:                        false,
		`any(pair, [0] == 1)`:                   false,
		`years[0] == 1`:                         false,
		`labels.app.secret == 1`:                false,
	} {
		if _, err := winnow.Parse(text, allow); allowed {
			assert.NoError(t, err, text)
		} else {
			assert.ErrorContains(t, err, "is not allowed", text)
		}
	}
	_, err := winnow.ParseCond(`name == "x"`, winnow.Allow())
	require.Error(t, err, "allowing nothing is not allowing everything")
	_, err = winnow.ParseSort(`name desc, secret`, allow)
	require.ErrorContains(t, err, "secret is not allowed")
	_, err = winnow.ParseCond(" ")
	require.Error(t, err)
}

// withSecret returns rows that have the secret everywhere beside what allow permits.
func withSecret(secrets ...string) []byte {
	var rows string
	for i, secret := range secrets {
		rows += strings.NewReplacer("?", secret, "#", fmt.Sprint(i)).Replace(`{"name":"n#","secret":?,"0":?,
			"user":{"address":{"city":#},"secret":?,"name":?},"user.secret":?,
			"items":[{"sku":#,"secret":?,"0":?},{"secret":?}],
			"pair":[#,{"0":?,"secret":?},[?]],
			"labels":{"app":"a#","app.secret":?,"secret":?},"labels.app":?,"labels.app.secret":?,
			"years":[?]}`) + "\n"
	}
	return []byte(rows)
}

// Every path of up to three segments, in every spelling and every use: if it
// is allowed, changing the hidden values changes no row and no error.
func TestAllowedQueriesLearnNothingHidden(t *testing.T) {
	segments := []string{"", "[0]", "[1]", "[-1]", "[-3]", `["user.secret"]`, `["app.secret"]`}
	for _, key := range []string{"name", "secret", "user", "address", "items", "sku", "pair", "labels", "app", "years", "0"} {
		segments = append(segments, "."+key, `["`+key+`"]`)
	}
	path := func(suffix string) string {
		if suffix == "" {
			return "."
		}
		return strings.TrimPrefix(suffix, ".")
	}
	one, other := withSecret(`"7"`, `{"secret":1}`), withSecret(`9`, `9`)
	allowed := 0
	for _, first := range segments {
		for _, second := range segments {
			for _, third := range segments {
				whole := path(first + second + third)
				uses := []string{"any(" + path(first) + ", " + path(second+third) + " > 8)", "all(" + path(first+second) + ", " + path(third) + " > 8)", "select " + whole + " as x"}
				if third == "" {
					uses = append(uses, whole+" > 8", "sort "+whole+" desc", "distinct "+whole, "count by text("+whole+") as x", "stats sum("+whole+")", "len("+whole+") > 1")
				}
				for _, text := range uses {
					steps, err := winnow.Parse(text, allow)
					if err != nil {
						continue
					}
					if allowed++; winnow.FromBytes(nil).Apply(steps).Select("name").Err() == nil {
						text += "| select name"
					}
					require.Equal(t, transcript(t, winnow.FromBytes(one), text), transcript(t, winnow.FromBytes(other), text), text)
				}
			}
		}
	}
	assert.Greater(t, allowed, 1000)
}
