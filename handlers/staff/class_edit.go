package staff

import (
	"slices"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/school/classes"
	"daka/views"
	pages "daka/views/staff"
)

func (h Handlers) classesOfSchool(r Request) (classes.SchoolClasses, error) {
	schoolID, err := web.ID(r, "school")
	if err != nil {
		return classes.SchoolClasses{}, err
	}
	return h.Classes.List(r.ctx, r.actor, r.campaign.ID, schoolID)
}

func (h Handlers) classOfSchool(r Request) (all classes.SchoolClasses, class model.Class, err error) {
	if all, err = h.classesOfSchool(r); err != nil {
		return all, class, err
	}
	id, err := web.ID(r, "class")
	if err != nil {
		return all, class, err
	}
	class, err = all.Class(id)
	return all, class, err
}

func (h Handlers) loadClasses(r Request, page pages.Page) (formPage, error) {
	all, err := h.classesOfSchool(r)
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.ManageClasses(page, all, h.Now(), form) }, nil
}

// ManageClasses lists a school's classes, and points out those that lack a grade or look like duplicates.
func (h Handlers) ManageClasses(r Request) error { return r.showBlank(h.loadClasses) }

// ConfirmGrades sets the grades of classes whose labels don't state one.
func (h Handlers) ConfirmGrades(r Request) error {
	schoolID, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	if err := h.Classes.ConfirmGrades(r.ctx, r.actor, r.campaign.ID, schoolID, web.Posted(r)); err != nil {
		return r.renderFormError(err, h.loadClasses, r.admin().ManageClasses(schoolID))
	}
	return r.done(r.admin().ManageClasses(schoolID), "saved")
}

func (h Handlers) loadClass(r Request, page pages.Page) (formPage, error) {
	all, class, err := h.classOfSchool(r)
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.EditClass(page, all, class, form) }, nil
}

// ClassForm offers to rename a class, or to merge it.
func (h Handlers) ClassForm(r Request) error { return r.showBlank(h.loadClass) }

// UpdateClass renames a class, or corrects its grade.
func (h Handlers) UpdateClass(r Request) error {
	_, class, err := h.classOfSchool(r)
	if err != nil {
		return err
	}
	if err := h.Classes.UpdateClass(r.ctx, r.actor, r.campaign.ID, class.SchoolID, class.ID, web.Posted(r)); err != nil {
		return r.renderFormError(err, h.loadClass, r.admin().Class(class.SchoolID, class.ID))
	}
	return r.done(r.admin().ManageClasses(class.SchoolID), "saved")
}

// PreviewClassMerge shows what merging two classes would do.
func (h Handlers) PreviewClassMerge(r Request) error {
	_, class, err := h.classOfSchool(r)
	if err != nil {
		return err
	}
	return h.previewClassMerge(r, class, classMergeForm{}, nil)
}

func (h Handlers) previewClassMerge(r Request, class model.Class, posted classMergeForm, refusal error) error {
	merger, err := h.Classes.PreviewMerge(r.ctx, r.actor, r.campaign.ID, class.SchoolID, class.ID, r.mergeTarget())
	if err != nil {
		return r.renderFormError(err, h.loadClass, r.admin().Class(class.SchoolID, class.ID))
	}
	page := r.pageAt(paths.WithQuery(r.admin().MergeClass(class.SchoolID, class.ID), "into", views.ID(r.mergeTarget())))
	ticked := classes.Pair.Likely
	if refusal != nil { // a box that staff unticked must not come back ticked, since a merge can't be undone
		ticked = func(pair classes.Pair) bool { return slices.Contains(posted.SameChild, pair.From.ID) }
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.ConfirmClassMerge(page, merger, ticked, form)
	})
}

// classMergeForm lists the students who are the same child as one in the other class.
type classMergeForm struct {
	SameChild []int64 `form:"same"`
}

// MergeClass merges a class into another.
func (h Handlers) MergeClass(r Request) error {
	_, class, err := h.classOfSchool(r)
	if err != nil {
		return err
	}
	posted, err := web.BindForm[classMergeForm](r)
	if err != nil {
		return err
	}
	err = h.Classes.Merge(r.ctx, r.actor, r.campaign.ID, class.SchoolID, class.ID, r.mergeTarget(), posted.SameChild, r.confirmation())
	if err != nil {
		return h.previewClassMerge(r, class, posted, err)
	}
	return r.done(r.admin().ManageClasses(class.SchoolID), "classes_merged")
}
