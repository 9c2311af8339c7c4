package campaigns_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/school/classes"
	"daka/services/school/records"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func auditLines(app *apptest.App, action string) []model.AuditLine {
	lines, err := app.DB.AuditLog(app.Ctx, store.AuditFilter{Action: action}, 1)
	app.Must(err)
	return lines.Items
}

func TestEditRefusesWhatItsOptionsSay(t *testing.T) {
	t.Parallel()
	freeze := func(app *apptest.App, c *model.Campaign) { app.Change(c, campaigns.Form{"publishing": "frozen"}) }
	finalise := func(app *apptest.App, c *model.Campaign) {
		app.Clock.Set("2027-01-02T12:00:00+08:00")
		app.Finalise(c)
	}
	for name, test := range map[string]struct {
		prepare func(*apptest.App, *model.Campaign)
		edit    campaigns.Edit
		refusal string
		raises  bool
	}{
		"final results refuse by default": {prepare: finalise, refusal: "results_final"},
		"AfterFinal allows it":            {prepare: finalise, edit: campaigns.Edit{AfterFinal: true}, raises: true},
		"a freeze allows by default":      {prepare: freeze, raises: true},
		"UnlessFrozen refuses it":         {prepare: freeze, edit: campaigns.Edit{UnlessFrozen: true}, refusal: "frozen"},
		"KeepRevision":                    {prepare: freeze, edit: campaigns.Edit{KeepRevision: true}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Open(t, apptest.Stores{})
			campaign := app.Campaign(nil)
			test.prepare(app, campaign)
			before, edit := app.Latest(campaign), test.edit
			edit.CampaignID, edit.Actor, edit.Action = campaign.ID, access.Operator(), "tried"
			err := app.Editor.Edit(app.Ctx, edit, func(tx *campaigns.EditTx) error {
				tx.Detail, tx.Reason = "what", "why"
				return nil
			})
			lines := auditLines(app, "tried")
			if test.refusal != "" {
				apptest.Refused(t, err, test.refusal)
				if len(lines) != 0 {
					t.Errorf("a refused edit was audited: %+v", lines)
				}
			} else if err != nil || len(lines) != 1 || lines[0].Detail != "what" || lines[0].Reason != "why" {
				t.Errorf("got %v, and the log %+v", err, lines)
			}
			if raised := app.Catalog.All()[0].Revision > before.Revision; raised != test.raises {
				t.Errorf("the catalog's revision was raised: %v, want %v", raised, test.raises)
			}
		})
	}
}

// commitRename leaves an import that renames a student committed but unwritten, as a server that died would.
func commitRename(t *testing.T, app *apptest.App, student model.Student, name string) {
	student.Name = name
	job := bulk.Job{
		CampaignID: student.CampaignID,
		Chunks:     slices.Values([]bulk.Chunk{{}, {Changed: []model.Student{student}}}),
		Commit:     func(*store.Tx) error { return nil },
		Progress:   func(int, int) { runtime.Goexit() },
	}
	var group sync.WaitGroup
	group.Go(func() { t.Errorf("the import survived, with %v", app.Bulk.Run(app.Ctx, job)) })
	group.Wait()
}

func correction(campaign *model.Campaign, student model.Student, form map[string]string) records.Correction {
	form["reason"] = "a"
	return records.Correction{Actor: access.Operator(), Campaign: campaign, StudentID: student.ID, Form: form}
}

func TestAHalfWrittenImportDoesNotUndoALaterEdit(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		edit func(*apptest.App, *model.Campaign, model.Student) error
		want string
	}{
		"a new name": {want: "1班 A1 张叁", edit: func(app *apptest.App, c *model.Campaign, s model.Student) error {
			return app.Classes.Rename(app.Ctx, access.Operator(), c.ID, s.ID, "张叁")
		}},
		"a new number": {want: "1班 A7 张山", edit: func(app *apptest.App, c *model.Campaign, s model.Student) error {
			return app.Classes.Renumber(app.Ctx, access.Operator(), c.ID, s.ID, "A7", false)
		}},
		"a move": {want: "2班 A1 张山", edit: func(app *apptest.App, c *model.Campaign, s model.Student) error {
			return app.Records.Move(app.Ctx, correction(c, s, map[string]string{"class": "2班"}))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Open(t, apptest.Stores{})
			campaign := app.Campaign(nil)
			student := app.Enrol(campaign, "一小,1班,A1,张三")[0]
			commitRename(t, app, student, "张山")
			app.Must(test.edit(app, campaign, student))
			app.Settle()
			if got := app.Roster(campaign)[0]; got.Class+" "+got.Number+" "+got.Name != test.want {
				t.Errorf("got %s %s %s, want %s", got.Class, got.Number, got.Name, test.want)
			}
		})
	}
}

func TestAMoveIsRefusedByAFreezeThatItsServerHasNotHeardOf(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	unfrozen := app.Campaign(campaigns.Form{"class_boards": "public"})
	student := app.Enrol(unfrozen, "一小,1班,A1,张三")[0]
	app.Change(unfrozen, campaigns.Form{"publishing": "frozen"})
	form := map[string]string{"class": "2班"}
	apptest.Refused(t, app.Records.Move(app.Ctx, correction(unfrozen, student, form)), "frozen")
}

func TestAnAddedStudentReachesTheCatalogAtOnce(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	student := app.Enrol(campaign, "一小,1班,A1,张三")[0]
	before := app.Latest(campaign)
	_, err := app.Classes.Add(app.Ctx, access.Operator(), campaign.ID, student.SchoolID, classes.Newcomer{Class: "1班", Name: "李四"})
	app.Must(err)
	if got := app.Catalog.All()[0].RosterRevision; got <= before.RosterRevision {
		t.Errorf("the catalog still has roster revision %d", got)
	}
}

func TestAnEditDoesNotWaitForAnotherCampaignsImport(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	other := app.Campaign(map[string]string{"slug": "other"})
	commitRename(t, app, app.Enrol(app.Campaign(nil), "一小,1班,A1,张三")[0], "张山")
	app.Change(other, map[string]string{"title": "新标题"})
	pending, err := app.DB.CommittedImports(app.Ctx)
	app.Must(err)
	if len(pending) != 1 {
		t.Errorf("%d imports are pending, want 1", len(pending))
	}
}
