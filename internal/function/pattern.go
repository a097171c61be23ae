package function

var patternFunctions = []*Function{}
