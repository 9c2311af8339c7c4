package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/activity/checkins"
	"daka/services/activity/tasks"
	"daka/services/core/ledger"
	"daka/services/platform/problem"
	"daka/views"
	"daka/views/site"
)

func (s stage) me() site.Me { return site.Me{Student: s.child.Student, Progress: s.child.Progress()} }

func (s stage) progress() error { return web.Render(s, site.ProgressPage(s.page, s.me())) }
func (s stage) badges() error   { return web.Render(s, site.AlbumPage(s.page, s.me())) }
func (s stage) books() error    { return web.Render(s, site.ShelfPage(s.page, s.me())) }
func (s stage) days() error     { return web.Render(s, site.DaysPage(s.page, s.me())) }
func (s stage) today() error    { return s.showToday(nil) }
func (s stage) task() error     { return s.showTask(s.QueryParam("day"), nil) }

// showToday shows Today, with the refusal of its reading note if there is one.
func (s stage) showToday(refusal error) (err error) {
	me := s.me()
	me.Notices = s.notices
	if me.Task, err = s.child.Tasks.Current(s.ctx, s.child.Campaign, me.Student, me.Entries); err != nil {
		return err
	}
	s.page.Address = s.page.Paths().Me()
	return web.RenderFormError(s, refusal, func(form views.Form) templ.Component {
		me.Note = form
		return site.TodayPage(s.page, me)
	})
}

// showTask shows a date's task, with the refusal of its answers if there is one.
func (s stage) showTask(date string, refusal error) (err error) {
	task := site.Task{Student: s.child.Student, Now: s.child.Now()}
	if task.Offer, err = s.child.Tasks.Show(s.ctx, s.child.Campaign, task.Student, date); err != nil {
		return err
	}
	if task.Days, err = s.child.Tasks.DaysOf(s.ctx, s.child.Campaign, task.Student); err != nil {
		return err
	}
	return web.RenderFormError(s, refusal, func(form views.Form) templ.Component {
		form.Values = nil
		if problem.Is(refusal, problem.Invalid) { // after a conflict, the answers belong to other questions
			form.Values = web.Answers(s.Request().PostForm)
		}
		return site.TaskPage(s.page, task, form)
	})
}

func (s stage) mistakes() error {
	mistakes, err := s.child.Tasks.Mistakes(s.ctx, s.child.Campaign, s.child.Student)
	if err != nil {
		return err
	}
	practice, err := web.Practice(s, s.child.Student, mistakes)
	if err != nil {
		return err
	}
	return web.Render(s, site.MistakesPage(s.page, practice))
}

// leadTo remembers what the child has done, and redirects.
func (s stage) leadTo(address string, flash web.Flash) error {
	if err := s.save(); err != nil {
		return err
	}
	return web.RedirectWithFlash(s, address, flash)
}

func (s stage) checkIn() error {
	outcome, err := s.child.Tap(s.ctx)
	switch form := web.Posted(s); {
	case err != nil:
		return err
	case outcome == checkins.TaskFirst:
		return s.leadTo(s.page.Paths().Task(), web.Flash{Key: "task_first"})
	case outcome == ledger.Accepted && form["book"] != "", outcome != checkins.Closed && form["minutes"] != "":
		return s.note(web.Flash{})
	default:
		return s.leadTo(s.page.Paths().Me(), web.Flash{})
	}
}

func (s stage) noteReading() error { return s.note(web.Flash{Key: "reading_noted"}) }

func (s stage) note(flash web.Flash) error {
	refusal := s.child.NoteReading(web.Posted(s))
	if refusal == nil {
		return s.leadTo(s.page.Paths().Me(), flash)
	}
	if err := s.save(); err != nil { // a tap that came with the note still counts
		return err
	}
	return s.showToday(refusal)
}

func (s stage) attempt() error {
	answers := web.Answers(s.Request().PostForm)
	switch refusal := s.child.Attempt(s.ctx, answers); {
	case refusal != nil:
		s.page.Address = s.page.Paths().Task()
		return s.showTask("", refusal)
	case answers[tasks.AnswerField(0)] == "": // there were no questions, and so there is only the stamp to show
		return s.leadTo(s.page.Paths().Me(), web.Flash{})
	default:
		return s.leadTo(s.page.Paths().Task(), web.Flash{})
	}
}

func (s stage) makeUp() error {
	day, err := s.child.MakeUp(s.ctx, web.Posted(s)["day"])
	if err != nil {
		return err
	}
	return s.leadTo(s.page.Paths().Progress(), web.Flash{Key: "made_up", Name: s.page.ShortDate(day)})
}
