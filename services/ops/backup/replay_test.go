package backup_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"daka/services"
	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/ops/backup"
	"daka/services/partner/readers"
	"daka/services/platform/confirm"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

const visitor = "192.0.2.1"

// site is an installation with three consenting students.
type site struct {
	*apptest.App
	t               *testing.T
	campaign        *model.Campaign
	zhang, li, wang model.Student
}

func newSite(t *testing.T, app *apptest.App) site {
	s := site{App: app, t: t, campaign: app.Campaign(nil)}
	all := app.Enrol(s.campaign, "一小,1班,S7001,张三丰\n一小,2班,S7002,李四\n二小,1班,S7003,王五\n")
	s.zhang, s.li, s.wang = app.Consenting(all[0]), app.Consenting(all[1]), app.Consenting(all[2])
	return s
}

func (s site) write(work func(*store.Tx) error) {
	s.t.Helper()
	s.Must(s.Catalog.Write(s.Ctx, work))
}

func (s site) backup() string {
	s.t.Helper()
	return place{Config: s.Config, t: s.t}.backup()
}

// restore loads a backup into a new installation on the site's kind of database.
func (s site) restore(path string, options backup.RestoreOptions) (site, backup.Report) {
	s.t.Helper()
	p := newPlace(s.t, "sqlite")
	if s.Config.DatabaseURL != "" {
		p = newPlace(s.t, "postgres")
	}
	p.clock, p.Now = s.Clock, s.Clock.Now
	report, err := services.Restore(s.t.Context(), p.Config, path, options)
	testenv.Must(s.t, err)
	same(s.t, report.Unknown, 0)
	s.App = p.open()
	return s, report
}

// names lists a campaign's students, with a star for a public name.
func (s site) names(campaign *model.Campaign) string {
	var names []string
	for _, student := range s.Roster(campaign) {
		if student.PublicName {
			student.Name += "*"
		}
		names = append(names, student.Name)
	}
	return strings.Join(names, " ")
}

func (s site) opens(code string) bool {
	_, err := s.Students.Identify(s.Ctx, code, visitor)
	return err == nil
}

func (s site) isSignedIn(student model.Student) bool {
	_, err := s.Students.Resume(s.Ctx, student.ID, student.SessionVersion)
	return err == nil
}

func (s site) invite(email string, classes ...string) (token string) {
	s.t.Helper()
	handover, err := s.Accounts.InviteToSchool(s.Ctx, access.Operator(),
		accounts.Invitation{CampaignID: s.campaign.ID, SchoolID: s.zhang.SchoolID, Login: email, Classes: classes})
	s.Must(err)
	return handover.Token
}

func (s site) redeem(token, password string) accounts.Session {
	s.t.Helper()
	session, err := s.Accounts.Redeem(s.Ctx, token, "", password)
	s.Must(err)
	return session
}

func (s site) admits(email, password string) bool {
	_, err := s.Accounts.SignIn(s.Ctx, email, password, visitor)
	return err == nil
}

func (s site) notesIn(dir string) string {
	return filepath.Join(dir, "notes-"+s.Installation.ID+".jsonl")
}

func repeated(report backup.Report, act store.Act) backup.Repeated {
	for _, r := range report.Repeated {
		if r.Act == act {
			return r
		}
	}
	return backup.Repeated{}
}

func TestARestoreRepeatsWhatWasTakenFromChildren(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newSite(t, app)
		next := s.Copy(s.campaign, nil)
		for _, student := range s.Roster(next) {
			s.Consenting(student)
		}
		s.Must(s.Students.SetPublicName(s.Ctx, s.wang, false)) // before the backup, and given again
		s.Consenting(s.Roster(s.campaign)[2])
		path := s.backup()
		s.Must(s.Students.DeleteEverywhere(s.Ctx, s.zhang, true))
		s.Must(s.Students.SetPublicName(s.Ctx, s.li, false))
		s.Must(s.Classes.ReissueCode(s.Ctx, access.Operator(), s.campaign.ID, s.li.ID))

		back, report := s.restore(path, backup.RestoreOptions{})
		back.Case(t, "a deletion and a withdrawn name hold in every campaign", func(t *testing.T) {
			same(t, back.names(s.campaign), "李四 王五*")
			same(t, back.names(next), "李四 王五")
			same(t, back.opens(s.Code(s.zhang)) || back.isSignedIn(s.zhang), false)
			same(t, repeated(report, store.StudentDeleted).Count, 2)
		})
		back.Case(t, "a replaced code stays replaced", func(t *testing.T) {
			same(t, back.opens(s.Code(s.li)) || back.isSignedIn(s.li), false)
			same(t, back.opens(back.Code(back.Roster(s.campaign)[0])), true)
			same(t, repeated(report, store.CodeReplaced).Count, 1)
		})
		back.Case(t, "another child's code and session still work", func(t *testing.T) {
			same(t, back.opens(s.Code(s.wang)) && back.isSignedIn(s.wang), true)
		})
		t.Run("the notes name nobody", func(t *testing.T) {
			notes := string(read(t, s.notesIn(s.Config.DataDir)))
			for _, private := range []string{"张三丰", "李四", "S7001", "一小", s.Code(s.li)} {
				same(t, strings.Contains(notes, private), false)
			}
		})
	})
}

func TestARestoreRepeatsWhatWasTakenFromStaff(t *testing.T) {
	t.Parallel()
	const first, second = "plum kettle under ninety bridges", "ochre lantern beside eleven ferries"
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, operator := newSite(t, app), access.Operator()
		stays := s.redeem(s.invite("stays@example.com", "1班", "2班"), first)
		leaves := s.redeem(s.invite("leaves@example.com", "1班"), first)
		forgets := s.redeem(s.invite("forgets@example.com", "1班"), first)
		link := s.invite("late@example.com", "1班")
		path := s.backup()
		s.Must(s.Accounts.RemoveFromSchool(s.Ctx, operator, s.campaign.ID, s.zhang.SchoolID, stays.StaffID, "2班"))
		s.Must(s.Accounts.Remove(s.Ctx, operator, leaves.StaffID))
		reset, err := s.Accounts.Reset(s.Ctx, operator, forgets.StaffID)
		s.Must(err)
		s.redeem(reset.Token, second)
		s.redeem(link, second)
		later, err := s.Accounts.SignIn(s.Ctx, "stays@example.com", first, visitor)
		s.Must(err)

		back, report := s.restore(path, backup.RestoreOptions{})
		t.Run("every session ends", func(t *testing.T) {
			for _, session := range []accounts.Session{stays, leaves, forgets, later} {
				if _, err := back.Accounts.Resume(s.Ctx, session); err == nil {
					t.Errorf("session %v outlived the restore", session)
				}
			}
		})
		t.Run("only an unchanged password admits", func(t *testing.T) {
			same(t, back.admits("stays@example.com", first), true)
			same(t, back.admits("forgets@example.com", second), false)
			same(t, back.admits("leaves@example.com", first) || back.admits("forgets@example.com", first), false)
		})
		back.Case(t, "a withdrawn class stays withdrawn", func(t *testing.T) {
			grants, err := back.DB.Grants(s.Ctx, stays.StaffID)
			back.Must(err)
			same(t, len(grants) == 1 && grants[0].Class == "1班", true)
		})
		t.Run("a used link stays used", func(t *testing.T) {
			if _, err := back.Accounts.Link(s.Ctx, link); err == nil {
				t.Error("a used link works again")
			}
		})
		back.Case(t, "those who changed their password are listed, and can reset it", func(t *testing.T) {
			listed := slices.Sorted(slices.Values(repeated(report, store.PasswordChanged).Subjects))
			same(t, fmt.Sprint(listed), "[forgets@example.com late@example.com]")
			reset, err := back.Accounts.Reset(s.Ctx, operator, forgets.StaffID)
			back.Must(err)
			back.redeem(reset.Token, second)
		})
		t.Run("the notes name nobody", func(t *testing.T) {
			same(t, strings.Contains(string(read(t, s.notesIn(s.Config.DataDir))), "example.com"), false)
		})
	})
}

func TestARestoreRepeatsAVoidedPasswordAndAWithdrawnClass(t *testing.T) {
	t.Parallel()
	const password = "plum kettle under ninety bridges"
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	promoted := s.redeem(s.invite("promoted@example.com", "1班"), password).StaffID
	teacher := s.redeem(s.invite("teacher@example.com", "1班", "2班"), password).StaffID
	s.write(func(tx *store.Tx) error {
		s.Must(tx.NoteLinkMaker(s.Ctx, promoted, model.UnknownMaker))
		return tx.NoteLinkMaker(s.Ctx, teacher, promoted)
	})
	path := s.backup()
	handover, err := s.Accounts.InviteAdministrator(s.Ctx, access.Operator(), "promoted@example.com", "")
	s.Must(err)
	same(t, handover.Voided, true)
	s.write(func(tx *store.Tx) error { return tx.DropClasses(s.Ctx, teacher, s.zhang.SchoolID, []string{"2班"}) })

	back, _ := s.restore(path, backup.RestoreOptions{})
	t.Run("the password stays void", func(t *testing.T) {
		same(t, back.admits("promoted@example.com", password), false)
	})
	s.Case(t, "the class stays withdrawn", func(t *testing.T) {
		grants, err := back.DB.Grants(s.Ctx, teacher)
		s.Must(err)
		same(t, len(grants) == 1 && grants[0].Class == "1班", true)
	})
	s.Case(t, "a link's maker stays unknown", func(t *testing.T) {
		staff, err := back.DB.Staff(s.Ctx, teacher)
		s.Must(err)
		same(t, staff.LinkMaker, model.UnknownMaker)
	})
}

func TestARestoreRepeatsWhatWasDoneToSecondFactors(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, ids := newSite(t, app), map[string]int64{}
		s.write(func(tx *store.Tx) error {
			for _, name := range []string{"lost", "used", "added"} {
				staff, err := tx.SaveStaff(s.Ctx, name+"@example.com", "hash", true)
				s.Must(err)
				ids[name] = staff.ID
			}
			s.Must(tx.AddSecondFactor(s.Ctx, ids["lost"], []byte("secret"), 0))
			s.Must(tx.AddSecondFactor(s.Ctx, ids["used"], []byte("secret"), 0))
			return tx.SetRecoveryCodes(s.Ctx, ids["used"], [][]byte{[]byte("one"), []byte("two")})
		})
		uses := func(s site, code string) (valid bool) {
			s.write(func(tx *store.Tx) (err error) {
				valid, err = tx.UseRecoveryCode(s.Ctx, ids["used"], []byte(code))
				return err
			})
			return valid
		}
		path := s.backup()
		s.Must(s.Accounts.RemoveSecondFactor(s.Ctx, access.Operator(), ids["lost"]))
		uses(s, "one")
		s.write(func(tx *store.Tx) error {
			s.Must(tx.AddSecondFactor(s.Ctx, ids["added"], []byte("secret"), 0))
			return tx.RequireSecondFactor(s.Ctx, true)
		})

		back, report := s.restore(path, backup.RestoreOptions{})
		s.Case(t, "a removed factor stays removed", func(t *testing.T) {
			lost, err := back.DB.Staff(s.Ctx, ids["lost"])
			s.Must(err)
			same(t, lost.SecondFactor, false)
		})
		back.Case(t, "a used recovery code stays used", func(t *testing.T) {
			same(t, !uses(back, "one") && uses(back, "two"), true)
		})
		t.Run("those who added a factor are listed", func(t *testing.T) {
			same(t, fmt.Sprint(repeated(report, store.SecondFactorAdded).Subjects), "[added@example.com]")
		})
		s.Case(t, "a second factor stays required", func(t *testing.T) {
			settings, err := back.DB.SiteSettings(s.Ctx)
			s.Must(err)
			same(t, settings.SecondFactorRequired, true)
		})
	})
}

func TestARestoreRepeatsWhatWasTakenFromPartnersAndLinks(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, operator := newSite(t, app), access.Operator()
		s.Change(s.campaign, campaigns.Form{"joining": string(model.ByLink)})
		token, err := s.Partners.CreateKey(s.Ctx, operator, s.campaign.ID, "晚报")
		s.Must(err)
		partner, err := s.Partners.Admit(s.Ctx, s.campaign, token)
		s.Must(err)
		endpoint, err := s.Webhooks.Register(s.Ctx, operator, s.campaign.ID, "https://partner.example/daka", outbox.Events()...)
		s.Must(err)
		s.Must(s.SiteSettings.SaveRootFile(s.Ctx, operator, "MP_verify_invented.txt", "invented"))
		reader := readers.Reader{Scope: partner.Key().Partner.ReaderScope, ID: "1001"}
		for _, student := range []model.Student{s.zhang, s.li, s.wang} {
			s.Must(s.Readers.Link(s.Ctx, partner.Key().Partner, reader.ID, student, true))
		}
		linksOf := func(s site, student model.Student) []model.ReaderLink {
			links, err := s.DB.LinksOfChild(s.Ctx, student.ChildID)
			s.Must(err)
			return links
		}
		path := s.backup()
		_, err = s.Readers.Unlink(s.Ctx, s.zhang, linksOf(s, s.zhang)[0].ID)
		s.Must(err)
		s.Must(s.Students.SignOutEverywhere(s.Ctx, s.li))
		s.Must(s.Readers.SetReminder(s.Ctx, s.wang, linksOf(s, s.wang)[0].ID, false, reader))
		s.Must(s.Partners.RevokeKey(s.Ctx, operator, s.campaign.ID, partner.Key().ID))
		s.Must(s.Webhooks.Remove(s.Ctx, operator, s.campaign.ID, endpoint))
		s.Must(s.SiteSettings.DeleteRootFile(s.Ctx, operator, "MP_verify_invented.txt"))
		s.Must(s.Schools.ReplaceJoinLink(s.Ctx, operator, s.campaign.ID, s.zhang.SchoolID))
		s.Change(s.campaign, campaigns.Form{"joining": string(model.RosterOnly)})

		back, _ := s.restore(path, backup.RestoreOptions{})
		t.Run("a revoked key stays revoked", func(t *testing.T) {
			if _, err := back.Partners.Admit(s.Ctx, s.campaign, token); err == nil {
				t.Error("a revoked key works again")
			}
		})
		back.Case(t, "readers stay unlinked, and a reminder off", func(t *testing.T) {
			same(t, back.isSignedIn(s.zhang) || back.isSignedIn(s.li), false)
			same(t, len(linksOf(back, s.zhang))+len(linksOf(back, s.li)), 0)
			same(t, linksOf(back, s.wang)[0].Remind, false)
		})
		back.Case(t, "joining stays closed", func(t *testing.T) {
			same(t, back.Latest(s.campaign).Joining, model.RosterOnly)
		})
		want, got := contents(t, s.backup()), contents(t, back.backup())
		t.Run("removed endpoints, files and links stay removed", func(t *testing.T) {
			for _, table := range []string{"webhook_endpoints", "root_files", "schools", "partner_keys", "restore_notes"} {
				same(t, fmt.Sprint(got[table]), fmt.Sprint(want[table]))
			}
		})
	})
}

func TestARestoreRepeatsAPurge(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newSite(t, app)
		s.History(s.campaign, "一小,S7001,2026-12-02,7\n")
		running := s.backup()
		s.Clock.Advance(40 * 24 * time.Hour)
		s.Finalise(s.campaign)
		final := s.backup()
		s.Must(s.Results.Purge(s.Ctx, access.Operator(), s.campaign.ID, "read"))
		s.Must(s.Results.FinishPurges(s.Ctx))
		for name, c := range map[string]struct {
			path   string
			purged bool
		}{"from before the results": {path: running}, "from after them": {path: final, purged: true}} {
			t.Run(name, func(t *testing.T) {
				s := s
				s.t = t
				back, report := s.restore(c.path, backup.RestoreOptions{})
				same(t, back.names(s.campaign), "")
				same(t, back.Latest(s.campaign).Purged(), c.purged)
				same(t, repeated(report, store.CampaignPurged).Count, 1)
				same(t, strings.Contains(unpack(t, back.backup()), "张三丰"), false)
			})
		}
	})
}

func TestARestoreRepeatsACampaignsDeletion(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	path := s.backup()
	s.write(func(tx *store.Tx) error { return tx.DeleteCampaign(s.Ctx, s.campaign.ID) })
	back, _ := s.restore(path, backup.RestoreOptions{})
	tables := contents(t, back.backup())
	same(t, len(tables["campaigns"])+len(tables["children"]), 0)
}

func TestAMergerIsNoDeletionButADeletionCoversTheMergedRecord(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	path := s.backup()
	s.Must(s.Records.Merge(s.Ctx, access.Operator(), s.campaign.ID, s.li.ID, s.zhang.ID, confirm.Anything()))
	back, _ := s.restore(path, backup.RestoreOptions{})
	same(t, back.names(s.campaign), "张三丰* 李四* 王五*")
	s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
	back, _ = s.restore(path, backup.RestoreOptions{})
	same(t, back.names(s.campaign), "王五*")
}

func TestALinkThatAMergerDroppedStaysGone(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, operator := newSite(t, app), access.Operator()
		token, err := s.Partners.CreateKey(s.Ctx, operator, s.campaign.ID, "晚报")
		s.Must(err)
		partner, err := s.Partners.Admit(s.Ctx, s.campaign, token)
		s.Must(err)
		for _, student := range []model.Student{s.zhang, s.li, s.wang} {
			s.Must(s.Readers.Link(s.Ctx, partner.Key().Partner, "1001", student, false))
		}
		path := s.backup()
		s.Must(s.Records.Merge(s.Ctx, operator, s.campaign.ID, s.li.ID, s.zhang.ID, confirm.Anything()))
		links, err := s.DB.LinksOfChild(s.Ctx, s.zhang.ChildID)
		s.Must(err)
		_, err = s.Readers.Unlink(s.Ctx, s.zhang, links[0].ID)
		s.Must(err)

		back, _ := s.restore(path, backup.RestoreOptions{})
		links, err = back.DB.LinksOfReader(s.Ctx, links[0].ReaderHash)
		s.Must(err)
		same(t, len(links) == 1 && links[0].ChildID == s.wang.ChildID, true)
	})
}

// leaveImport commits an import of one student, and dies before it writes them.
func (s site) leaveImport(campaign *model.Campaign, name string) {
	added := model.Student{School: "一小", Class: "1班", Number: "S7004", NumberHash: "S7004", Name: name, EncryptedCode: []byte("code")}
	var importer sync.WaitGroup
	importer.Go(func() {
		s.t.Errorf("the import survived, with %v", s.Bulk.Run(s.Ctx, bulk.Job{
			CampaignID: campaign.ID,
			Chunks:     slices.Values([]bulk.Chunk{{}, {Added: []model.Student{added}}}),
			Commit:     func(*store.Tx) error { return nil },
			Progress:   func(int, int) { runtime.Goexit() },
		}))
	})
	importer.Wait()
}

func TestAChildWhoWasBeingImportedDuringTheBackupStaysDeleted(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newSite(t, app)
		s.leaveImport(s.campaign, "赵六")
		path := s.backup()
		s.Must(s.Bulk.Finish(s.Ctx))
		roster := s.Roster(s.campaign)
		s.Must(s.Students.Delete(s.Ctx, roster[slices.IndexFunc(roster, func(s model.Student) bool { return s.Name == "赵六" })], true))

		back, _ := s.restore(path, backup.RestoreOptions{})
		s.Must(back.Bulk.Finish(s.Ctx))
		same(t, back.names(s.campaign), "张三丰* 李四* 王五*")
	})
}

func TestARepeatedPurgeDropsTheCampaignsUnwrittenImports(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	s := site{App: app, t: t, campaign: app.Campaign(nil)}
	s.leaveImport(s.campaign, "赵六")
	s.Must(s.DB.TruncateWAL(s.Ctx))
	p := newPlace(t, "sqlite")
	s.Must(os.CopyFS(p.DataDir, os.DirFS(s.Config.DataDir)))
	s.Must(s.Bulk.Finish(s.Ctx))
	s.Clock.Advance(40 * day)
	s.Finalise(s.campaign)
	s.Must(s.Results.Purge(s.Ctx, access.Operator(), s.campaign.ID, "read"))

	s.Must(os.WriteFile(s.notesIn(p.DataDir), read(t, s.notesIn(s.Config.DataDir)), 0o600))
	s.App = p.open()
	s.Must(s.Bulk.Finish(s.Ctx))
	same(t, s.names(s.campaign), "")
}

func TestAnImportThatCannotBeFinishedStopsNoBackup(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	s.leaveImport(s.campaign, "赵六")
	place{Config: s.Config, t: t}.exec(`UPDATE import_chunks SET body = x'ff'`)
	tables := contents(t, s.backup())
	same(t, fmt.Sprint(len(tables["students"]), len(tables["import_chunks"])), "3 1")
}

func TestADeletionByMistakeCanBeLeftOut(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	path := s.backup()
	s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
	notes, err := s.DB.RestoreNotes(s.Ctx)
	s.Must(err)
	s.Must(s.Students.Delete(s.Ctx, s.li, true))
	back, _ := s.restore(path, backup.RestoreOptions{Except: []string{notes[0].ID}})
	back.Case(t, "by its note's id", func(t *testing.T) {
		same(t, back.names(s.campaign), "张三丰* 王五*")
	})
	t.Run("an unknown id is refused", func(t *testing.T) {
		p := newPlace(t, "sqlite")
		_, err := services.Restore(s.Ctx, p.Config, path, backup.RestoreOptions{Except: []string{"typo"}})
		refused(t, err, `no note after this backup has the id "typo"`)
		p.isUntouched()
	})
}
