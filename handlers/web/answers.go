package web

import (
	"cmp"
	"math"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/activity/tasks"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/views"
	"daka/views/site"
)

// Answers reads a task's answers from a form. The boxes ticked for one question are joined into one value.
func Answers(fields url.Values) tasks.Answers {
	answers := tasks.Answers{}
	for name, values := range fields {
		answers[name] = values[0]
		if strings.HasPrefix(name, "answer_") {
			answers[name] = strings.Join(values, "")
		}
	}
	delete(answers, views.TokenField)
	return answers
}

// Practice picks the mistake that ?at names, with the answer that the query carries.
func Practice(c echo.Context, student model.Student, mistakes []tasks.Given) (site.Practice, error) {
	var check input.Checker
	at := check.Number("at", cmp.Or(c.QueryParam("at"), "0"), 0, math.MaxInt32)
	practice := site.Practice{Student: student, Mistakes: mistakes}
	if err := check.Problems.Err(); err != nil {
		return practice, err
	}
	if at < len(mistakes) { // or else a correction has shortened the list
		practice.At, practice.Chosen = at, Answers(c.QueryParams())[tasks.AnswerField(0)]
	}
	switch version := c.QueryParam("version"); {
	case version == "" || len(mistakes) == 0:
	case version != mistakes[practice.At].Version():
		practice.Chosen = ""
		practice.Form.Problems.Add(problem.New(problem.Conflict, "practice_changed"))
	case practice.Chosen == "":
		practice.Form.Problems.Add(problem.InField(tasks.AnswerField(0), "task_unanswered"))
	}
	return practice, nil
}
