package site

import (
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/activity/checkins"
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
		if err != nil {
			return err
		}
		return handle(c, student)
	}
}

// Consenting is SignedIn, but first redirects to the consent form if the student's guardian hasn't consented.
func (h Handlers) Consenting(handle StudentHandler) echo.HandlerFunc {
	return h.SignedIn(func(c echo.Context, student model.Student) error {
		if !student.Consented() {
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

// Me shows a student's own page.
func (h Handlers) Me(c echo.Context, student model.Student) error {
	me, err := h.me(c, student)
	if err != nil {
		return err
	}
	return web.Render(c, pages.MePage(web.Page(c), me))
}

func (h Handlers) me(c echo.Context, student model.Student) (me pages.Me, err error) {
	span := scoring.Overall
	if named := c.QueryParam("period"); named != "" {
		if span = scoring.Span(named); !slices.Contains(scoring.Spans(), span) {
			return me, problem.New(problem.NotFound, "no_board")
		}
	}
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	me.Student = student
	if me.Progress, err = h.Students.Progress(ctx, campaign, student, span); err != nil {
		return me, err
	}
	if me.Siblings, err = h.siblings(c); err != nil {
		return me, err
	}
	if me.Task, err = h.Tasks.Current(ctx, campaign, student, me.Entries); err != nil {
		return me, err
	}
	if me.Rewards, err = h.Rewards.Glance(ctx, student, me.History); err != nil {
		return me, err
	}
	if me.Result, err = h.Results.Own(ctx, campaign, student, me.History); err != nil {
		return me, err
	}
	me.Others, err = h.otherCampaigns(c, student)
	return me, err
}

func (h Handlers) otherCampaigns(c echo.Context, student model.Student) ([]pages.OtherCampaign, error) {
	places, err := h.Students.OtherPlaces(c.Request().Context(), web.Campaign(c), student)
	if err != nil {
		return nil, err
	}
	others := make([]pages.OtherCampaign, len(places))
	for i, place := range places {
		certificates, err := h.Results.OwnCertificates(c.Request().Context(), place.Campaign, place.Student)
		if err != nil && !problem.Is(err, problem.NotFound) {
			return nil, err
		}
		others[i] = pages.OtherCampaign{Place: place, Honours: certificates}
	}
	return others, nil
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
	return web.RedirectWithFlash(c, h.pathsFor(c, student).Me(), web.Flash{Key: "made_up", Name: web.Locale(c).ShortDate(day)})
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
	// An old tab has only the last book filled in, which mustn't replace today's note.
	case outcome == ledger.Accepted && form.Get("book") != "", outcome != checkins.Closed && form.Get("minutes") != "":
		return h.noteReading(c, student, web.Flash{})
	default:
		return web.Redirect(c, h.pathsFor(c, student).Me())
	}
}
