package staff

import (
	"daka/handlers/web"
	"daka/services/platform/input"
	"daka/services/platform/sheet"
	"daka/services/school/classes"
	pages "daka/views/staff"
)

// ClassDays shows a class as a grid of children by days. ?page goes back in time, and ?show keeps the children of one prospect.
func (h Handlers) ClassDays(r Request) error {
	schoolID, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	days, err := h.Classes.Days(r.ctx, r.actor, r.campaign, schoolID, r.QueryParam("class"))
	if err != nil {
		return err
	}
	grid := pages.ClassGrid{Days: days, Page: number, Only: classes.Prospect(r.QueryParam("show"))}
	return web.Render(r, pages.ClassDays(r.page(), grid))
}

// ExportClassDays sends the grid, with every day so far.
func (h Handlers) ExportClassDays(r Request) error {
	schoolID, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	class := r.QueryParam("class")
	return r.download("days-"+input.Excerpt(class), func(out sheet.Writer) error {
		days, err := h.Classes.DaysToExport(r.ctx, r.actor, r.campaign, schoolID, class)
		if err != nil {
			return err
		}
		for _, row := range pages.ClassDaysSheet(r.page(), days) {
			out.Row(row...)
		}
		return nil
	})
}
