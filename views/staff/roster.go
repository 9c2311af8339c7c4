package staff

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/school/rosters"
	"daka/views"
)

const (
	rosterPageRows = 100
	// mostProposals keeps the ticked boxes within the size of a form.
	mostProposals = 1000
)

// RosterPreview is one page of a roster import's plan.
type RosterPreview struct {
	Plan    rosters.Plan
	Reach   rosters.Reach
	Now     time.Time
	Page    int
	Ticked  []string // the ids of the students whose moves are confirmed
	Options rosters.ReadOptions
	Unread  bool // the user's options were refused, so the plan isn't the one they asked for
}

// RosterRun is a roster import that runs while its progress page is streamed.
type RosterRun struct {
	New, Changed, Moved int
	Percents            iter.Seq[int]
	Failure             *problem.Problem // Failure and Unnamed are set once Percents has ended
	Unnamed             rosters.Unnamed
}

// DoubtField names the form field that answers whether a row is an existing student.
func DoubtField(doubt rosters.Match) string { return "doubt_" + views.ID(doubt.Was.ID) }

// TickLikely ticks the proposed moves that are likely, as a first preview does.
func (v *RosterPreview) TickLikely() {
	for _, match := range v.shownProposals() {
		if match.Likely {
			v.Ticked = append(v.Ticked, views.ID(match.Was.ID))
		}
	}
}

func (v RosterPreview) shownProposals() []rosters.Match {
	return v.Plan.Proposed[:min(len(v.Plan.Proposed), mostProposals)]
}

// Decided applies a form's ticks and answers to the plan. Both the preview's totals and the import use its result.
func (v RosterPreview) Decided(answers map[string]string, allMoves bool) rosters.Plan {
	plan := v.Plan
	plan.New, plan.Changed, plan.Moved = slices.Clip(plan.New), slices.Clip(plan.Changed), slices.Clip(plan.Moved)
	plan.Unchanged, plan.Unseated = slices.Clip(plan.Unchanged), slices.Clip(plan.Unseated)
	plan.Withheld = slices.Clip(plan.Withheld)
	ticked := map[string]bool{}
	for _, id := range v.Ticked {
		ticked[id] = true
	}
	for _, unlisted := range plan.Proposed[len(v.shownProposals()):] {
		if unlisted.Likely {
			ticked[views.ID(unlisted.Was.ID)] = true
		}
	}
	plan.Decide(func(match rosters.Match) bool { return allMoves || ticked[views.ID(match.Was.ID)] })
	plan.Resolve(func(doubt rosters.Match) rosters.Answer {
		answer := rosters.Answer(answers[DoubtField(doubt)])
		if answer == "" && !doubt.Renames() && answers["doubt_names"] != "" {
			return rosters.SameChild
		}
		if answer == "" && answers["doubt_all"] != "" {
			return rosters.OtherChild
		}
		return answer
	})
	return plan
}

// namesakeDoubts counts the doubtful rows whose name equals the stored student's.
func (v RosterPreview) namesakeDoubts() (count int) {
	for _, doubt := range v.Plan.Doubts {
		if !doubt.Renames() {
			count++
		}
	}
	return count
}

// answerKey returns the message that says what an answer does.
func answerKey(doubt rosters.Match, answer string) string {
	switch {
	case !doubt.Renames():
		return "roster.answer_" + answer + "_namesake"
	case doubt.HolderStays && answer == string(rosters.OtherChild):
		return "roster.answer_other_unnumbered"
	default:
		return "roster.answer_" + answer
	}
}

func (v RosterPreview) chosen(ref string) bool {
	return slices.Contains(v.Options.LeaveOut, ref) || slices.Contains(v.Options.TakeIn, ref)
}

// subjectOf says in words what a reference to a sheet or a row stands for.
func (v RosterPreview) subjectOf(p Page, ref string) string {
	switch subject := v.Plan.Subjects[ref]; {
	case subject == nil || subject.Text == "":
		return ref
	case subject.Block:
		return p.T("roster.chosen_block", "Value", input.Excerpt(subject.Text), "Ref", ref)
	default:
		return p.T("roster.chosen_row", "Name", input.Excerpt(subject.Text), "Ref", ref)
	}
}

func (v RosterPreview) more() bool {
	plan := v.Plan
	return v.Page*rosterPageRows < max(len(plan.Problems), len(plan.New), len(plan.Changed), len(plan.Moved), len(plan.Unchanged),
		len(plan.Skipped), len(plan.Classes), len(plan.Sheets), len(plan.Unseated), len(plan.Districts))
}

// isOfOneRow reports whether leaving one row out would resolve a problem.
func isOfOneRow(fault *problem.Problem) bool {
	return fault.Row > 0 && !strings.Contains(fault.Key, "column_") && fault.Key != "roster_class_twice"
}

func rosterPage[T any](items []T, page int) []T {
	return items[min(len(items), (page-1)*rosterPageRows):min(len(items), page*rosterPageRows)]
}

func rosterOptionFields() []string {
	fields := []string{"ticket", "encoding", "school", "class", "mapped", "header_row"}
	for _, column := range rosters.Columns() {
		fields = append(fields, rosters.ColumnField(column.Key))
	}
	return fields
}

// rosterMappingForm fills the column mapping form with the columns that were recognised.
func rosterMappingForm(form views.Form, sample rosters.Sample) views.Form {
	if form.Values["mapped"] != "" {
		return form
	}
	form.Values = maps.Clone(form.Values)
	form.Values["header_row"] = strconv.Itoa(sample.Header.Row)
	for key, index := range sample.Header.Columns {
		form.Values[rosters.ColumnField(key)] = strconv.Itoa(index)
	}
	return form
}

// rosterColumns puts the name first, and the district last.
func rosterColumns() []sheet.Column {
	columns := rosters.Columns()
	slices.Reverse(columns[:len(columns)-1])
	return columns
}

func rosterColumnLetter(index int) string {
	letter, _ := excelize.ColumnNumberToName(index + 1) // a sheet has no column out of range
	return letter
}

func rosterColumnChoices(p Page, sample rosters.Sample) []views.Choice {
	choices := []views.Choice{{Label: p.T("roster.no_column")}}
	for index := range sample.Width() {
		var cells []string
		for _, row := range sample.Rows {
			if index < len(row.Cells) && row.Cells[index] != "" && len(cells) < 2 {
				cells = append(cells, input.Excerpt(row.Cells[index]))
			}
		}
		choices = append(choices, views.Choice{Value: strconv.Itoa(index), Label: rosterColumnLetter(index) + ": " + strings.Join(cells, ", ")})
	}
	return choices
}

func rosterSeat(p Page, person rosters.Person) string {
	seat := strings.TrimSpace(person.School + " " + person.Class)
	if person.Number == "" {
		return seat
	}
	return p.T("roster.seat", "Place", seat, "Value", person.Number)
}

// refusalOfChoices returns why the moves that staff have ticked can't be applied just now, such as a freeze.
func (v RosterPreview) refusalOfChoices(campaign *model.Campaign, decided rosters.Plan) problem.List {
	if len(v.Plan.Problems) > 0 { // which are listed already
		return nil
	}
	return problem.All(decided.Refusal(campaign, v.Now))
}
