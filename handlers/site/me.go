package site

import (
	"cmp"
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/activity/checkins"
	"daka/services/boards/rankings"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	pages "daka/views/site"
)

// StudentHandler handles a request of a signed-in student.
type StudentHandler func(echo.Context, model.Student) error

// SignedIn wraps a handler that needs a signed-in student.
func (h Handlers) SignedIn(handle StudentHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		student, err := h.Student(c)
		if problem.Is(err, problem.SignedOut) && h.enrolledElsewhere(c) {
			h.ComeBack(c, nil)
			return web.RedirectWithFlash(c, paths.SignIn, web.Flash{Key: "left_out", Name: web.Campaign(c).Title})
		}
		if err != nil {
			return err
		}
		if campaign := web.Campaign(c); campaign.Draft { // a teacher's phone may have a child signed in too
			return h.NotOpenYet(c, campaign)
		}
		return handle(c, student)
	}
}

// enrolledElsewhere reports whether a page that names no child was refused because the device's children are all in other campaigns.
func (h Handlers) enrolledElsewhere(c echo.Context) bool {
	if c.Request().Method != echo.GET || c.QueryParam("student") != "" || h.Sessions.HasChildOf(c) {
		return false
	}
	present, _ := h.present(c) // after an error, the plain request to sign in will do
	return len(present) > 0
}

// Consenting is SignedIn, but first redirects to the consent form if the student's guardian hasn't consented. Once the
// campaign has ended there is nothing to join, so pages open without consent, and only a change asks for it.
func (h Handlers) Consenting(handle StudentHandler) echo.HandlerFunc {
	return h.SignedIn(func(c echo.Context, student model.Student) error {
		lookingBack := c.Request().Method != echo.POST && h.ended(web.Campaign(c))
		if !student.Consented() && !lookingBack {
			h.ComeBack(c, nil)
			return web.Redirect(c, h.pathsFor(c, student).Consent())
		}
		return handle(c, student)
	})
}

// campaignPaths builds the addresses of the request's campaign.
func campaignPaths(c echo.Context) paths.CampaignPages { return paths.Campaign(web.Campaign(c).Slug) }

// pathsFor is campaignPaths, but its addresses name the student if the device has several children.
func (h Handlers) pathsFor(c echo.Context, student model.Student) paths.CampaignPages {
	if len(h.Sessions.Children(c)) > 1 {
		return campaignPaths(c).For(student.ID)
	}
	return campaignPaths(c)
}

// Today shows a student the day's action. With ?period it leads to their ranks, which bookmarks expect here.
func (h Handlers) Today(c echo.Context, student model.Student) error {
	if c.QueryParam("period") != "" {
		return web.Redirect(c, paths.WithValues(campaignPaths(c).Ranks(), c.QueryParams()))
	}
	me, err := h.today(c, student)
	if err != nil {
		return err
	}
	renewed, err := h.renewLinked(c, len(me.Siblings))
	if err != nil {
		return err
	}
	if renewed {
		if me.Siblings, err = h.siblings(c); err != nil {
			return err
		}
	}
	me.OfferWeChat = h.InWeChat(c) && h.Sessions.WeChatOffered(c, student.ChildID)
	if me.Requests, err = h.requestNews(c, student); err != nil {
		return err
	}
	return web.Render(c, pages.TodayPage(web.Page(c), me))
}

// today loads the page that every child opens twice a day, so each read here limits how many children a server carries.
func (h Handlers) today(c echo.Context, student model.Student) (me pages.Me, err error) {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	me.Student = student
	if me.Progress, err = h.Students.Today(ctx, campaign, student); err != nil {
		return me, err
	}
	if me.Siblings, err = h.siblings(c); err != nil {
		return me, err
	}
	if me.Task, err = h.Tasks.Current(ctx, campaign, student, me.Entries); err != nil {
		return me, err
	}
	if me.Notices, err = h.Notices.ForFamilies(ctx, campaign, student.SchoolID); err != nil {
		return me, err
	}
	if me.Result, err = h.Results.Own(ctx, campaign, student, me.History); err != nil {
		return me, err
	}
	if running := h.running(); len(running) == 1 && running[0].ID == campaign.ID {
		return me, nil // there is no other campaign to lead to
	}
	places, err := h.Students.OtherPlaces(ctx, campaign, student)
	if err != nil {
		return me, err
	}
	for _, place := range places {
		me.Others = append(me.Others, pages.OtherCampaign{Place: place})
	}
	me.LeftOutOf = h.Students.LeftOutOf(campaign, places)
	return me, nil
}

// Ranks shows a student's ranks in ?period.
func (h Handlers) Ranks(c echo.Context, student model.Student) (err error) {
	span := cmp.Or(scoring.Span(c.QueryParam("period")), scoring.Overall)
	if !slices.Contains(scoring.Spans(), span) {
		return problem.New(problem.NotFound, "no_board")
	}
	if !rankings.ShowsRanks(web.Campaign(c)) || student.Disqualified {
		return web.Redirect(c, h.pathsFor(c, student).Me())
	}
	me := pages.Me{Student: student}
	if me.Progress, err = h.Students.Ranks(c.Request().Context(), web.Campaign(c), student, span); err != nil {
		return err
	}
	if me.Siblings, err = h.siblings(c); err != nil {
		return err
	}
	return web.Render(c, pages.RanksPage(web.Page(c), me))
}

type makeUpForm struct {
	Day string `form:"day"`
}

// MakeUp checks a student in for a missed day.
func (h Handlers) MakeUp(c echo.Context, student model.Student) error {
	posted, err := web.BindForm[makeUpForm](c)
	if err != nil {
		return err
	}
	if err := h.Checkins.MakeUp(c.Request().Context(), web.Campaign(c), student, posted.Day); err != nil {
		return err
	}
	day, _ := civil.ParseDay(posted.Day) // MakeUp has validated it
	return web.RedirectWithFlash(c, h.pathsFor(c, student).Progress(), web.Flash{Key: "made_up", Name: web.Locale(c).ShortDate(day)})
}

// CheckIn checks a student in, and redirects to their own page, which shows the outcome. If today's task comes first, it
// redirects there.
func (h Handlers) CheckIn(c echo.Context, student model.Student) error {
	outcome, err := h.Checkins.Tap(c.Request().Context(), web.Campaign(c), student)
	form := c.Request().PostForm
	switch {
	case err != nil:
		return err
	case outcome == checkins.TaskFirst:
		return web.RedirectWithFlash(c, h.pathsFor(c, student).Task(), web.Flash{Key: "task_first"})
	case outcome == ledger.DayVoided: // their page says why
		return web.Redirect(c, h.pathsFor(c, student).Me())
	// An old tab has only the last book filled in, which mustn't replace today's note.
	case outcome == ledger.Accepted && form.Get("book") != "", outcome != checkins.Closed && form.Get("minutes") != "":
		return h.noteReading(c, student, web.Flash{})
	default:
		return web.Redirect(c, h.pathsFor(c, student).Me())
	}
}
