package students_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

const oneChild = "东湖小学,1班,1,张三\n"

// interruptImport commits an import, and stops it like a crash before chunk is written.
func interruptImport(t *testing.T, app *apptest.App, campaignID int64, chunk bulk.Chunk) {
	job := bulk.Job{
		CampaignID: campaignID,
		Chunks:     slices.Values([]bulk.Chunk{{}, chunk}),
		Commit:     func(*store.Tx) error { return nil },
		Progress:   func(int, int) { runtime.Goexit() },
	}
	var group sync.WaitGroup
	group.Go(func() { t.Errorf("the import wasn't interrupted, and returned %v", app.Bulk.Run(app.Ctx, job)) })
	group.Wait()
}

// carrying returns the chunk of a campaign's copy that enrols a student's child in a school.
func carrying(student model.Student, schoolID int64) bulk.Chunk {
	return bulk.Chunk{Carried: []store.Cohort{{SchoolID: schoolID, Class: student.Class, StudentIDs: []int64{student.ID}}}}
}

func TestDeleteDuringAnImport(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		name string
		// prepare interrupts an import, and returns the student to delete.
		prepare     func(t *testing.T, app *apptest.App, campaign *model.Campaign) model.Student
		wantRecords int // of the child, in all campaigns
	}{
		{
			name: "pending check-ins",
			prepare: func(t *testing.T, app *apptest.App, campaign *model.Campaign) model.Student {
				student := app.Enrol(campaign, oneChild)[0]
				entry := model.Entry{Entry: scoring.Entry{Day: campaign.First, Kind: scoring.Attempt, Score: 10}, StudentID: student.ID}
				interruptImport(t, app, campaign.ID, bulk.Chunk{Attempts: []model.Entry{entry}})
				return student
			},
		},
		{
			name: "a pending move to a new class",
			prepare: func(t *testing.T, app *apptest.App, campaign *model.Campaign) model.Student {
				student := app.Enrol(campaign, oneChild)[0]
				moved := student
				moved.Class = "2班"
				interruptImport(t, app, campaign.ID, bulk.Chunk{Changed: []model.Student{moved}})
				return student
			},
		},
		{
			// A child with two unmerged records in the original can be in two chunks.
			name: "a copy that would enrol the child again",
			prepare: func(t *testing.T, app *apptest.App, campaign *model.Campaign) model.Student {
				original := app.Enrol(campaign, oneChild)[0]
				student := app.Roster(app.Copy(campaign, campaigns.Form{"slug": "next"}))[0]
				interruptImport(t, app, student.CampaignID, carrying(original, student.SchoolID))
				return student
			},
			wantRecords: 1,
		},
		{
			name: "a copy of this campaign that the guardian hasn't seen",
			prepare: func(t *testing.T, app *apptest.App, campaign *model.Campaign) model.Student {
				other := app.Enrol(app.Copy(campaign, campaigns.Form{"slug": "next"}), "东湖小学,1班,2,李四\n")[0]
				student := app.Enrol(campaign, oneChild)[0]
				interruptImport(t, app, other.CampaignID, carrying(student, other.SchoolID))
				return student
			},
		},
		{
			name: "a finished copy keeps the child",
			prepare: func(_ *testing.T, app *apptest.App, campaign *model.Campaign) model.Student {
				student := app.Enrol(campaign, oneChild)[0]
				app.Copy(campaign, campaigns.Form{"slug": "next"})
				return student
			},
			wantRecords: 1,
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
				student := tc.prepare(t, app, app.Campaign(nil))
				app.Must(app.Students.Delete(app.Ctx, student, true))
				app.Must(app.Bulk.Finish(app.Ctx))

				records, err := app.DB.StudentsOfChild(app.Ctx, student.ChildID)
				app.Must(err)
				if len(records) != tc.wantRecords {
					t.Errorf("the child has %d records, want %d", len(records), tc.wantRecords)
				}
				classes, err := app.DB.Classes(app.Ctx, student.SchoolID)
				app.Must(err)
				if len(classes) != 0 {
					t.Errorf("the school still has the classes %v", classes)
				}
			})
		})
	}
}

func TestDeleteNeedsAConfirmation(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	student := app.Enrol(campaign, oneChild)[0]
	apptest.Refused(t, app.Students.Delete(app.Ctx, student, false), "erase_unconfirmed")
	apptest.Refused(t, app.Students.DeleteEverywhere(app.Ctx, student, false), "erase_unconfirmed")
	if left := len(app.Roster(campaign)); left != 1 {
		t.Errorf("%d students are left, want 1", left)
	}
}

func TestADeletedChildLeavesNoTraceInSQLitesFiles(t *testing.T) {
	t.Parallel()
	const name = "欧阳子墨"
	app := apptest.Open(t, apptest.Stores{})
	student := app.Enrol(app.Campaign(nil), "东湖小学,1,001,"+name+"\n")[0]
	stored := func() (found bool) {
		files, err := filepath.Glob(filepath.Join(app.Config.DataDir, "daka.db*"))
		app.Must(err)
		for _, file := range files {
			content, err := os.ReadFile(file)
			app.Must(err)
			found = found || bytes.Contains(content, []byte(name))
		}
		return found
	}
	if !stored() {
		t.Fatal("the name isn't there to begin with")
	}
	app.Must(app.Students.Delete(app.Ctx, student, true))
	testenv.Eventually(t, "the name is gone", func() bool {
		app.Must(app.DB.TruncateWAL(app.Ctx))
		return !stored()
	})
}
