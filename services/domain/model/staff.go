package model

// Staff is one staff account. A removed account keeps its row, without a password or a role,
// so that the ledger can still say who made an entry.
type Staff struct {
	ID             int64
	Email          string
	PasswordHash   string // empty until an invitation is accepted
	Administrator  bool
	SessionVersion int64
	Name           string // as a file gave it
	SecondFactor   bool
	// LinkMaker is the Link.MadeBy of the link that set the password, or UnknownMaker. They could have chosen it themselves.
	LinkMaker int64
}

// UnknownMaker is the LinkMaker of a password that any member of staff may have chosen.
const UnknownMaker = -1
