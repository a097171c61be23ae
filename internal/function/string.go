package function

var stringFunctions = []*Function{}
