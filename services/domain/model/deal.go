package model

import (
	"slices"

	"daka/services/platform/civil"
)

// DealTerms say how a day asks from the bank.
type DealTerms struct {
	Draw     int   // questions for each child
	Credits  int64 // for each right answer
	Attempts int
}

// Hand is the part of a day's share of the bank that one division draws from.
type Hand struct {
	Day      civil.Day
	Division string // empty for everyone without a hand of their own
	DealTerms
	Numbers []int64 // of the bank's questions, some of which may have been deleted since
}

// NumbersIn lists the questions of some hands, in order and once each.
func NumbersIn(hands []Hand) (numbers []int64) {
	for _, hand := range hands {
		numbers = append(numbers, hand.Numbers...)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
