package main

import (
	"math"

	"cel.dev/cel-go/cel"
	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/itchyny/gojq"
)

// A library is a peer's query over decoded rows, ready to run.
type library struct {
	name string
	run  func(rows []any) any
}

// compiled readies the peers that have a spelling. expr knows the rows as "rows".
func compiled(exprText, jqText string) (libraries []library) {
	if exprText != "" {
		env := map[string]any{"rows": []any{}}
		program := must(expr.Compile(exprText, expr.Env(env)))
		machine := vm.VM{MemoryBudget: math.MaxInt32}
		libraries = append(libraries, library{"expr", func(rows []any) any {
			env["rows"] = rows
			return must(machine.Run(program, env))
		}})
	}
	if jqText != "" {
		code := must(gojq.Compile(must(gojq.Parse(jqText))))
		libraries = append(libraries, library{"gojq", func(rows []any) any {
			result, _ := code.Run(rows).Next()
			if err, failed := result.(error); failed {
				check(err)
			}
			return result
		}})
	}
	return libraries
}

// celTest compiles a condition on the row r.
func celTest(text string) func(row) bool {
	env := must(cel.NewEnv(cel.Variable("r", cel.MapType(cel.StringType, cel.DynType))))
	checked, issues := env.Compile(text)
	check(issues.Err())
	program, variables := must(env.Program(checked, cel.EvalOptions(cel.OptOptimize))), row{}
	return func(r row) bool {
		variables["r"] = r
		outcome, _, err := program.Eval(variables)
		check(err)
		return outcome.Value() == true
	}
}

func boxed(rows []row) []any {
	anys := make([]any, len(rows))
	for i, r := range rows {
		anys[i] = r
	}
	return anys
}
