package main

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"

	"daka/services/domain/skipped"
	"daka/services/school/rosters"
	"daka/views"
)

// printSkipped prints the sheets and rows that weren't read as students. withCounts adds each sheet's and class's number of students.
func (p *process) printSkipped(plan rosters.Plan, withCounts bool) {
	english := views.English
	out := bufio.NewWriter(p.stderr)
	defer out.Flush()
	for _, s := range plan.Sheets {
		switch {
		case s.Reason != "":
			fmt.Fprintf(out, "Passed over sheet “%s” (%s): %s\n", s.Name, english.T("roster.rows", "Count", s.Rows), reason(s.Reason))
		case withCounts && s.Name != "":
			fmt.Fprintf(out, "Sheet “%s”: %s\n", s.Name, english.T("roster.students", "Count", s.Students))
		}
	}
	for _, row := range plan.Skipped {
		fmt.Fprintln(out, "Passed over", english.InFile(row.Sheet, row.Line, "“"+row.Text+"”, "+reason(row.Reason)))
	}
	if slices.ContainsFunc(plan.Skipped, func(row skipped.Entry) bool { return row.Ref != "" && row.Reason != skipped.ReasonLeftOut }) {
		fmt.Fprintln(out, "If one of these is a student, add --take-in ROW or --take-in 'SHEET!ROW'.")
	}
	if !withCounts {
		return
	}
	for _, class := range plan.Classes {
		label := cmp.Or(class.Class, english.T("classes.unnamed"))
		fmt.Fprintf(out, "%s %s: %s\n", class.School, label, english.T("roster.students", "Count", class.Students))
	}
}

func reason(why skipped.Reason) string { return views.English.T("roster_reason." + string(why)) }

// printSideEffects prints what a roster import changes besides its own rows.
func (p *process) printSideEffects(plan rosters.Plan) {
	for _, s := range plan.Unseated {
		fmt.Fprintf(p.stderr, "%s of %s %s isn't in the file, and gives up the number %s. Their code and credits stay.\n",
			s.Name, s.School, s.Class, s.Number)
	}
	for _, row := range plan.Withheld {
		fmt.Fprintln(p.stderr, views.English.T("roster.withheld", "Name", row.Name, "Value", row.Number, "Other", row.Was.Name))
	}
	for _, class := range plan.Handovers() {
		fmt.Fprintln(p.stderr, views.English.T("roster.handover", "School", class.School, "Class", class.From.Label, "Into", class.To))
	}
	for _, district := range plan.Districts {
		if district.Was != "" {
			fmt.Fprintf(p.stderr, "The district of %s changes from %s to %s.\n", district.School, district.Was, district.Now)
		}
	}
}
