package staff

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/services/school/schools"
	"daka/views"
	pages "daka/views/staff"
)

func (h Handlers) loadSchools(r Request, page pages.Page) (formPage, error) {
	number, err := r.pageNumber()
	if err != nil {
		return nil, err
	}
	list := pages.SchoolListing{Query: r.QueryParam("q")}
	list.Sources = slices.DeleteFunc(slices.Clone(h.Catalog.All()), func(c *model.Campaign) bool { return c.ID == r.campaign.ID })
	if flash := web.FlashOf(r); flash.Key == "schools_copied" {
		list.Copied = &flash.Count
	}
	if list.Districts, err = h.Rankings.Districts(r.ctx, r.campaign); err != nil {
		return nil, err
	}
	list.Paged, err = h.Schools.List(r.ctx, r.actor, r.campaign.ID, list.Query, number)
	if err != nil {
		return nil, err
	}
	if list.Wanted, err = h.Schools.Wanted(r.ctx, r.actor, r.campaign.ID); err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.SchoolList(page, list, form) }, nil
}

// SchoolList lists a campaign's schools. A coordinator is redirected to their own school.
func (h Handlers) SchoolList(r Request) error {
	if role, scope := r.actor.RoleIn(r.campaign.ID); role == access.Coordinator {
		return web.Redirect(r, r.admin().School(scope.SchoolID))
	}
	return r.showBlank(h.loadSchools)
}

type schoolForm struct {
	Name     string `form:"school"`
	District string `form:"district"`
}

// AddSchool adds a school.
func (h Handlers) AddSchool(r Request) error {
	posted, err := web.BindForm[schoolForm](r)
	if err != nil {
		return err
	}
	id, err := h.Schools.Add(r.ctx, r.actor, r.campaign.ID, posted.Name, posted.District)
	if err != nil {
		return r.renderFormError(err, h.loadSchools, r.admin().Schools())
	}
	return r.done(r.admin().School(id), "school_added")
}

// DismissWantedSchool takes a school off the list of those that families ask for.
func (h Handlers) DismissWantedSchool(r Request) error {
	posted, err := web.BindForm[schoolForm](r)
	if err != nil {
		return err
	}
	if err := h.Schools.DismissWanted(r.ctx, r.actor, r.campaign.ID, posted.Name, posted.District); err != nil {
		return err
	}
	return r.done(r.admin().Schools(), "wanted_school_dismissed")
}

type copySchoolsForm struct {
	From string `form:"from"`
}

// CopySchools adds another campaign's schools.
func (h Handlers) CopySchools(r Request) error {
	posted, err := web.BindForm[copySchoolsForm](r)
	if err != nil {
		return err
	}
	added, err := h.Schools.Copy(r.ctx, r.actor, r.campaign.ID, posted.From)
	if err != nil {
		return r.renderFormError(err, h.loadSchools, r.admin().Schools())
	}
	address := paths.WithQuery(r.admin().Schools(), "copied", strconv.Itoa(added))
	return web.RedirectWithFlash(r, address, web.Flash{Key: "schools_copied", Count: added})
}

type districtForm struct {
	District string `form:"renamed"`
	NewName  string `form:"new_name"`
}

// RenameDistrict gives a district another name.
func (h Handlers) RenameDistrict(r Request) error {
	posted, err := web.BindForm[districtForm](r)
	if err != nil {
		return err
	}
	if err := h.Schools.RenameDistrict(r.ctx, r.actor, r.campaign.ID, posted.District, posted.NewName); err != nil {
		return r.renderFormError(err, h.loadSchools, r.admin().Schools())
	}
	return r.done(r.admin().Schools(), "district_renamed")
}

func (h Handlers) loadSchool(r Request, page pages.Page) (formPage, error) {
	id, err := web.ID(r, "school")
	if err != nil {
		return nil, err
	}
	var school pages.SchoolDetail
	if school.Profile, err = h.Schools.Profile(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return nil, err
	}
	h.WarnIfUnreachable(r) // for the invitations' links
	school.JoinLink, school.Mails = h.joinLink(r, school.School), h.Accounts.SendsMail
	school.Staff, err = h.Accounts.StaffOf(r.ctx, r.actor, r.campaign.ID, id)
	if err != nil {
		return nil, err
	}
	if school.Teachers, err = h.askingTeachers(r, id); err != nil {
		return nil, err
	}
	if school.PhoneBook, err = h.Onboarding.PhoneBook(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return nil, err
	}
	if school.Refused, err = h.Onboarding.RefusedInvitations(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.SchoolPage(page, school, form) }, nil
}

// joinLink is empty unless the campaign lets families join.
func (h Handlers) joinLink(r Request, school model.School) string {
	if r.campaign.Joining != model.ByLink {
		return ""
	}
	return h.Origin(r) + paths.Campaign(r.campaign.Slug).Join(school.ID, h.Schools.JoinToken(school))
}

// SchoolPage shows one school with its staff.
func (h Handlers) SchoolPage(r Request) error { return r.showBlank(h.loadSchool) }

// UpdateSchool changes a school's name and district.
func (h Handlers) UpdateSchool(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	posted, err := web.BindForm[schoolForm](r)
	if err != nil {
		return err
	}
	if err := h.Schools.Update(r.ctx, r.actor, r.campaign.ID, id, posted.Name, posted.District); err != nil {
		return r.renderFormError(err, h.loadSchool, r.admin().School(id))
	}
	return r.done(r.admin().School(id), "saved")
}

// ReplaceJoinLink withdraws a school's join link, and shows the new one.
func (h Handlers) ReplaceJoinLink(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	if err := h.Schools.ReplaceJoinLink(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return err
	}
	return r.done(r.admin().School(id), "join_link_replaced")
}

// mergeTarget reads "into" from the form or the query. A malformed ID becomes 0, which the service refuses.
func (r Request) mergeTarget() int64 {
	id, _ := strconv.ParseInt(r.FormValue("into"), 10, 64)
	return id
}

func (r Request) merging(id int64) schools.MergeRequest {
	return schools.MergeRequest{CampaignID: r.campaign.ID, FromID: id, IntoID: r.mergeTarget(), Apart: r.FormValue("apart") != ""}
}

func (r Request) refuseMerge(id int64, err error) error {
	if !web.IsUserError(err) {
		return err
	}
	return web.RenderStatus(r, http.StatusConflict, pages.MergeRefused(r.pageAt(r.admin().School(id)), problem.All(err)))
}

// PreviewMerge shows what merging two schools would do.
func (h Handlers) PreviewMerge(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	return h.previewMerge(r, id, nil)
}

func (h Handlers) previewMerge(r Request, id int64, refusal error) error {
	merger, err := h.Schools.PreviewMerge(r.ctx, r.actor, r.merging(id))
	if err != nil {
		return r.refuseMerge(id, err)
	}
	page := r.page()
	if refusal != nil {
		page = r.pageAt(paths.WithQuery(r.admin().MergeSchool(id), "into", views.ID(r.mergeTarget())))
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component { return pages.ConfirmMerge(page, merger, form) })
}

// MergeSchool merges a school into another.
func (h Handlers) MergeSchool(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	err = h.Schools.Merge(r.ctx, r.actor, r.merging(id), r.confirmation())
	if err != nil {
		return h.previewMerge(r, id, err)
	}
	return r.done(r.admin().School(r.mergeTarget()), "school_merged")
}
