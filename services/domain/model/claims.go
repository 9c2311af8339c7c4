package model

// ClaimStatus says what became of a claim. The values are stored and exported.
type ClaimStatus string

// The statuses of a claim. Only the first can change.
const (
	ClaimWaiting    ClaimStatus = "claimed"
	ClaimHandedOver ClaimStatus = "handed_over"
	ClaimCancelled  ClaimStatus = "cancelled"
)

// Claim is one student's claim of one reward.
type Claim struct {
	ID, RewardID, StudentID int64
	Reward                  string // its title
	Seq                     int    // counts the student's claims of this reward from 0
	Code                    string
	Cost                    int64 // at the time of the claim
	Status                  ClaimStatus
	ClaimedAt, SettledAt    int64
}

// ClaimLine is a claim with its student, as they now are.
type ClaimLine struct {
	Claim
	School, Class, Number, Name string
	Disqualified                bool
}
