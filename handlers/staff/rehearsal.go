package staff

import (
	"context"
	"strconv"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/family/rehearsal"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
)

// Rehearse starts a rehearsal of ?day in ?division. With ?missed, its child missed the day before.
func (h Handlers) Rehearse(r Request) error {
	scene, err := h.Rehearsals.Scene(r.actor, r.campaign, r.QueryParam("day"), r.QueryParam("division"))
	if err != nil {
		return err
	}
	if err := h.Sessions.SetRehearsal(r, rehearsal.NewScript(r.campaign, scene, r.QueryParam("missed") != "")); err != nil {
		return err
	}
	return web.Redirect(r, r.rehearsalPaths(scene).Me())
}

// PreviewTask starts a rehearsal at a day's task or, with ?past, at its review on the day after.
func (h Handlers) PreviewTask(r Request) error {
	task, err := h.Tasks.Open(r.ctx, r.actor, r.campaign, r.slot())
	if err != nil {
		return err
	}
	scene := rehearsal.Scene{Day: task.Day, Division: r.campaign.Divisions.Named(task.Division)}
	if r.QueryParam("past") != "" {
		scene.Day++
	}
	if err := h.Sessions.SetRehearsal(r, rehearsal.NewScript(r.campaign, scene, false)); err != nil {
		return err
	}
	return web.Redirect(r, paths.WithQuery(r.rehearsalPaths(scene).Task(), "day", task.Day.String()))
}

func (r Request) rehearsalPaths(scene rehearsal.Scene) paths.CampaignPages {
	return paths.Campaign(r.campaign.Slug).Rehearsing(r.admin().Rehearsal(scene.Day.String(), int64(scene.Division), "me"))
}

// stage is a request in a rehearsal.
type stage struct {
	echo.Context
	ctx     context.Context
	child   *rehearsal.Child
	notices []model.Notice
	page    views.Page
	save    func() error // remembers what the child has done
}

// rehearsalPages and rehearsalForms hold the steps of a rehearsal, by the last segment of the address that a real child uses.
var (
	rehearsalPages = map[string]func(stage) error{
		"me": stage.today, "task": stage.task, "progress": stage.progress, "badges": stage.badges, "books": stage.books, "days": stage.days,
		"mistakes": stage.mistakes, "checkin": stage.today, "reading": stage.today, "make-up": stage.progress,
	}
	rehearsalForms = map[string]func(stage) error{
		"checkin": stage.checkIn, "task": stage.attempt, "reading": stage.noteReading, "make-up": stage.makeUp,
	}
)

// RehearsalPage shows one of the invented child's pages.
func (h Handlers) RehearsalPage(r Request) error {
	return h.onStage(r, rehearsalPages[r.Param("step")])
}

// RehearsalForm takes one of the invented child's forms.
func (h Handlers) RehearsalForm(r Request) error {
	return h.onStage(r, rehearsalForms[r.Param("step")])
}

func (h Handlers) onStage(r Request, handle func(stage) error) error {
	scene, err := h.Rehearsals.Scene(r.actor, r.campaign, r.Param("day"), r.Param("division"))
	if err != nil {
		return err
	}
	if handle == nil {
		return problem.New(problem.NotFound, "no_page")
	}
	page := web.Page(r)
	child, err := h.Rehearsals.Open(r.ctx, r.actor, r.campaign, scene, h.Sessions.Rehearsal(r), rehearsalWords(page))
	if err != nil {
		return err
	}
	page.Campaign, page.Parts = child.Campaign, nil // the cached fragments hold a real child's addresses
	page.Rehearsal = &views.Rehearsal{Scene: scene, Editor: child.Editor, Sample: scene.Day >= child.HiddenFrom}
	save := func() error { return h.Sessions.SetRehearsal(r, child.Script) }
	notices, err := h.Notices.Rehearsed(r.ctx, r.actor, r.campaign, scene.Day)
	if err != nil {
		return err
	}
	return handle(stage{Context: r.Context, ctx: r.ctx, child: child, notices: notices, page: page, save: save})
}

func rehearsalWords(p views.Page) rehearsal.Words {
	question := model.Question{ID: "sample", Prompt: p.T("rehearsal.sample_question"), Right: "B"}
	for _, days := range []int{5, 7, 10} {
		question.Options = append(question.Options, strconv.Itoa(days))
	}
	return rehearsal.Words{
		Name: p.T("rehearsal.name"), School: p.T("rehearsal.school"), Book: p.T("rehearsal.book"),
		Sample: model.Task{Text: p.T("rehearsal.sample_text"), Questions: []model.Question{question}},
	}
}
