package rewards

import "daka/services/platform/secret"

// A pick-up code signs nobody in, and finds a claim only for its school's staff, so it can be short.
const codeLength = 8

// PrintedCode returns a pick-up code in two groups, as pages show it.
func PrintedCode(code string) string { return code[:codeLength/2] + "-" + code[codeLength/2:] }

func newCode() string { return secret.Readable(codeLength) }

func parseCode(typed string) (string, bool) { return secret.ParseReadable(typed, codeLength) }
