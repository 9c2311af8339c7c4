package model

import (
	"strconv"
	"strings"
)

// MaxBank is how many questions a campaign's bank holds.
const MaxBank = 20_000

// BankQuestion is a question that belongs to a campaign, and not to one of its days.
type BankQuestion struct {
	Number   int64  // the row's ID, which rises in the order of adding
	Division string // empty for everyone
	// ReplacedBy is the number of the question that took this one's place, or -1 once that is deleted. It is 0 for a current question.
	ReplacedBy int64
	Question   // its ID is BankID(Number)
}

// bankPrefix starts no ID of a day's own question, since those are hexadecimal.
const bankPrefix = "q"

// BankID returns the ID by which answer sheets refer to a bank's question.
func BankID(number int64) string { return bankPrefix + strconv.FormatInt(number, 36) }

// BankNumber reverses BankID. It returns 0 for the ID of a day's own question.
func BankNumber(id string) int64 {
	digits, ofBank := strings.CutPrefix(id, bankPrefix)
	if !ofBank {
		return 0
	}
	number, _ := strconv.ParseInt(digits, 36, 64) // BankID wrote it
	return number
}
