package main

func Example() {
	main()
	// Output:
	// [map[age:36 name:Ada]] <nil>
	// {"service":"api","count":1}
}
