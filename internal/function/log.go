package function

var logFunctions = []*Function{}
