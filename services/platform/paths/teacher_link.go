package paths

// TeacherLink is a school's link with which teachers ask for their classes.
func TeacherLink(schoolID int64, token string) string {
	return Admin + "/teach" + idSegment(schoolID) + segment(token)
}

// ReplaceTeacherLink replaces that link.
func (s StaffPages) ReplaceTeacherLink(schoolID int64) string {
	return s.School(schoolID) + "/teacher-link"
}

// ApproveTeacher approves a teacher's request.
func (s StaffPages) ApproveTeacher(schoolID, requestID int64) string {
	return s.School(schoolID) + "/askers" + idSegment(requestID) + "/approve"
}

// DeclineTeacher declines a teacher's request.
func (s StaffPages) DeclineTeacher(schoolID, requestID int64) string {
	return s.School(schoolID) + "/askers" + idSegment(requestID) + "/decline"
}
