package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/school/rollover"
	"daka/views"
)

// nextYearFlags are the choices that the preview of a copy offers for the next school year.
type nextYearFlags struct {
	Grade        []string `sep:"none" placeholder:"[SCHOOL/]LABEL=N" help:"The old grade of classes whose label states none, such as 302=3; 0 leaves them as they are. Repeatable."`
	AcceptGrades bool     `help:"Confirm the likely grades of all other such classes."`
	Keep         []string `sep:"none" placeholder:"SCHOOL|GRADE" help:"Move up a school's top grade too, or that top grade in every school. Repeatable."`
}

// plan plans a copy with the flags' choices. Grades come first, because they decide which grade is a school's top one.
func (f nextYearFlags) plan(p *process, from *model.Campaign, form campaigns.Form, nextYear bool) (rollover.Plan, error) {
	plan, err := p.app.Rollover.Plan(p.ctx, access.Operator(), from, form, nextYear)
	if err != nil || len(f.Grade)+len(f.Keep) == 0 && !f.AcceptGrades {
		return plan, err
	}
	if !nextYear {
		return plan, problem.New(problem.Invalid, "copy_needs_next_year")
	}
	grades, err := plan.NamedGrades(f.Grade)
	if err != nil {
		return plan, err
	}
	maps.Copy(form, grades)
	if f.AcceptGrades {
		maps.Copy(form, plan.AcceptedGrades())
	}
	if plan, err = p.app.Rollover.Plan(p.ctx, access.Operator(), from, form, nextYear); err != nil || len(f.Keep) == 0 {
		return plan, err
	}
	keeps, err := plan.NamedKeeps(f.Keep)
	if err != nil {
		return plan, err
	}
	maps.Copy(form, keeps)
	return p.app.Rollover.Plan(p.ctx, access.Operator(), from, form, nextYear)
}

// explainCopy prints every grade that a copy guesses and every school that loses one. It refuses a plan that may miss the graduates.
func explainCopy(p *process, plan rollover.Plan) error {
	guessed := map[int][]string{}
	for _, class := range plan.Unstated {
		if !class.Chosen && class.Grade > 0 && !slices.Contains(guessed[class.Grade], class.Label) {
			guessed[class.Grade] = append(guessed[class.Grade], class.Label)
		}
	}
	for _, grade := range slices.Sorted(maps.Keys(guessed)) {
		fmt.Fprintf(p.stderr, "Taken as grade %d, unless you give --grade: %s.\n", grade, strings.Join(guessed[grade], ", "))
	}
	for _, line := range views.English.CopyNotes(plan, math.MaxInt) {
		fmt.Fprintln(p.stderr, line)
	}
	var doubtful []string
	for _, class := range plan.Doubtful() {
		doubtful = append(doubtful, class.School+"/"+class.Label)
	}
	if len(doubtful) > 0 {
		return problem.New(problem.Conflict, "copy_doubtful", "Examples", strings.Join(doubtful, ", "))
	}
	return nil
}
