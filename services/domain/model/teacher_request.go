package model

// TeacherRequest is someone's request to teach some classes, made through a school's link for teachers. It is kept for RequestLifetime.
type TeacherRequest struct {
	ID, SchoolID int64
	StaffID      int64  // 0 unless the asker was signed in
	Login        string // the name of the account, which nobody has verified unless StaffID is set
	Name         string
	// Credential is the hash of the password that the asker chose or, with StaffID, a fingerprint of the account's password.
	// It is erased when the request is answered.
	Credential string
	Classes    []string // the labels when it was asked: see Classes.Follow
	Digits     string   // which the asker sends to the coordinator
	AskedAt    int64
	State      RequestState
}
