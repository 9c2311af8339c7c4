package rollover

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daka/services/core/campaigns"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// NamedGrades turns a command's LABEL=GRADE and SCHOOL/LABEL=GRADE into the fields of a form. The later of two for a class wins.
func (p Plan) NamedGrades(given []string) (campaigns.Form, error) {
	form := campaigns.Form{}
	for _, pair := range given {
		name, value, _ := strings.Cut(pair, "=")
		grade, err := strconv.Atoi(input.Tidy(value))
		if err != nil || grade < 0 || grade > normalize.LastGrade {
			return nil, problem.New(problem.Invalid, "copy_bad_grade", "Value", pair)
		}
		found := false
		for _, class := range p.Unstated {
			if normalize.Same(name, class.Label) || normalize.Same(name, class.School+"/"+class.Label) {
				form[class.Field()], found = strconv.Itoa(grade), true
			}
		}
		if !found {
			return nil, problem.New(problem.NotFound, "copy_no_class", "Value", name)
		}
	}
	return form, nil
}

// AcceptedGrades returns the fields of a form that confirms every group's grade as it stands.
func (p Plan) AcceptedGrades() campaigns.Form {
	form := campaigns.Form{}
	for _, group := range p.Groups {
		form[group.Field] = strconv.Itoa(group.Grade)
	}
	return form
}

// NamedKeeps turns a command's schools and grades into the fields of a form that keeps those top grades.
func (p Plan) NamedKeeps(names []string) (campaigns.Form, error) {
	fields := map[string]string{}
	for _, top := range slices.DeleteFunc(slices.Clone(p.Tops), func(top TopGrade) bool { return !top.CanStay() }) {
		fields[fmt.Sprint(top.Grade)] = top.Field()
		for _, school := range top.Schools {
			fields[input.Narrow(school.School)] = school.Field()
		}
	}
	form := campaigns.Form{}
	for _, name := range names {
		field, found := fields[input.Narrow(input.Tidy(name))]
		if !found {
			return nil, problem.New(problem.NotFound, "copy_nothing_to_keep", "Value", name)
		}
		form[field] = "on"
	}
	return form, nil
}
