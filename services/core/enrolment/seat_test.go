package enrolment_test

import (
	"testing"

	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestSeatRefusesAStudentWhoCannotBeToldFromAClassmate(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	enrolled := app.Enrol(app.Campaign(nil), "东湖小学,1,001,张三\n")[0]
	for name, c := range map[string]struct {
		student model.Student
		refusal string
	}{
		"the same number":               {student: model.Student{Class: enrolled.Class, Number: "001", Name: "李四"}, refusal: "number_taken"},
		"the same name and no number":   {student: model.Student{Class: enrolled.Class, Name: "张三"}, refusal: "name_taken"},
		"the same name, another number": {student: model.Student{Class: enrolled.Class, Number: "002", Name: "张三"}},
		"another class":                 {student: model.Student{Class: "2", Number: "001", Name: "张三"}},
		"the student themself":          {student: enrolled},
	} {
		t.Run(name, func(t *testing.T) {
			c.student.CampaignID, c.student.SchoolID = enrolled.CampaignID, enrolled.SchoolID
			err := app.DB.Write(app.Ctx, func(tx *store.Tx) error { return enrolment.Seat(app.Ctx, tx, &c.student) })
			if c.refusal != "" {
				apptest.Refused(t, err, c.refusal)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}
