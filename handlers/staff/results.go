package staff

import (
	"net/http"
	"path"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/outcome/results"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/views"
	"daka/views/site"
	pages "daka/views/staff"
)

// ResultsPage shows how far the campaign is closed, and the next step.
func (h Handlers) ResultsPage(r Request) error {
	closing, err := h.closing(r)
	if err != nil {
		return err
	}
	return web.Render(r, pages.Results(r.page(), closing))
}

// closing loads the results page. If the boards are unavailable, it leaves the awards out and sets Delayed.
func (h Handlers) closing(r Request) (c pages.Closing, err error) {
	if _, err := r.actor.Require(access.Teacher, r.campaign.ID); err != nil {
		return c, err
	}
	if r.actor.Administrator {
		err := h.loadAwards(r, &c)
		c.Delayed = problem.Is(err, problem.Unavailable)
		if err != nil && !c.Delayed {
			return c, err
		}
		if c.Schools, err = h.Schools.Choices(r.ctx, r.actor, r.campaign.ID); err != nil {
			return c, err
		}
	}
	c.Stage, c.Provisional = r.campaign.StageAt(h.Now()), h.Results.ShowsProvisional(r.actor, r.campaign)
	if c.Copies, err = h.Results.PurgedCopiesExpire(r.ctx, r.campaign); err != nil {
		return c, err
	}
	c.Purging, err = h.Results.Purging(r.ctx, r.campaign)
	return c, err
}

// loadAwards fills in the parts of the results page that need the boards.
func (h Handlers) loadAwards(r Request, c *pages.Closing) error {
	view, err := h.Rankings.AwaitView(r.ctx, r.campaign)
	if err != nil {
		return err
	}
	if c.Awards, err = h.Results.Awards(r.ctx, r.campaign, view); err != nil {
		return err
	}
	if r.campaign.StageAt(h.Now()) == model.StageOver && r.campaign.Publishing != model.PublishLive {
		if c.Withheld, err = h.Results.Withheld(r.ctx, r.campaign, c.Totals); err != nil {
			return err
		}
	}
	if c.Stage != model.StageProvisional {
		return nil
	}
	if c.DrawOutdated, err = h.Results.DrawOutdated(r.ctx, r.campaign); err != nil {
		return err
	}
	c.Doubts, err = h.Results.ReviewWarnings(r.ctx, r.actor, r.campaign, c.Awards)
	return err
}

// resultsForm has the fields of the results page's small forms, each of which sends one or two.
type resultsForm struct {
	AppealUntil  string       `form:"appeal_until"`
	FinishDays   string       `form:"finish_days"`
	Ties         string       `form:"ties"`
	Seed         string       `form:"seed"`
	Early        web.Checkbox `form:"early"`
	DespiteFlags web.Checkbox `form:"despite_flags"`
	Reason       string       `form:"reason"`
	Purge        string       `form:"purge"`
}

// closingStep answers a form of the results page: with a redirect and a flash, or with the refused form.
func (h Handlers) closingStep(r Request, flashKey string, refusal error) error {
	if refusal == nil {
		return r.done(r.admin().Results(), flashKey)
	}
	if !web.IsUserError(refusal) {
		return refusal
	}
	closing, err := h.closing(r)
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		closing.Form, closing.Sent = form, path.Base(r.Path())
		return pages.Results(r.pageAt(r.admin().Results()), closing)
	})
}

// AnnounceResults publishes provisional results.
func (h Handlers) AnnounceResults(r Request) error {
	posted, err := web.BindForm[resultsForm](r)
	if err != nil {
		return err
	}
	return h.closingStep(r, "saved", h.Results.Announce(r.ctx, r.actor, r.campaign.ID, posted.AppealUntil))
}

// SetFinishDays sets how many days a student needs to count as a finisher.
func (h Handlers) SetFinishDays(r Request) error {
	posted, err := web.BindForm[resultsForm](r)
	if err != nil {
		return err
	}
	return h.closingStep(r, "saved", h.Results.SetFinishDays(r.ctx, r.actor, r.campaign.ID, posted.FinishDays))
}

// AddTier adds an award.
func (h Handlers) AddTier(r Request) error {
	return h.closingStep(r, "saved", h.Results.AddTier(r.ctx, r.actor, r.campaign.ID, web.Posted(r)))
}

// DecideTies sets whether a tier includes all who tie for its last place, or has them draw lots.
func (h Handlers) DecideTies(r Request) error {
	posted, err := web.BindForm[resultsForm](r)
	if err != nil {
		return err
	}
	id, err := web.ID(r, "tier")
	if err != nil {
		return err
	}
	return h.closingStep(r, "saved", h.Results.DecideTies(r.ctx, r.actor, r.campaign.ID, id, posted.Ties))
}

// RemoveTier removes an award.
func (h Handlers) RemoveTier(r Request) error {
	id, err := web.ID(r, "tier")
	if err != nil {
		return err
	}
	return h.closingStep(r, "saved", h.Results.RemoveTier(r.ctx, r.actor, r.campaign.ID, id))
}

// FixDraw fixes and publishes a draw's candidates.
func (h Handlers) FixDraw(r Request) error {
	return h.closingStep(r, "draw_fixed", h.Results.FixDraw(r.ctx, r.actor, r.campaign, web.Posted(r)))
}

// SeedDraw enters the public random value that decides a draw.
func (h Handlers) SeedDraw(r Request) error {
	posted, err := web.BindForm[resultsForm](r)
	if err != nil {
		return err
	}
	return h.closingStep(r, "draw_seeded", h.Results.SeedDraw(r.ctx, r.actor, r.campaign.ID, posted.Seed))
}

// WithdrawDraw cancels a draw.
func (h Handlers) WithdrawDraw(r Request) error {
	return h.closingStep(r, "saved", h.Results.WithdrawDraw(r.ctx, r.actor, r.campaign.ID))
}

// ConfirmResults makes the results final.
func (h Handlers) ConfirmResults(r Request) error {
	posted, err := web.BindForm[resultsForm](r)
	if err != nil {
		return err
	}
	form := results.Confirmation{Answer: r.confirmation(), Early: bool(posted.Early), HeedWarnings: !bool(posted.DespiteFlags)}
	return h.closingStep(r, "results_final", h.Results.Confirm(r.ctx, r.actor, r.campaign.ID, form))
}

// ReopenResults makes final results provisional again.
func (h Handlers) ReopenResults(r Request) error {
	posted, err := web.BindForm[resultsForm](r)
	if err != nil {
		return err
	}
	return h.closingStep(r, "results_reopened", h.Results.Reopen(r.ctx, r.actor, r.campaign.ID, posted.Reason))
}

// PurgeCampaign deletes the campaign's personal data.
func (h Handlers) PurgeCampaign(r Request) error {
	posted, err := web.BindForm[resultsForm](r)
	if err != nil {
		return err
	}
	return h.closingStep(r, "purge_begun", h.Results.Purge(r.ctx, r.actor, r.campaign.ID, posted.Purge))
}

func (r Request) schoolOfWinners() (int64, error) {
	if _, err := r.actor.Require(access.Teacher, r.campaign.ID); err != nil {
		return 0, err
	}
	return r.optionalQueryID("school")
}

// DownloadWinners sends the winners and finishers or, until the results are final, those who stand to win.
func (h Handlers) DownloadWinners(r Request) error {
	schoolID, err := r.schoolOfWinners()
	if err != nil {
		return err
	}
	if h.Results.ShowsProvisional(r.actor, r.campaign) {
		return r.downloadToRead("provisional-winners", func(out sheet.Writer) error {
			return h.Results.ExportProvisional(r.ctx, r.actor, r.campaign, schoolID, out)
		})
	}
	if !r.campaign.Final() {
		return web.Redirect(r, r.admin().Results())
	}
	return r.downloadToRead("winners", func(out sheet.Writer) error {
		return h.Results.Export(r.ctx, r.actor, r.campaign, schoolID, r.QueryParam("all_columns") != "", out)
	})
}

// DrawFile sends a draw's list of candidates, or their drawn order, whoever may see their boards.
func (h Handlers) DrawFile(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	id, err := web.ID(r, "draw")
	if err != nil {
		return err
	}
	files, err := h.Results.Files(r.ctx, r.campaign.ID, id)
	if err != nil {
		return err
	}
	text, err := files.Named(r.Param("file"))
	if err != nil {
		return err
	}
	return r.String(http.StatusOK, text)
}

// PrintCertificates shows the certificates of a school or a class. With ?for, it shows the organisers' or the districts' certificates.
func (h Handlers) PrintCertificates(r Request) error {
	schoolID, err := r.schoolOfWinners()
	if err != nil {
		return err
	}
	if !r.campaign.Final() {
		return web.Redirect(r, r.admin().Results())
	}
	var honours []results.CertificateText
	switch r.QueryParam("for") {
	case "organisers":
		honours, err = h.Results.OrganiserCertificates(r.ctx, r.actor, r.campaign, schoolID, r.QueryParam("class"))
	case "districts":
		honours, err = h.Results.DistrictCertificates(r.ctx, r.actor, r.campaign)
	default:
		honours, err = h.Results.Certificates(r.ctx, r.actor, r.campaign, schoolID, r.QueryParam("class"))
	}
	if err != nil {
		return err
	}
	marks, err := h.Results.MarksFor(r.ctx, r.campaign, honours)
	if err != nil {
		return err
	}
	sheets := site.Sheets{Certificates: honours, Marks: marks, Origin: h.Origin(r)}
	return web.Render(r, site.Certificates(web.Page(r), sheets, r.admin().Results()))
}
