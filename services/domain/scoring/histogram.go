package scoring

import (
	"maps"
	"slices"
)

// Histogram ranks scores. It stores only the number of holders of each score, so it stays small however many tie.
type Histogram struct {
	scores  []int64 // distinct and ascending
	atLeast []int64 // how many hold scores[i] or more
}

// NewHistogram takes the number of holders of each positive score.
func NewHistogram(holders map[int64]int64) Histogram {
	histogram := Histogram{scores: slices.Sorted(maps.Keys(holders))}
	histogram.atLeast = make([]int64, len(histogram.scores)+1)
	for i, score := range slices.Backward(histogram.scores) {
		histogram.atLeast[i] = histogram.atLeast[i+1] + holders[score]
	}
	return histogram
}

// Total returns how many have a rank.
func (h Histogram) Total() int64 { return h.AtLeast(1) }

// AtLeast returns how many hold score or more.
func (h Histogram) AtLeast(score int64) int64 {
	i, _ := slices.BinarySearch(h.scores, score)
	if i == len(h.scores) {
		return 0
	}
	return h.atLeast[i]
}

// Rank returns 1 + the number of higher scores, or 0 for a score of 0, which has no rank.
func (h Histogram) Rank(score int64) int64 {
	if score <= 0 {
		return 0
	}
	return 1 + h.AtLeast(score+1)
}

// Gap returns the distance to the next higher score, or 0 at the top.
func (h Histogram) Gap(score int64) int64 {
	i, _ := slices.BinarySearch(h.scores, score+1)
	if i == len(h.scores) {
		return 0
	}
	return h.scores[i] - score
}

// Sum returns all scores added up.
func (h Histogram) Sum() int64 {
	var sum int64
	for i, score := range h.scores {
		sum += score * (h.atLeast[i] - h.atLeast[i+1])
	}
	return sum
}

// ScoreAt returns the score at a position, counted from 1. Past the end it returns the lowest score, or 1 if there are no scores.
func (h Histogram) ScoreAt(position int64) int64 {
	for i, score := range slices.Backward(h.scores) {
		if h.atLeast[i] >= position || i == 0 {
			return score
		}
	}
	return 1
}
