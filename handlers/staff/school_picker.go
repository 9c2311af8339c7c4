package staff

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"daka/handlers/web"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/staff"
)

// PickingSchool wraps a handler whose form has a school picker, so that the handler gets an ID in "school" whatever was typed.
func (h Handlers) PickingSchool(next func(Request) error) func(Request) error {
	return picking("school", h.schoolChoices, next)
}

// PickingCountedSchool is PickingSchool for the statistics, which keep small schools from an observer.
func (h Handlers) PickingCountedSchool(next func(Request) error) func(Request) error {
	return picking("school", func(r Request) ([]model.School, error) { return h.Statistics.Schools(r.ctx, r.actor, r.campaign) }, next)
}

// PickingOtherSchool is PickingSchool for "into", which can't be the route's own school.
func (h Handlers) PickingOtherSchool(next func(Request) error) func(Request) error {
	return picking("into", func(r Request) ([]model.School, error) {
		schools, err := h.schoolChoices(r)
		return slices.DeleteFunc(schools, func(school model.School) bool { return views.ID(school.ID) == r.Param("school") }), err
	}, next)
}

func (h Handlers) schoolChoices(r Request) ([]model.School, error) {
	return h.Schools.Choices(r.ctx, r.actor, r.campaign.ID)
}

// picking puts the ID of the typed school in field, or asks which school was meant. A GET is redirected to its address with the ID.
func picking(field string, among func(Request) ([]model.School, error), next func(Request) error) func(Request) error {
	return func(r Request) error {
		posting, fields := r.Request().Method == http.MethodPost, r.QueryParams()
		if posting {
			fields = r.Request().PostForm
		}
		if !fields.Has(pages.TypedSchoolField) {
			return next(r)
		}
		schools, err := among(r)
		if err != nil {
			return err
		}
		question := schoolQuestion(r, r.Request().URL.Path, field, fields)
		matches := enrolment.SchoolsMatching(schools, question.Typed)
		switch {
		case question.Typed == "":
			fields.Del(field)
		// A POST changes something, so it goes ahead only on a school's whole name.
		case isNamed(matches, question.Typed), len(matches) == 1 && !posting:
			fields.Set(field, strconv.FormatInt(matches[0].ID, 10))
		default:
			return askWhichSchool(r, question, matches, func(school model.School) string { return views.ID(school.ID) })
		}
		fields.Del(pages.TypedSchoolField)
		if posting {
			r.ctx = editconflict.WithForm(r.ctx, web.Posted(r))
			return next(r)
		}
		return web.Redirect(r, paths.WithValues(question.Action, fields))
	}
}

// pickingRosterSchool is picking for a roster, whose "school" is a name and may be that of a new school.
func (h Handlers) pickingRosterSchool(r Request, next func(Request) error) error {
	fields := r.Request().PostForm
	question := schoolQuestion(r, r.admin().PreviewRoster(), "school", fields)
	fields.Del(pages.TypedSchoolField)
	if question.Typed == "" || fields.Get("school") != "" {
		return next(r)
	}
	schools, err := h.schoolChoices(r)
	if err != nil {
		return err
	}
	matches := enrolment.SchoolsMatching(schools, question.Typed)
	if len(matches) == 0 || isNamed(matches, question.Typed) {
		fields.Set("school", question.Typed)
		return next(r)
	}
	question.MayBeNew = r.actor.Administrator
	question.Fields.Del("pasted") // the ticket stands for it
	return askWhichSchool(r, question, matches, func(school model.School) string { return school.Name })
}

// isNamed reports whether the best match has exactly the typed name.
func isNamed(matches []model.School, typed string) bool {
	return len(matches) > 0 && normalize.Same(matches[0].Name, typed)
}

func schoolQuestion(r Request, action, field string, fields url.Values) pages.SchoolQuestion {
	question := pages.SchoolQuestion{
		Method: "get", Action: action, Fields: maps.Clone(fields), Field: field, Typed: input.Tidy(fields.Get(pages.TypedSchoolField)),
	}
	if r.Request().Method == http.MethodPost {
		question.Method = "post"
	}
	for _, name := range []string{field, pages.TypedSchoolField, views.TokenField} {
		question.Fields.Del(name)
	}
	return question
}

func askWhichSchool(r Request, question pages.SchoolQuestion, matches []model.School, value func(model.School) string) error {
	for _, school := range matches {
		question.Matches = append(question.Matches, views.Choice{Value: value(school), Label: school.Name, Detail: school.District})
	}
	status := http.StatusOK
	if len(matches) == 0 {
		status = http.StatusBadRequest
	}
	return web.RenderStatus(r, status, pages.WhichSchool(r.page(), question))
}
