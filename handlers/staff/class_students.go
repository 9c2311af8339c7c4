package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/school/classes"
	"daka/views"
	pages "daka/views/staff"
)

// NewStudentForm shows the form that adds one student.
func (h Handlers) NewStudentForm(r Request) error {
	school, names, err := h.classChoices(r)
	if err != nil {
		return err
	}
	return web.Render(r, pages.NewStudent(r.page(), school, names, filled(map[string]string{"class": r.QueryParam("class")})))
}

func (h Handlers) classChoices(r Request) (model.School, []string, error) {
	schoolID, err := web.ID(r, "school")
	if err != nil {
		return model.School{}, nil, err
	}
	return h.Classes.AddableClasses(r.ctx, r.actor, r.campaign.ID, schoolID)
}

type newStudentForm struct {
	Class    string       `form:"class"`
	Number   string       `form:"student_no"`
	Name     string       `form:"name"`
	Namesake web.Checkbox `form:"namesake"`
}

// AddStudent adds one student, and redirects to their slip.
func (h Handlers) AddStudent(r Request) error {
	school, names, err := h.classChoices(r)
	if err != nil {
		return err
	}
	posted, err := web.BindForm[newStudentForm](r)
	if err != nil {
		return err
	}
	typed := classes.Newcomer{Class: posted.Class, Number: posted.Number, Name: posted.Name}
	typed.Namesakes = classes.AskOfNamesakes
	if posted.Namesake {
		typed.Namesakes = classes.AddNamesakes
	}
	student, err := h.Classes.Add(r.ctx, r.actor, r.campaign.ID, school.ID, typed)
	if err != nil {
		return web.RenderFormError(r, err, func(form views.Form) templ.Component { return pages.NewStudent(r.page(), school, names, form) })
	}
	return r.done(r.page().SlipAddress(student), "class_student_added")
}

func (h Handlers) studentOfClass(r Request) (model.Student, error) {
	id, err := web.ID(r, "student")
	if err != nil {
		return model.Student{}, err
	}
	return h.Classes.Student(r.ctx, r.actor, r.campaign.ID, id)
}

// EditStudentForm offers to fix a record, and to reprint or reissue a code.
func (h Handlers) EditStudentForm(r Request) error {
	student, err := h.studentOfClass(r)
	if err != nil {
		return err
	}
	return web.Render(r, pages.EditStudent(r.page(), student, views.Form{}))
}

type nameForm struct {
	Name string `form:"name"`
}

// RenameStudent corrects a student's name.
func (h Handlers) RenameStudent(r Request) error {
	posted, err := web.BindForm[nameForm](r)
	if err != nil {
		return err
	}
	return h.editStudent(r, func(id int64) error {
		return h.Classes.Rename(r.ctx, r.actor, r.campaign.ID, id, posted.Name)
	})
}

type numberForm struct {
	Number string       `form:"student_no"`
	Swap   web.Checkbox `form:"swap"`
}

// RenumberStudent corrects a student's number, or swaps it with a classmate's.
func (h Handlers) RenumberStudent(r Request) error {
	posted, err := web.BindForm[numberForm](r)
	if err != nil {
		return err
	}
	return h.editStudent(r, func(id int64) error {
		return h.Classes.Renumber(r.ctx, r.actor, r.campaign.ID, id, posted.Number, bool(posted.Swap))
	})
}

func (h Handlers) editStudent(r Request, edit func(id int64) error) error {
	student, err := h.studentOfClass(r)
	if err != nil {
		return err
	}
	address := r.admin().EditStudent(student.ID)
	if err := edit(student.ID); err != nil {
		return web.RenderFormError(r, err, func(form views.Form) templ.Component { return pages.EditStudent(r.pageAt(address), student, form) })
	}
	return r.done(address, "saved")
}

type untickForm struct {
	Day string `form:"day"`
}

// UntickStudent undoes a check-in that was recorded by mistake today.
func (h Handlers) UntickStudent(r Request) error {
	student, err := h.studentOfClass(r)
	if err != nil {
		return err
	}
	posted, err := web.BindForm[untickForm](r)
	if err != nil {
		return err
	}
	if err := h.Classes.UndoCheckin(r.ctx, r.actor, r.campaign, student.ID, posted.Day); err != nil {
		return err
	}
	return h.doneForStudent(r, student.ID, r.page().ClassAddress(student.SchoolID, student.Class), "class_unticked")
}

// ReissueCode replaces a student's sign-in code, and redirects to the new slip.
func (h Handlers) ReissueCode(r Request) error {
	student, err := h.studentOfClass(r)
	if err != nil {
		return err
	}
	if err := h.Classes.ReissueCode(r.ctx, r.actor, r.campaign.ID, student.ID); err != nil {
		return err
	}
	return r.done(r.page().SlipAddress(student), "class_code_reissued")
}

// JoinedList lists the students who joined by link.
func (h Handlers) JoinedList(r Request) error {
	schoolID, err := r.optionalQueryID("school")
	if err != nil {
		return err
	}
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	students, err := h.Classes.Joined(r.ctx, r.actor, r.campaign.ID, schoolID, number)
	if err != nil {
		return err
	}
	return web.Render(r, pages.JoinedList(r.page(), students))
}

func (h Handlers) removableStudent(r Request) (model.Student, error) {
	id, err := web.ID(r, "student")
	if err != nil {
		return model.Student{}, err
	}
	return h.Records.RemovableJoined(r.ctx, r.actor, r.campaign, id)
}

// RemoveJoinedForm asks before removing a student who joined by link.
func (h Handlers) RemoveJoinedForm(r Request) error {
	student, err := h.removableStudent(r)
	if err != nil {
		return err
	}
	page := r.page()
	if page.Warning, err = h.WaitingRewards(r, student); err != nil {
		return err
	}
	return web.Render(r, pages.RemoveJoined(page, student))
}

// RemoveJoined removes a student who joined by link.
func (h Handlers) RemoveJoined(r Request) error {
	student, err := h.removableStudent(r)
	if err != nil {
		return err
	}
	if err := h.Records.RemoveJoined(r.ctx, r.actor, r.campaign.ID, student.ID); err != nil {
		return err
	}
	return r.done(paths.WithQuery(r.admin().Joined(), "school", views.ID(student.SchoolID)), "joined_removed")
}
