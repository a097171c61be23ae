package winnow_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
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
			assert.ErrorAs(t, err, new(*winnow.QueryError), text)
		}
	}
	_, err := winnow.ParseCond(`name == "x"`, winnow.Allow())
	require.Error(t, err, "allowing nothing is not allowing everything")
	_, err = winnow.ParseSort(`name desc, secret`, allow)
	require.ErrorContains(t, err, "secret is not allowed")
	_, err = winnow.ParseCond(" ")
	require.Error(t, err)
}

func TestARefusalIsOfSyntaxOrAQueryError(t *testing.T) {
	_, hidden := winnow.ParseSort(`secret`, allow)
	_, neverFits := winnow.ParseCond(`number(a) == "3"`)
	_, noColumn := winnow.Parse(`select a | b == 1`)
	_, inRule := winnow.ParseRules([]byte(`{"tag":"t","when":"secret == 1"}`), allow)
	for _, err := range []error{hidden, neverFits, noColumn, inRule} {
		require.ErrorAs(t, err, new(*winnow.QueryError))
	}
	_, err := winnow.Parse(`name ==`, allow)
	require.ErrorAs(t, err, new(*winnow.SyntaxError))
	_, refused := errors.AsType[*winnow.QueryError](err)
	assert.False(t, refused)
}

func untrusted(t testing.TB, text string, paths ...string) plan.Plan {
	t.Helper()
	steps, err := winnow.Parse(text, winnow.Allow(paths...))
	require.NoError(t, err, text)
	return steps
}

func untrustedCond(t testing.TB, text string, paths ...string) winnow.Cond {
	t.Helper()
	cond, err := winnow.ParseCond(text, winnow.Allow(paths...))
	require.NoError(t, err, text)
	return cond
}

func TestADottedKeyIsOpenOnlyIfAnAllowedPathSpellsItOrItLiesUnderOne(t *testing.T) {
	for _, c := range []struct {
		allowed, row string
		open         bool
	}{
		{"a", `{"a":{"b":{"c":1}}}`, true},
		{"a", `{"a":{"b.c":1}}`, true},
		{"a", `{"a":[{"b.c":1}]}`, true},
		{"a", `{"a":"x","a.b":{"c":1}}`, false},
		{"a", `{"a.b.c":1}`, false},
		{"a.b", `{"a.b":{"c":1}}`, true},
		{"a.b", `{"a":{"b.c":1}}`, false},
		{"a.b", `{"a.b.c":1}`, false},
		{"a.b.c", `{"a":{"b.c":1}}`, true},
		{"a.b.c", `{"a.b.c":1}`, true},
		{"a a.b", `{"a":{"b.c":1}}`, true},
		{"a a.b", `{"a.b":{"c":1}}`, true},
		{"a a.b", `{"a.b.c":1}`, false},
		{".", `{"a.b.c":1}`, true},
	} {
		steps := untrusted(t, `a.b.c == 1`, strings.Fields(c.allowed)...)
		assert.Equal(t, c.open, trial.Transcript(t, winnow.FromBytes([]byte(c.row)).Apply(steps), "") == c.row, c)
	}
	// Each key is open on some way to the value, but this way passes neither allowed path.
	twoKeys := winnow.FromBytes([]byte(`{"a.b":{"c.d":1}}`)).Apply(untrusted(t, `a.b.c.d == 1`, "a", "a.b.c"))
	assert.Empty(t, trial.Transcript(t, twoKeys, ""))
}

func TestAllowStaysWithWhatWasParsed(t *testing.T) {
	const row = `{"user":"ada","user.password":"x","user.keys":["x"],"logins":[{"user.password":"x"}]}`
	q := winnow.FromBytes([]byte(row))
	guess := untrustedCond(t, `user.password == "x"`, "user")
	steps := untrusted(t, `limit 5 | user.password == "x"`, "user")
	for name, q := range map[string]winnow.Query{
		"alone":       q.Where(guess),
		"combined":    q.Where(winnow.Or(winnow.Not(winnow.Not(guess)), winnow.Exists("other")).IgnoreCase()),
		"inside any":  q.Where(winnow.Any("logins", guess)),
		"any":         q.Where(untrustedCond(t, `any(user.keys, . == "x")`, "user")),
		"on the way":  q.Where(untrustedCond(t, `any(logins, user.password == "x")`, "logins.user")),
		"explained":   q.Apply(q.Apply(steps).Explain()),
		"sliced":      q.Apply(steps[1:]),
		"host select": q.Select("user", "user.password").Where(guess),
	} {
		assert.Empty(t, trial.Transcript(t, q, ""), name)
	}
	assert.Equal(t, `{"user.password":"x"}`, trial.Transcript(t, q.Apply(steps[:1]), "select user.password"), "the host's later steps are free")
	own := untrusted(t, `select user as "user.password" | user.password == "ada"`, "user")
	assert.Equal(t, `{"user.password":"ada"}`, trial.Transcript(t, q.Apply(own), ""), "so are the text's own columns")
	assert.ErrorContains(t, q.Apply(untrusted(t, `select user as secret | secret == 1`, "user")[1:]).Err(), "secret is not allowed")
}

func TestARestrictedFieldSharesNothingWithTheHostsOfTheSameText(t *testing.T) {
	var rows []winnow.Row
	for i := range 200 {
		rows = append(rows, winnow.Row{"id": i, "user.n": -i, "user.t": "2026-03-01", "user.list": []any{1}})
	}
	for text, want := range map[string]string{
		`user.n <= 0 | count`:                     `{"count":0}`,
		`user.t > datetime("2020-01-01") | count`: `{"count":0}`,
		`any(user.list, . == 1) | count`:          `{"count":0}`,
		`sort user.n | limit 1 | select id`:       `{"id":0}`,
	} {
		index := winnow.NewIndex(rows)
		forHost := trial.Transcript(t, winnow.From(rows), text)
		require.NotEqual(t, want, forHost)
		for range 2 {
			assert.Equal(t, forHost, trial.Transcript(t, index.Query(), text), text)
			assert.Equal(t, want, trial.Transcript(t, index.Query().Apply(untrusted(t, text, "user", "id")), ""), text)
		}
	}

	var rules []winnow.Rule
	for n := range 4 {
		rules = append(rules,
			winnow.Rule{Tag: "theirs", When: untrustedCond(t, fmt.Sprint("user.n == ", -n), "user")},
			winnow.Rule{Tag: "mine", When: winnow.Eq("user.n", -n)})
	}
	tagger, err := winnow.NewTagger(rules...)
	require.NoError(t, err)
	tags, err := tagger.Tags(rows[1])
	require.NoError(t, err)
	assert.Equal(t, []string{"mine"}, tags)
}

// withSecret returns rows that have the secret everywhere beside what allow permits.
func withSecret(secrets ...string) []byte {
	var rows string
	for i, secret := range secrets {
		rows += strings.NewReplacer("?", secret, "#", fmt.Sprint(i)).Replace(`{"name":"n#","secret":?,"0":?,
			"user":{"address":{"city":#},"secret":?,"name":?,"address.secret":?},"user.secret":?,"user.address.secret":?,"name.secret":?,"name.0":?,
			"items":[{"sku":#,"secret":?,"0":?,"sku.secret":?},{"secret":?}],
			"pair":[#,{"0":?,"secret":?},[?]],
			"labels":{"app":"a#","app.secret":?,"secret":?},"labels.app":?,"labels.app.secret":?,
			"pair.0.secret":?,"years":[?]}`) + "\n"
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
					allowed++
					last := ""
					if winnow.FromBytes(nil).Apply(steps).Select("name").Err() == nil {
						last = "select name"
					}
					require.Equal(t, trial.Transcript(t, winnow.FromBytes(one).Apply(steps), last), trial.Transcript(t, winnow.FromBytes(other).Apply(steps), last), text)
				}
			}
		}
	}
	assert.Greater(t, allowed, 1000)
}

func TestAConditionKeepsAllowOutsideItsStep(t *testing.T) {
	steps, err := winnow.Parse(`u.p == "S" | tag "t" when u.p == "S"`, winnow.Allow("u"))
	require.NoError(t, err)
	for _, step := range steps {
		n, err := winnow.From([]winnow.Row{{"u.p": "S"}}).Apply(plan.Of(plan.Where{Cond: step.Inputs()[0].Expr})).Count(ctx)
		require.NoError(t, err)
		assert.Zero(t, n, step)
	}
}
