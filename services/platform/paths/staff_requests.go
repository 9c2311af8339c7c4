package paths

// Requests counts families' waiting requests, by school or class.
func (s StaffPages) Requests() string { return s.at("/requests") }

// Request reviews and approves one request.
func (s StaffPages) Request(id int64) string { return s.Requests() + idSegment(id) }

// DeclineRequest declines a request.
func (s StaffPages) DeclineRequest(id int64) string { return s.Request(id) + "/decline" }

// RedirectRequest moves a request to a class.
func (s StaffPages) RedirectRequest(id int64) string { return s.Request(id) + "/class" }

// ApproveTicked approves some requests of the class in ?class together.
func (s StaffPages) ApproveTicked(schoolID int64) string {
	return s.School(schoolID) + "/class-requests"
}

// ReplaceClassLink replaces the link of the class in ?class.
func (s StaffPages) ReplaceClassLink(schoolID int64) string {
	return s.School(schoolID) + "/class-link"
}

// UndoApproval previews and undoes the approval of a phone.
func (s StaffPages) UndoApproval(studentID, admissionID int64) string {
	return s.Student(studentID) + "/approvals" + idSegment(admissionID)
}
