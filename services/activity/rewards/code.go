package rewards

import "daka/services/platform/secret"

// codeLength can be small: a pick-up code signs nobody in, and only the school's staff can look one up.
const codeLength = 8

// PrintedCode returns a pick-up code in two groups, as pages show it.
func PrintedCode(code string) string { return code[:codeLength/2] + "-" + code[codeLength/2:] }

func newCode() string { return secret.Readable(codeLength) }

func parseCode(typed string) (string, bool) { return secret.ParseReadable(typed, codeLength) }
