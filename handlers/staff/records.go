package staff

import (
	"cmp"
	"slices"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/school/records"
	"daka/views"
	pages "daka/views/staff"
)

func (h Handlers) recordOf(r Request) (records.Summary, error) {
	id, err := web.ID(r, "student")
	if err != nil {
		return records.Summary{}, err
	}
	return h.Records.Summary(r.ctx, r.actor, r.campaign, id)
}

func (h Handlers) loadDeletion(r Request, page pages.Page) (formPage, error) {
	record, err := h.recordOf(r)
	if err != nil {
		return nil, err
	}
	page.Warning, err = h.WaitingRewards(r, record.Student)
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.DeleteRecord(page, record, form) }, nil
}

// DeleteRecordForm asks before a mistaken record is deleted.
func (h Handlers) DeleteRecordForm(r Request) error { return r.showBlank(h.loadDeletion) }

// DeleteRecord deletes a mistaken record.
func (h Handlers) DeleteRecord(r Request) error {
	student, err := h.studentOfClass(r)
	if err != nil {
		return err
	}
	if err := h.Records.Delete(r.ctx, r.actor, r.campaign.ID, student.ID); err != nil {
		return r.renderFormError(err, h.loadDeletion, r.admin().DeleteStudent(student.ID))
	}
	return r.done(r.page().ClassAddress(student.SchoolID, student.Class), "record_deleted")
}

// MergeRecordForm searches for a child's duplicate record or, given one in ?into, previews the merge.
func (h Handlers) MergeRecordForm(r Request) error {
	student, err := h.studentOfClass(r)
	if err != nil {
		return err
	}
	if r.QueryParam("into") == "" {
		return h.findOtherRecord(r, student, nil)
	}
	return h.previewRecordMerge(r, student, nil)
}

func (h Handlers) previewRecordMerge(r Request, student model.Student, refusal error) error {
	merger, err := h.Records.PreviewMerge(r.ctx, r.actor, r.campaign, student.ID, r.mergeTarget())
	if err != nil {
		return h.findOtherRecord(r, student, err)
	}
	page := r.pageAt(paths.WithQuery(r.admin().MergeStudent(student.ID), "into", views.ID(r.mergeTarget())))
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component { return pages.ConfirmRecordMerge(page, merger, form) })
}

func (h Handlers) findOtherRecord(r Request, student model.Student, refusal error) error {
	if refusal != nil && !web.IsUserError(refusal) {
		return refusal
	}
	search := cmp.Or(r.QueryParam("q"), student.Name)
	found, err := h.Records.Search(r.ctx, r.actor, r.campaign.ID, search, 1)
	if refusal == nil {
		refusal = err
	}
	others := slices.DeleteFunc(found.Students.Items, func(other model.Student) bool { return other.ID == student.ID })
	page := r.pageAt(r.admin().MergeStudent(student.ID))
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		form.Values = map[string]string{"q": search}
		return pages.FindOtherRecord(page, student, others, form)
	})
}

// MergeRecord merges a record into the child's other one.
func (h Handlers) MergeRecord(r Request) error {
	student, err := h.studentOfClass(r)
	if err != nil {
		return err
	}
	err = h.Records.Merge(r.ctx, r.actor, r.campaign.ID, student.ID, r.mergeTarget(), r.confirmation())
	if err != nil {
		return h.previewRecordMerge(r, student, err)
	}
	return r.done(r.admin().Student(r.mergeTarget()), "records_merged")
}
