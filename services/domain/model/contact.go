package model

// Contact holds the telephone numbers that a file gave for somebody in a school, other than the number that names their account.
type Contact struct {
	SchoolID int64
	StaffID  int64  // 0 for somebody who has no role in the school
	Name     string // empty unless StaffID is 0
	Numbers  []string
}

// MaskedLogin hides the middle of a mobile number, for readers who need only tell colleagues apart. An email address stays whole.
func MaskedLogin(login string) string {
	const head, tail = 3, 4
	if !IsMobile(login) || len(login) <= head+tail || login[head] < '0' || login[head] > '9' {
		return login
	}
	return login[:head] + "****" + login[len(login)-tail:]
}
