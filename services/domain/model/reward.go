package model

// Reward is something that students can claim while the stock lasts.
type Reward struct {
	ID, CampaignID  int64
	Title           string
	Stock           int    // the total, including what is claimed
	Claimed         int    // claims that aren't cancelled
	PerStudent      int    // the most that one student may claim
	Cost            int64  // in credits
	MinDays, MinRun int    // the checked-in days, and the longest run of days, that a student needs; 0 for none
	OpensAt         int64  // when claiming starts; 0 for at once
	Withdrawn       bool   // whether staff have stopped offering it
	PictureTag      string // empty without a picture
}

// Left returns how many can still be claimed.
func (r Reward) Left() int { return r.Stock - r.Claimed }

// Claim is one student's claim of one reward.
type Claim struct {
	ID, RewardID, StudentID int64
	Reward                  string // the reward's title
	Seq                     int    // counts the student's claims of this reward from 0
	Code                    string // unique; the student shows it to pick the reward up
	Cost                    int64  // the reward's cost at the time of the claim
	MinDays, MinRun         int    // the reward's conditions at that time, or its present ones if those are lower
	Status                  ClaimStatus
	ClaimedAt               int64
	SettledAt               int64 // when it was handed over or cancelled
}

// ClaimStatus says what became of a claim. The values are stored and exported.
type ClaimStatus string

// The statuses of a claim. Only a waiting claim can change its status.
const (
	ClaimWaiting    ClaimStatus = "claimed"
	ClaimHandedOver ClaimStatus = "handed_over"
	ClaimCancelled  ClaimStatus = "cancelled"
)

// ClaimLine is a claim with its student's present details, for staff lists.
type ClaimLine struct {
	Claim
	School, Class, Number, Name string
	Disqualified                bool
	Lacking                     Shortfall
}

// Shortfall is what a student no longer has for a waiting claim, after a correction.
type Shortfall struct {
	Credits int64 // how many more they need
	Days    int   // how many more they need
	Run     int   // the whole run that they must reach
}

// Any reports whether the student lacks anything.
func (s Shortfall) Any() bool { return s != Shortfall{} }

// OnHold reports whether the claim waits, but can't be handed over.
func (l ClaimLine) OnHold() bool {
	return l.Status == ClaimWaiting && (l.Disqualified || l.Lacking.Any())
}

// ClaimTally counts one reward's claims by status. It comes from the claims themselves, and so can check Reward.Claimed.
type ClaimTally struct {
	Waiting, HandedOver int
}

// Live returns the number of claims that hold stock.
func (t ClaimTally) Live() int { return t.Waiting + t.HandedOver }

// Badge is earned by reaching Need in a measure, such as 7 days in a row. It is stored as JSON.
// Package badges has the motifs and the measures, and works out who holds a badge.
type Badge struct {
	Name    string `json:"name,omitempty"` // empty for the motif's name in the reader's language
	Motif   string `json:"motif"`          // names its icon
	Measure string `json:"measure"`
	Need    int    `json:"need"`
}
