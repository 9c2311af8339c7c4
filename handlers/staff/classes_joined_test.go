package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/school/schools"
	"daka/services/testkit/apptest"
	"daka/views"
)

func TestATeacherCannotRemoveAJoinedStudentWhoIsDisqualifiedFrozenOrFinal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		arrange         func(classroom, model.Student)
		status          int
		says            string
		byAdministrator int
	}{
		"disqualified": {
			arrange: func(room classroom, student model.Student) {
				room.Administrator().Post(webtest.AdminPath+"/students/"+views.ID(student.ID)+"/disqualify", "reason", "代打卡").Is(http.StatusOK)
			},
			status: http.StatusForbidden, says: "error.record_disqualified", byAdministrator: http.StatusOK,
		},
		"frozen": {
			arrange: func(room classroom, _ model.Student) {
				room.Change(room.campaign, campaigns.Form{"publishing": "frozen"})
			},
			status: http.StatusConflict, says: "error.record_frozen", byAdministrator: http.StatusOK,
		},
		"final": {
			arrange: func(room classroom, _ model.Student) {
				room.Clock.Set("2027-06-01T12:00:00+08:00")
				room.Finalise(room.campaign)
			},
			status: http.StatusConflict, says: "error.results_final", byAdministrator: http.StatusConflict,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			room := openClassroom(t, apptest.Open(t, apptest.Stores{}))
			room.Change(room.campaign, campaigns.Form{"joining": string(model.ByLink)})
			school, err := room.DB.School(room.Ctx, room.chen.SchoolID)
			room.Must(err)
			join := func() (model.Student, error) {
				link := students.JoinLink{SchoolID: school.ID, Token: schools.JoinToken(room.Keys, school)}
				return room.Students.Join(room.Ctx, room.Latest(room.campaign), link, "何田田", "3A", "")
			}
			student, err := join()
			room.Must(err)
			c.arrange(room, student)

			removal := webtest.AdminPath + "/joined/" + views.ID(student.ID) + "/remove"
			room.teacher.Get(removal).Is(c.status).Says("main", c.says)
			room.teacher.Post(removal).Is(c.status).Says("main", c.says)
			room.teacher.Post(room.about(student)+"/delete").Is(c.status).Says("main", c.says)
			if _, err := join(); err == nil {
				t.Error("the student joined again")
			}
			room.Administrator().Post(removal).Is(c.byAdministrator)
		})
	}
}

func TestStudentsWhoJoinedAreOfferedOnlyIfThereCanBeAny(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "roster"})
	admin, list := f.Administrator(), webtest.AdminPath+"/classes?school="+views.ID(f.Zhang.SchoolID)
	pages := []string{webtest.AdminPath + "/classes", list, admin.Get(list).Link("tbody a")}
	for _, page := range pages {
		admin.Get(page).Is(http.StatusOK).Omits("joined.title")
	}
	offered := func() {
		t.Helper()
		for _, page := range pages {
			admin.Get(page).Says("main", "joined.title")
		}
	}
	f.Change(f.Campaign, campaigns.Form{"joining": "link"})
	offered()
	f.Visitor().Post(f.JoinPath(f.Zhang.SchoolID), "name", "赵六", "class", "向日葵班").Is(http.StatusOK)
	f.Change(f.Campaign, campaigns.Form{"joining": "roster"})
	offered()
}
