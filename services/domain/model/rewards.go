package model

// Reward is something that students can claim while the stock lasts.
type Reward struct {
	ID, CampaignID  int64
	Title           string
	Stock           int // in all, the claimed included
	Claimed         int
	PerStudent      int
	Cost            int64
	MinDays, MinRun int
	OpensAt         int64 // 0 for at once
	Withdrawn       bool
	PictureTag      string // empty without a picture
}

// Left returns how many can still be claimed.
func (r Reward) Left() int { return r.Stock - r.Claimed }

// ClaimTally counts one reward's claims from their rows.
type ClaimTally struct {
	Waiting, HandedOver int
}

// Live returns the number of claims that hold stock.
func (t ClaimTally) Live() int { return t.Waiting + t.HandedOver }
