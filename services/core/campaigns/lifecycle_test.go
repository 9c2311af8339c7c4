package campaigns_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func remove(app *apptest.App, campaign *model.Campaign) error {
	_, err := app.Campaigns.Delete(app.Ctx, access.Operator(), campaign.ID, campaign.Slug)
	return err
}

func TestOnlyADraftOrACampaignWithoutEntriesOrResultsIsDeleted(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	used := func(settings campaigns.Form) *model.Campaign {
		campaign := app.Campaign(settings)
		app.Enrol(campaign, "一小,1班,1,张三")
		app.History(campaign, "一小,1,2026-12-02 08:00,10")
		return campaign
	}
	app.Must(remove(app, used(campaigns.Form{"draft": "on"})))
	public := used(campaigns.Form{"end": "2026-12-05"})
	apptest.Refused(t, remove(app, public), "delete_has_entries")
	app.Settle()
	app.Finalise(public)
	app.Must(app.Results.Purge(app.Ctx, access.Operator(), public.ID, "read"))
	app.Settle()
	apptest.Refused(t, remove(app, public), "delete_has_entries")
}

func TestCopiesOutliveADeletedCampaignWithTheirChildren(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		first := app.Campaign(nil)
		shared := app.Enrol(first, "一小,1班,1,张三")[0]
		middle := app.Copy(first, nil)
		app.Launch(middle, "一小,东区,王老师,wang@example.com")
		last := app.Copy(middle, campaigns.Form{"slug": "last"})
		alone := app.Enrol(middle, "一小,1班,2,李四")[1]
		app.Launch(middle, "二小,东区,吴老师,wu@example.com")
		sharedCode, aloneCode := app.Code(shared), app.Code(alone)
		app.Settle()
		_, err := app.Boards.Head(app.Ctx, middle.ID)
		app.Must(err)

		app.Must(remove(app, middle))
		app.Settle()
		if _, err := app.Boards.Head(app.Ctx, middle.ID); !errors.Is(err, boardstore.ErrGone) {
			t.Errorf("its boards are left: %v", err)
		}
		if _, err := app.Students.PlacesOfCode(app.Ctx, aloneCode, "192.0.2.1"); err == nil {
			t.Error("a child who was in no other campaign is left")
		}
		others, err := app.Students.OtherPlaces(app.Ctx, app.Latest(first), shared)
		if err != nil || len(others) != 1 || others[0].CampaignID != last.ID {
			t.Errorf("the child's other campaigns are %v, %v", others, err)
		}
		links, err := app.DB.LaunchLinks(app.Ctx, 0, app.Now().UnixMilli())
		if err != nil || len(links) != 1 || links[0].Login != "wang@example.com" {
			t.Errorf("the invitations that are left are %v, %v", links, err)
		}

		app.Must(remove(app, first))
		places, err := app.Students.PlacesOfCode(app.Ctx, sharedCode, "192.0.2.1")
		if err != nil || len(places) != 1 || places[0].CampaignID != last.ID {
			t.Errorf("the child's campaigns are %v, %v", places, err)
		}
	})
}

func TestAJobFinishesAnInterruptedDeletion(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		var roster strings.Builder
		for number := range 450 {
			fmt.Fprintf(&roster, "一小,1班,%d,学生%[1]d\n", number+1)
		}
		code := app.Code(app.Enrol(campaign, roster.String())[0])
		app.Must(app.Catalog.Write(app.Ctx, func(tx *store.Tx) error { return tx.BeginDeletion(app.Ctx, campaign.ID) }))
		if _, err := app.Students.PlacesOfCode(app.Ctx, code, "192.0.2.1"); err == nil {
			t.Error("a slip still works")
		}
		apptest.Refused(t, app.Campaigns.Publish(app.Ctx, access.Operator(), campaign.ID), "no_campaign")
		app.Campaign(nil) // the slug is free at once

		drop, down := app.Campaigns.DropBoards, errors.New("no Redis")
		app.Campaigns.DropBoards = func(context.Context, int64) error { return down }
		if err := app.Campaigns.FinishDeletions(app.Ctx); !errors.Is(err, down) {
			t.Fatalf("without Redis, the job said %v", err)
		}
		app.Campaigns.DropBoards = drop
		app.Must(app.Campaigns.FinishDeletions(app.Ctx))
		if _, err := app.DB.Campaign(app.Ctx, campaign.ID); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("the campaign is left: %v", err)
		}
	})
}

func TestAServerDropsTheBoardsOfACampaignThatACommandDeleted(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	app.Settle()
	app.Must(remove(app.Another(t), campaign))
	app.Must(app.Catalog.Reload(app.Ctx))
	app.Settle()
	if _, err := app.Boards.Head(app.Ctx, campaign.ID); !errors.Is(err, boardstore.ErrGone) {
		t.Errorf("its boards are left: %v", err)
	}
}

func TestADraftWhoseDaysPassAnnouncesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	draft := app.Campaign(campaigns.Form{"draft": "on", "start": "2026-12-10", "end": "2026-12-11"})
	_, err := app.Webhooks.Register(app.Ctx, access.Operator(), draft.ID, "https://example.com/hook", outbox.Events()...)
	app.Must(err)
	app.Clock.Set("2026-12-13T09:00:00+08:00")
	queued := func() int {
		app.Must(app.BoardUpdater.Repair(app.Ctx))
		app.Must(errors.Join(app.Webhooks.CloseDays(app.Ctx), app.Bulletins.PublishDue(app.Ctx)))
		due, err := app.DB.DueEndpoints(app.Ctx, app.Now().UnixMilli())
		app.Must(err)
		return len(due)
	}
	if queued() != 0 {
		t.Error("a draft queued a webhook")
	}
	apptest.Refused(t, app.Results.Announce(app.Ctx, access.Operator(), draft.ID, "2026-12-20"), "results_running")
	apptest.Refused(t, app.Campaigns.Archive(app.Ctx, access.Operator(), draft.ID), "archive_draft")
	app.Must(app.Campaigns.Publish(app.Ctx, access.Operator(), draft.ID))
	if queued() != 1 {
		t.Error("the published campaign queued no webhook")
	}
}

func TestALateDraftThatIsMovedRemembersNoEarlierRules(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	moved := app.Change(app.Campaign(campaigns.Form{"draft": "on"}), campaigns.Form{"start": "2026-12-20", "base_credits": "7"})
	if !moved.Draft || moved.Peak != (model.Peak{}) || len(moved.EarlierCredits) != 0 {
		t.Errorf("draft %v, peak %v, earlier credits %v", moved.Draft, moved.Peak, moved.EarlierCredits)
	}
}

func TestAnArchivedCampaignThatRunsAgainIsListedAgain(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"end": "2026-12-05"})
	app.Must(app.Campaigns.Archive(app.Ctx, access.Operator(), campaign.ID))
	if !app.Change(campaign, campaigns.Form{"title": "改名"}).Archived {
		t.Error("a new title brought it back")
	}
	if app.Change(campaign, campaigns.Form{"end": "2026-12-31"}).Archived {
		t.Error("it is running, and still archived")
	}
}
