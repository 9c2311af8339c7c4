package store

import (
	"slices"

	"daka/services/scoring"
)

// Rate is what a check-in paid up to a day, before staff changed the base credits.
type Rate struct {
	Until   scoring.Day `json:"until"`
	Credits int64       `json:"credits"`
}

// Rates are a campaign's earlier base credits, the oldest first.
type Rates []Rate

// Ended returns the rates after base credits were replaced on a day, which itself pays the new ones.
func (all Rates) Ended(credits int64, on scoring.Day) Rates {
	if len(all) > 0 && all[len(all)-1].Until >= on-1 {
		return all
	}
	return append(slices.Clip(all), Rate{on - 1, credits})
}

// CreditsOn returns the base credits that a day paid.
func (c *Campaign) CreditsOn(day scoring.Day) int64 {
	for _, rate := range c.EarlierCredits {
		if day <= rate.Until {
			return rate.Credits
		}
	}
	return c.BaseCredits
}
