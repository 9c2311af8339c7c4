package staff

import (
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/outcome/today"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	"daka/services/school/onboarding"
	"daka/views"
)

// silentShown is how many silent schools or classes are listed before the rest are folded away.
const silentShown = 5

// todo is a link on Today to where something is done.
type todo struct {
	name    string // identifies it in the markup
	text    string
	detail  string
	address string
	state   string // of a step: "done" or "not_yet"; empty if it has no end
}

func stateOf(done bool) string {
	if done {
		return "done"
	}
	return "not_yet"
}

// waiting lists what waits, apart from silent schools and missing children.
func (p Page) waiting(s today.Summary) (list []todo) {
	w, to := s.Waiting, p.admin()
	add := func(name string, count int64, detail, address string) {
		if count > 0 {
			list = append(list, todo{name: name, text: p.T("waiting."+name, "Count", count), detail: detail, address: address})
		}
	}
	if days := w.DaysWithoutTask; len(days) > 0 && s.Launch == nil {
		add("tasks", int64(len(days)), p.dates(days), to.Task(days[0].String()))
	}
	if w.DrawOutdated {
		list = append(list, todo{
			name: "draw", text: p.T("waiting.draw_outdated"), detail: p.T("waiting.draw_outdated_detail"), address: to.Results(),
		})
	}
	for _, queue := range bulletinQueues(w.Bulletins) {
		newest := queue.periods[len(queue.periods)-1]
		add(queue.name, int64(len(queue.periods)), p.someBulletins(queue.periods), p.bulletinDesk(newest.String()))
	}
	overdue := ""
	if w.Overdue > 0 {
		overdue = p.T("requests.overdue", "Count", w.Overdue)
	}
	add("join_requests", w.Requests, overdue, to.Requests())
	if schools := w.TeachersAsking; len(schools) > 0 {
		add("teachers_asking", int64(len(schools)), "", to.School(schools[0])+"#teacher-requests")
	}
	add("joined", w.Joined, "", to.Joined())
	add("wanted_schools", w.WantedSchools, "", to.Schools()+"#wanted")
	add("claims", w.Claims, "", paths.WithQuery(to.Claims(), "status", string(model.ClaimWaiting)))
	if glance := w.FairPlay; glance != nil && glance.Cases > 0 {
		add("flags", int64(glance.Cases), p.T("waiting.checked_at", "Time", p.Instant(glance.AsOf, p.Campaign.Zone)), to.Review())
	} else if glance != nil && glance.Coming {
		list = append(list, todo{name: "checking", text: p.T("waiting.checking"), detail: p.T("waiting.checking_detail"), address: to.Review()})
	}
	if p.Actor.Administrator {
		add("refused", w.Refused, "", to.Launch())
	} else {
		add("refused", w.Refused, "", to.School(s.School.ID))
	}
	if w.Mail.Fault != "" {
		add("mail", int64(w.Mail.Waiting), w.Mail.Fault, paths.AdminStatus)
	}
	add("webhooks", w.Webhooks, "", to.Webhooks())
	return list
}

func (p Page) dates(days []civil.Day) string {
	dates := make([]string, len(days))
	for i, day := range days {
		dates[i] = p.ShortDate(day)
	}
	return p.List(dates)
}

// launchSteps is the checklist before the start.
func (p Page) launchSteps(s today.Summary) (steps []todo) {
	launch, to := s.Launch, p.admin()
	add := func(name string, done bool, detail, address string) {
		steps = append(steps, todo{name: name, text: p.T("step." + name), detail: detail, address: address, state: stateOf(done)})
	}
	share := func(name, unit string, share today.Share, address string) {
		detail := ""
		if share.Of > 0 {
			detail = p.T("step.of_"+unit, "Number", share.Done, "Count", share.Of)
		}
		add(name, share.Complete(), detail, address)
	}
	if s.School.ID != 0 {
		if p.Is(access.Coordinator) {
			share("teachers", "classes", launch.Staff, to.School(s.School.ID))
		}
		share("rosters", "classes", launch.Rosters, to.Roster())
		share("slips", "classes", launch.Slips, to.Classes())
		steps = append(steps, todo{
			name: "class_link", text: p.T("step.class_link"), detail: p.T("step.class_link_detail"), address: to.Classes(),
		})
		if !p.Campaign.Draft {
			share("families", "classes", launch.Families, to.Classes())
		}
	} else if p.holds(model.Observer) {
		add("schools", launch.Staff.Of > 0, "", to.Launch())
		share("coordinators", "schools", launch.Staff, to.Launch())
		share("rosters", "schools", launch.Rosters, to.Launch())
		share("slips", "schools", launch.Slips, to.Launch())
		if !p.Campaign.Draft {
			share("families", "schools", launch.Families, to.Launch())
		}
	}
	if p.holds(model.Editor) {
		add("front", p.Campaign.Branding.Introduction != "" || p.Campaign.Branding.Cover != "", "", to.Front())
	}
	switch days := s.Waiting.DaysWithoutTask; {
	case s.Checks != nil:
		steps = append(steps, p.checkSteps(s.Checks)...)
	case len(days) > 0:
		add("tasks", false, p.T("step.days_left", "Days", p.dates(days)), to.Tasks())
	case s.Waiting.UsesTasks:
		add("tasks", true, "", to.Tasks())
	}
	return append(steps, todo{name: "rehearse", text: p.T("step.rehearse"), address: to.Rehearse()})
}

// publishStep ends the checklist of a draft, for those who may publish it.
func (p Page) publishStep() []todo {
	if !p.Campaign.Draft || !p.Actor.Administrator {
		return nil
	}
	return []todo{{name: "publish", text: p.T("step.publish"), address: p.admin().Publish(), state: stateOf(false)}}
}

// endingSteps leads from the last day to the next campaign.
func (p Page) endingSteps(s today.Summary) (steps []todo) {
	c, to := p.Campaign, p.admin()
	add := func(name, state, address string) {
		steps = append(steps, todo{name: name, text: p.T("step." + name), address: address, state: state})
	}
	if p.Actor.Administrator {
		add("announce", stateOf(c.Announced()), to.Results())
		add("confirm", stateOf(c.Final()), to.Results())
	} else if c.Announced() {
		add("results", "", p.Paths().Results())
	}
	if p.Is(access.Teacher) && c.Final() && !c.Purged() {
		add("certificates", "", to.Results())
	}
	if p.Is(access.Coordinator) || p.holds(model.Observer) {
		add("report", "", to.Report())
	}
	if p.Actor.Administrator {
		add("next", stateOf(s.Copied), to.Copy())
	}
	if p.Actor.Administrator && c.Final() {
		add("purge", stateOf(c.Purged()), to.Results())
		add("archive", stateOf(c.Archived), to.Publish())
	}
	return steps
}

// shortcuts lists everyday pages that have no tab, or are wanted before the start.
func (p Page) shortcuts(s today.Summary) (list []todo) {
	to := p.admin()
	add := func(titleKey, address string) { list = append(list, todo{text: p.T(titleKey), address: address}) }
	if p.holds(model.Editor) && p.Campaign.Includes(p.Today) {
		add("today.task", to.Task(p.Today.String()))
	}
	if tomorrow := p.Today + 1; p.holds(model.Editor) && p.Campaign.Includes(tomorrow) {
		add("today.next_task", to.Task(tomorrow.String()))
	}
	if s.School.ID != 0 && p.editable() {
		add("classes.all_slips", to.Slips(s.School.ID))
		add("letter.title", to.Letter(s.School.ID))
		add("classes.add", to.NewStudent(s.School.ID))
	}
	if p.Is(access.Teacher) && s.Launch != nil {
		add("today.import", to.Roster())
	}
	if s.Launch == nil {
		add("rehearsal.open", to.Rehearse())
	}
	if p.mayGrantDay() {
		add("day_grants.title", to.DayGrants())
	}
	add("overview.public", p.Paths().Front())
	return list
}

// notToday leads to the schools, or a coordinator's classes, that have yet to check in today. A teacher has the names on Today itself.
func (p Page) notToday(s today.Summary) (link todo, found bool) {
	t := s.Turnout
	if s.School.ID == 0 {
		address := paths.WithQuery(p.admin().Launch(), "stage", string(onboarding.NotToday)) + "#not-today"
		return todo{text: p.T("today.schools_to_go", "Count", t.SchoolsToGo), address: address}, t.SchoolsToGo > 0
	}
	toGo := t.Enrolled - t.Today()
	return todo{text: p.T("today.students_to_go", "Count", toGo), address: p.classesOf(s.School.ID)}, toGo > 0 && p.Is(access.Coordinator)
}

// silentAddress leads to whoever can be asked about a silent school or class, or for an observer to its figures.
func (p Page) silentAddress(s today.Summary, group today.Group) string {
	switch {
	case s.School.ID != 0:
		return p.ClassAddress(group.SchoolID, group.Name)
	case p.Actor.Administrator:
		return p.admin().School(group.SchoolID)
	default:
		return paths.WithQuery(p.admin().Statistics(), "school", views.ID(group.SchoolID))
	}
}

func (p Page) turnoutChart(t *today.Turnout) views.Chart {
	return views.Chart{
		Title: p.T("statistics.per_day"), LabelHeader: p.T("th.day"), ValueHeader: p.T("statistics.checkins"),
		Bars: p.DayBars(t.First, t.PerDay),
	}
}
