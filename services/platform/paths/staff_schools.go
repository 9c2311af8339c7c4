package paths

// Launch shows how far each school is.
func (s StaffPages) Launch() string { return s.at("/launch") }

// ExportLaunch is the launch page as a file.
func (s StaffPages) ExportLaunch() string { return s.at("/launch/export") }

// InviteCoordinators invites coordinators again.
func (s StaffPages) InviteCoordinators() string { return s.at("/launch/invitations") }

// ExportCoordinatorLinks is the coordinators' links as a file.
func (s StaffPages) ExportCoordinatorLinks() string { return s.at("/launch/invitations/export") }

// CoordinatorMessages shows the coordinators' links in messages that are ready to send.
func (s StaffPages) CoordinatorMessages() string { return s.at("/launch/invitations/messages") }

// ImportSchools takes and previews a file of schools and coordinators.
func (s StaffPages) ImportSchools() string { return s.at("/launch/import") }

// SchoolsTemplate is an example for ImportSchools.
func (s StaffPages) SchoolsTemplate() string { return s.at("/launch/import/template") }

// ApplySchools carries out what ImportSchools previewed.
func (s StaffPages) ApplySchools() string { return s.at("/launch/import/apply") }

// Schools lists and adds schools.
func (s StaffPages) Schools() string { return s.at("/schools") }

// CopySchools adds another campaign's schools.
func (s StaffPages) CopySchools() string { return s.at("/schools/copy") }

// RenameDistrict renames a district.
func (s StaffPages) RenameDistrict() string { return s.at("/schools/district") }

// School shows and edits a school.
func (s StaffPages) School(schoolID int64) string { return s.at("/schools" + idSegment(schoolID)) }

// MergeSchool previews and merges two schools.
func (s StaffPages) MergeSchool(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/merge")
}

// DismissWantedSchool takes a school off the list of those that families ask for.
func (s StaffPages) DismissWantedSchool() string { return s.at("/schools/dismiss-wanted") }

// ReplaceJoinLink replaces a school's join link.
func (s StaffPages) ReplaceJoinLink(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/join-link")
}

// Letter is the letter to parents.
func (s StaffPages) Letter(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/letter")
}

// InviteToSchool invites a coordinator or a teacher.
func (s StaffPages) InviteToSchool(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/staff")
}

// ResetInSchool makes a link with which a teacher sets a new password.
func (s StaffPages) ResetInSchool(schoolID, personID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/staff" + idSegment(personID) + "/reset")
}

// NameInSchool edits the name of one of a school's staff.
func (s StaffPages) NameInSchool(schoolID, personID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/staff" + idSegment(personID) + "/name")
}

// RemoveFromSchool ends a role in a school.
func (s StaffPages) RemoveFromSchool(schoolID, personID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/staff" + idSegment(personID) + "/remove")
}

// InviteTeachers invites a school's teachers again.
func (s StaffPages) InviteTeachers(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/invitations")
}

// ExportTeacherLinks is the teachers' links as a file.
func (s StaffPages) ExportTeacherLinks(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/invitations/export")
}

// TeacherMessages shows the teachers' links in messages that are ready to send.
func (s StaffPages) TeacherMessages(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/invitations/messages")
}

// ImportTeachers takes and previews a file of teachers.
func (s StaffPages) ImportTeachers(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/teachers")
}

// TeachersTemplate is an example for ImportTeachers.
func (s StaffPages) TeachersTemplate(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/teachers/template")
}

// ApplyTeachers carries out what ImportTeachers previewed.
func (s StaffPages) ApplyTeachers(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/teachers/apply")
}

// Enrolments lists and locks the schools' sizes.
func (s StaffPages) Enrolments() string { return s.at("/enrolment") }

// SetEnrolment sets a school's size.
func (s StaffPages) SetEnrolment(schoolID int64) string {
	return s.at("/enrolment" + idSegment(schoolID))
}

// Roster takes a roster.
func (s StaffPages) Roster() string { return s.at("/roster") }

// RosterTemplate is an example for Roster.
func (s StaffPages) RosterTemplate() string { return s.at("/roster/template") }

// ExportRoster is the roster as a file.
func (s StaffPages) ExportRoster() string { return s.at("/roster/export") }

// PreviewRoster previews an uploaded roster again.
func (s StaffPages) PreviewRoster() string { return s.at("/roster/preview") }

// ApplyRoster carries out a roster's preview.
func (s StaffPages) ApplyRoster() string { return s.at("/roster/apply") }

// Classes lists the classes.
func (s StaffPages) Classes() string { return s.at("/classes") }

// ClassToday shows and records the day of the class that "class" names.
func (s StaffPages) ClassToday(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/class")
}

// ClassDays is the grid of the class that "class" names.
func (s StaffPages) ClassDays(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/class-days")
}

// ExportClassDays downloads that grid.
func (s StaffPages) ExportClassDays(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/class-days/export")
}

// ClassGoal shows the goal of the class that "class" names.
func (s StaffPages) ClassGoal(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/class-goal")
}

// ClassBoard ranks a school's classes.
func (s StaffPages) ClassBoard(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/class-board")
}

// Slips prints the codes of a school, a "class" or a "student".
func (s StaffPages) Slips(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/slips")
}

// NewStudent adds one student.
func (s StaffPages) NewStudent(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/new-student")
}

// ManageClasses edits the grades of a school's classes.
func (s StaffPages) ManageClasses(schoolID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/classes")
}

// Class edits a class.
func (s StaffPages) Class(schoolID, classID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/classes" + idSegment(classID))
}

// MergeClass previews and merges two classes.
func (s StaffPages) MergeClass(schoolID, classID int64) string {
	return s.at("/schools" + idSegment(schoolID) + "/classes" + idSegment(classID) + "/merge")
}

// Joined lists the students who joined by link.
func (s StaffPages) Joined() string { return s.at("/joined") }

// RemoveJoined removes a student who joined by link.
func (s StaffPages) RemoveJoined(studentID int64) string {
	return s.at("/joined" + idSegment(studentID) + "/remove")
}

// Students finds students.
func (s StaffPages) Students() string { return s.at("/students") }

// Student shows a student's ledger.
func (s StaffPages) Student(studentID int64) string {
	return s.at("/students" + idSegment(studentID))
}

// EditStudent has the forms for a student's details.
func (s StaffPages) EditStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/edit")
}

// RenameStudent changes a student's name.
func (s StaffPages) RenameStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/name")
}

// RenumberStudent changes a student's number.
func (s StaffPages) RenumberStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/number")
}

// MoveStudent changes a student's school or class.
func (s StaffPages) MoveStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/move")
}

// ReissueCode replaces a student's code.
func (s StaffPages) ReissueCode(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/code")
}

// UntickStudent takes back a check-in that staff recorded.
func (s StaffPages) UntickStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/untick")
}

// AdjustCredits adds or takes credits.
func (s StaffPages) AdjustCredits(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/adjust")
}

// GrantCheckin adds a check-in.
func (s StaffPages) GrantCheckin(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/grant")
}

// RestoreCheckin puts a voided check-in back.
func (s StaffPages) RestoreCheckin(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/restore")
}

// VoidEntry voids an entry.
func (s StaffPages) VoidEntry(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/void")
}

// DisqualifyStudent takes a student off the boards.
func (s StaffPages) DisqualifyStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/disqualify")
}

// ReinstateStudent puts a student back on the boards.
func (s StaffPages) ReinstateStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/reinstate")
}

// MergeStudent previews and merges two records.
func (s StaffPages) MergeStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/merge")
}

// DeleteStudent deletes a record.
func (s StaffPages) DeleteStudent(studentID int64) string {
	return s.at("/students" + idSegment(studentID) + "/delete")
}
