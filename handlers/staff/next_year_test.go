package staff_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"daka/handlers/webtest"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

func TestTheCopysPreviewTakesGradesAndKeepsATopGrade(t *testing.T) {
	t.Parallel()
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	first := site.Campaign(nil)
	students := site.Enrol(first, "一小,五年级1班,1,林小满\n一小,毕业班,2,唐一诺\n九校,601,3,白露\n二中,101,4,韩子墨\n二中,初三1班,5,周宁\n")
	nineYears, junior := students[2], students[3]
	classes, err := site.DB.Classes(site.Ctx, junior.SchoolID)
	site.Must(err)
	classes = slices.DeleteFunc(classes, model.Class.StatesGrade)
	preview := site.Administrator().Get("/admin/campaigns/read/copy").Submit("main form", "next_year", "on").
		Shows(`#leavers [data-grade="5"]`, "一小").Shows(`#leavers [data-grade="6"]`, "九校").Shows("#grades", "101", "601", "毕业班")
	preview.Submit("main form", "grade_hundreds_6", "13").Is(http.StatusBadRequest).Says(".alert", "error.copy_grade_range")
	preview = preview.Submit("main form", "grade_label_毕业班", "6").Is(http.StatusOK).Says("#updated", "next_year.updated").
		Shows(`#leavers [data-grade="6"]`, "一小", "九校").
		Submit("main form", "step", "update", "grade_school", fmt.Sprint(junior.SchoolID),
			fmt.Sprint("keep_school_", nineYears.SchoolID), "on").
		Says("#notes", "next_year.kept").
		Submit("main form", "step", "update", fmt.Sprint("grade_of_", classes[0].ID), "7")
	if len(site.Catalog.All()) != 1 {
		t.Fatal("a preview made the copy")
	}
	preview.Submit("main form").IsAt("/admin/campaigns/read-2")
	next, err := site.Catalog.BySlug(site.Ctx, "read-2")
	site.Must(err)
	var got string
	for _, student := range site.Roster(next) {
		got += fmt.Sprintf("%s %s %d;", student.Name, student.Class, student.Grade)
	}
	if got != "林小满 六年级1班 6;白露 701 7;韩子墨 201 8;" {
		t.Errorf("the copy has %s", got)
	}
}
