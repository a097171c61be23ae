module github.com/winnow/winnow/bench

go 1.26.0

replace github.com/winnow/winnow => ../

require (
	github.com/expr-lang/expr v1.18.1
	github.com/itchyny/gojq v0.12.20
	github.com/sahilm/fuzzy v0.1.3
	github.com/winnow/winnow v0.0.0
	github.com/thedevsaddam/gojsonq/v2 v2.5.2
	github.com/tidwall/gjson v1.21.0
	github.com/valyala/fastjson v1.6.10
	quamina.net/go/quamina v1.5.2-0.20260219224429-4b74c3864009
)

require (
	github.com/itchyny/timefmt-go v0.1.9 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.3.0 // indirect
)
