package model

import (
	"slices"

	"daka/services/platform/civil"
)

// Rate is what a check-in paid up to a day, before staff changed the base credits.
type Rate struct {
	Until   civil.Day `json:"until"`
	Credits int64     `json:"credits"`
}

// Rates are a campaign's earlier base credits, the oldest first.
type Rates []Rate

// Ended returns the rates after base credits were replaced on a day, which itself pays the new ones.
func (all Rates) Ended(credits int64, on civil.Day) Rates {
	if len(all) > 0 && all[len(all)-1].Until >= on-1 {
		return all
	}
	return append(slices.Clip(all), Rate{Until: on - 1, Credits: credits})
}

// CreditsOn returns the base credits that a day paid.
func (c *Campaign) CreditsOn(day civil.Day) int64 {
	for _, rate := range c.EarlierCredits {
		if day <= rate.Until {
			return rate.Credits
		}
	}
	return c.BaseCredits
}
