package report

import "daka/services/domain/privacy"

// coverGranted fills in the granted days. It needs the unit's days and grades.
func (u *unit) coverGranted(s school) {
	for index, students := range s.Granted {
		u.granted = u.granted.Plus(grantedBeside(students, s.Checkins[index], u.days[index]))
	}
	all := s.total()
	u.onlyGranted = grantedBeside(all.OnlyGranted, all.TookPart, u.tookPart)
}

// grantedBeside returns the range of the students who were granted what others attended, whose number appears as shown. A grant reaches
// all who didn't attend, so its exact size would give a hidden attendance away.
func grantedBeside(granted, attended int64, shown privacy.Range) privacy.Range {
	switch both := granted + attended; {
	case granted == 0 || shown.Exact():
		return privacy.Headcount(granted)
	case both > shown.High:
		return privacy.Exactly(both).Minus(shown)
	default:
		return privacy.Between(0, granted, shown.High-shown.Low)
	}
}

// granted states what the boards and the results count beyond the report's check-ins. It pools no hidden numbers, since their sum would
// narrow the schools' hidden check-ins.
func (a area) granted() Table {
	var days, students privacy.Range
	for _, u := range a.units {
		days, students = days.Plus(u.granted), students.Plus(u.onlyGranted)
	}
	if days.High == 0 {
		return Table{}
	}
	return Table{Name: "granted", Columns: []string{"value"}, Rows: []Row{
		figure("granted", headcount(days)), figure("only_granted", headcount(students)),
	}}
}
