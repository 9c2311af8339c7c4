package onboarding_test

import (
	"encoding/csv"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/onboarding"
	"daka/services/testkit/apptest"
)

type fixture struct {
	*apptest.App
	campaign *model.Campaign
}

func newFixture(app *apptest.App) fixture { return fixture{App: app, campaign: app.Campaign(nil)} }

func (f fixture) plan(schoolID int64, file string) onboarding.Plan {
	f.T.Helper()
	plan, err := f.Onboarding.Plan(f.Ctx, access.Operator(), f.campaign.ID, onboarding.Source{File: []byte(file), SchoolID: schoolID})
	f.Must(err)
	return plan
}

func (f fixture) apply(schoolID int64, file string, digest confirm.Digest) error {
	source := onboarding.Source{File: []byte(file), SchoolID: schoolID}
	return f.Onboarding.Import(f.Ctx, access.Operator(), f.campaign.ID, source, confirm.To(digest))
}

// invitations returns the links by address.
func (f fixture) invitations() map[string]string {
	rows, err := csv.NewReader(strings.NewReader(f.CSV(func(out sheet.Writer) error {
		return f.Onboarding.ExportInvitations(f.Ctx, access.Operator(), f.Latest(f.campaign), onboarding.Audience{}, "", false, out)
	}))).ReadAll()
	f.Must(err)
	links := map[string]string{}
	for _, row := range rows[1:] {
		links[row[2]] = path.Base(row[3])
	}
	return links
}

func (f fixture) accept(token string) error {
	_, err := f.Accounts.Redeem(f.Ctx, token, "", "plum kettle on the roof")
	return err
}

func summary(plan onboarding.Plan) (lines []string) {
	for _, line := range plan.Lines {
		cells := append([]string{line.School.Name, line.School.District, line.Name, line.Login}, line.Classes...)
		lines = append(lines, strings.Join(cells, " "))
	}
	return lines
}

func TestSchoolsFilesAsOfficesWriteThemReadAlike(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	want := []string{"青禾小学 东湖区 周宁 zhou@example.com", "白露小学 东湖区 吴桐 wu@example.com", "南沙中学 南沙区  "}
	for name, file := range map[string]string{
		"plain": "school,district,coordinator,email\n青禾小学,东湖区,周宁,zhou@example.com\n白露小学,东湖区,吴桐,wu@example.com\n南沙中学,南沙区,,\n",
		"titled": "2026年阅读活动学校联系人名单\n\n序号,区县,学校名称,联系人,电话,邮箱\n1,东湖区,青禾小学,周宁,13900000001,zhou@example.com\n" +
			"2,东湖区,白露小学,吴桐,,wu@example.com\n3,南沙区,南沙中学,,,暂无\n4,,,,,\n,,……,,,\n合计：3所,,,,,\n",
		"district once":    "区县\t学校\t负责人\t电子邮箱\n东湖区\t青禾小学\t周宁\tzhou@example.com\n\t白露小学\t吴桐\twu@example.com\n南沙区\t南沙中学\n",
		"pasted addresses": "学校名称,区县,联系人,邮箱\n 青禾小学 ,东湖区,周宁,周宁 <Zhou@Example.com>;\n白露小学,东湖区,吴　桐,ｗｕ＠example。com\n南沙中学,南沙区,,/\n",
		"repeats": "学校名称,区县,联系人,邮箱\n青禾小学,东湖区,周宁,zhou@example.com\n青禾小学,东湖区,周宁,zhou@example.com\n" +
			"学校名称,区县,联系人,邮箱\n白露小学,东湖区,吴桐,mailto:wu@example.com\n南沙中学,南沙区,,\n南沙中学,,,\n",
	} {
		f.Case(t, name, func(t *testing.T) {
			if plan := f.plan(0, file); !slices.Equal(summary(plan), want) || len(plan.Problems) > 0 {
				t.Errorf("got %q, %v", summary(plan), plan.Problems)
			}
		})
	}
	f.Case(t, "names alone", func(t *testing.T) {
		if plan := f.plan(0, "学校名称\n青禾小学\n白露小学\n"); plan.NewSchools() != 2 || len(plan.Problems) > 0 {
			t.Errorf("a file of names alone gives %q, %v", summary(plan), plan.Problems)
		}
	})
}

func TestABadRowIsNamedAndNothingIsImported(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	for name, c := range map[string]struct{ row, key string }{
		"a QQ number":                 {row: "二小,东区,吴桐,87654321", key: "cell_not_email"},
		"half a domain":               {row: "二小,东区,吴桐,wu@qq", key: "cell_not_email"},
		"two addresses":               {row: "二小,东区,吴桐,a@example.com b@example.com", key: "cell_several_emails"},
		"no school":                   {row: ",东区,吴桐,wu@example.com", key: "cell_empty"},
		"one address for two schools": {row: "二小,东区,吴桐,zhou@example.com", key: "launch_two_schools"},
		"one school in two districts": {row: "一小,西区,吴桐,wu@example.com", key: "roster_two_districts"},
		"a long name":                 {row: strings.Repeat("长", 200) + ",东区,吴桐,wu@a.cn", key: "cell_too_long"},
	} {
		f.Case(t, name, func(t *testing.T) {
			file := "school,district,coordinator,email\n一小,东区,周宁,zhou@example.com\n三小,东区,,\n四小,东区,,\n" + c.row
			plan := f.plan(0, file)
			if len(plan.Problems) != 1 || plan.Problems[0].Key != c.key || plan.Problems[0].Row != 5 {
				t.Errorf("got %v, want %s in row 5", plan.Problems, c.key)
			}
			apptest.Refused(t, f.apply(0, file, plan.Digest()), c.key)
		})
	}
	if schools, err := f.DB.Schools(f.Ctx, f.campaign.ID); err != nil || len(schools) > 0 {
		t.Errorf("got %v, %v", schools, err)
	}
}

func TestImportingAgainDoublesNothingAndCorrectsAnAddress(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		const rows = "一小,东区,周宁,zhou@example.com\n二小,东区,吴桐,wrong@example.com\n"
		f := newFixture(app)
		f.Launch(f.campaign, rows)
		links := f.invitations()
		app.Case(t, "the same file changes nothing", func(t *testing.T) {
			again := f.Launch(f.campaign, rows)
			if again.NewSchools() != 0 || again.Count(onboarding.Unchanged) != 2 || !maps.Equal(links, f.invitations()) {
				t.Errorf("the second import did %+v", again)
			}
			f.Must(f.accept(links["zhou@example.com"]))
		})
		app.Case(t, "a corrected file withdraws the wrong address", func(t *testing.T) {
			plan := f.Launch(f.campaign, "一小,西区,郑好,zheng@example.com\n二小,,吴桐,wu@example.com\n")
			if len(plan.Withdrawals) != 1 || plan.Regrouped() != 1 {
				t.Errorf("got %+v", plan)
			}
			apptest.Refused(t, f.accept(links["wrong@example.com"]), "link_gone")
			want := "一小,西区,accepted,郑好; 周宁,zheng@example.com; zhou@example.com,yes,yes,0,0,0,0,0\n" +
				"二小,东区,invited,吴桐,wu@example.com,yes,no,0,0,0,0,0\n"
			if got := f.exported(nil); got != want {
				t.Errorf("got\n%s", got)
			}
		})
	})
}

func TestAPreviewThatNoLongerHoldsImportsNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	const file = "school,email\n一小,zhou@example.com\n"
	seen := f.plan(0, file).Digest()
	f.Launch(f.campaign, "一小,东区,吴桐,wu@example.com\n")
	apptest.Refused(t, f.apply(0, file, seen), "preview_changed")
}

func TestFrozenOrFinalBoardsTakeNewSchoolsButNoChangeOfDistrict(t *testing.T) {
	t.Parallel()
	for refusal, lock := range map[string]func(fixture){
		"frozen": func(f fixture) {
			f.Change(f.campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-09T12:00"})
		},
		"results_final": func(f fixture) {
			f.Clock.Set("2027-01-05T12:00:00+08:00")
			f.Finalise(f.campaign)
		},
	} {
		t.Run(refusal, func(t *testing.T) {
			t.Parallel()
			f := newFixture(apptest.Open(t, apptest.Stores{}))
			f.Launch(f.campaign, "一小,东区,,\n")
			const file = "school,district\n一小,西区\n"
			seenBefore := f.plan(0, file).Digest()
			lock(f)
			f.Launch(f.campaign, "二小,西区,,\n")
			apptest.Refused(t, f.plan(0, file).Problems.Err(), refusal)
			apptest.Refused(t, f.apply(0, file, seenBefore), refusal)
		})
	}
}

func TestInvitationsLastUntilTheCampaignBeginsOrTwoWeeks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ start, postponed, ends string }{
		"a start within two weeks": {"2026-12-12", "2026-12-12", "2026-12-24T12:00:00+08:00"},
		"a later start":            {"2027-03-01", "2027-03-01", "2027-03-01T00:00:00+08:00"},
		"a postponed start":        {"2026-12-12", "2027-02-01", "2027-02-01T00:00:00+08:00"},
	} {
		t.Run(name, func(t *testing.T) {
			app := apptest.Open(t, apptest.Stores{})
			f := fixture{App: app, campaign: app.Campaign(campaigns.Form{"start": c.start, "end": "2027-03-31"})}
			f.Launch(f.campaign, "一小,,,zhou@example.com\n二小,,,wu@example.com\n")
			links := f.invitations()
			f.Change(f.campaign, campaigns.Form{"start": c.postponed})
			f.Clock.Set(c.ends)
			apptest.Refused(t, f.accept(links["wu@example.com"]), "link_gone")
			f.Clock.Advance(-time.Second)
			f.Must(f.accept(links["zhou@example.com"]))
			f.Clock.Advance(time.Hour)
			f.Must(f.accept(f.invitations()["wu@example.com"]))
		})
	}
}

func TestTeachersFilesAsSchoolsWriteThemReadAlike(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app)
		school := f.Enrol(f.campaign, "一小,三年级1班,1,林小满\n一小,三年级2班,1,苏念\n二小,1班,1,白露")[0].SchoolID
		want := []string{"一小  周宁 zhou@example.com 三年级1班 三年级2班", "一小  吴桐 wu@example.com 四年级1班"}
		const file = "学校,年级,班级,教师,邮箱\n一小,三年级,1班,周宁,zhou@example.com\n一小,,2班,周宁,zhou@example.com\n一小,四年级,1班,吴桐,wu@example.com\n"
		for name, file := range map[string]string{
			"a list of classes":          "teacher,email,class\n周宁,zhou@example.com,\"三年级1班, 三年级2班\"\n吴桐,wu@example.com,四年级1班\n",
			"a row for each class":       "班主任名单\n班级,班主任,邮箱\n三(1)班,周宁,zhou@example.com\n3年级二班,周宁,ZHOU@example.com\n四年级1班,吴桐,wu@example.com\n",
			"classes that share a grade": "姓名,电子邮箱,任教班级\n周宁,zhou@example.com,三年级1、2班\n吴桐,wu@example.com,四年级1班\n",
			"classes in brackets":        "姓名,邮箱,班级\n周宁,zhou@example.com,三（1、2）班\n吴桐,wu@example.com,四年级1班\n",
			"classes with a slash":       "姓名,邮箱,班级\n周宁,zhou@example.com,三1/三2\n吴桐,wu@example.com,四年级1班\n",
			"a range of classes":         "姓名,邮箱,班级\n周宁,zhou@example.com,三年级1-2班\n吴桐,wu@example.com,四年级1班\n",
			"a column of grades":         file,
		} {
			app.Case(t, name, func(t *testing.T) {
				if plan := f.plan(school, file); !slices.Equal(summary(plan), want) || len(plan.Problems) > 0 {
					t.Errorf("got %q, %v", summary(plan), plan.Problems)
				}
			})
		}
		app.Case(t, "imported again", func(t *testing.T) {
			f.Must(f.apply(school, file, f.plan(school, file).Digest()))
			if again := f.plan(school, file); again.Count(onboarding.Unchanged) != 2 || len(f.invitations()) != 2 {
				t.Errorf("got %+v", again)
			}
		})
		for rows, key := range map[string]string{
			"二小,周宁,zhou@example.com,1班":                            "roster_other_school",
			"一小,周宁,zhou@example.com,":                              "cell_empty",
			"一小,周宁,zhou@example.com,三、四年级1班":                       "cell_classes_unclear",
			"一小,周宁,zhou@example.com,3月1日":                          "cell_became_date",
			"一小,周宁,a@example.com,三年级1班\n一小,吴桐,a@example.com,三年级2班": "launch_two_teachers",
		} {
			app.Case(t, key, func(t *testing.T) {
				apptest.Refused(t, f.plan(school, "school,teacher,email,class\n"+rows).Problems.Err(), key)
			})
		}
	})
}

func TestAnInviteeCannotChooseTheirOwnNameOrAddressAsAPassword(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	f.Launch(f.campaign, "一小,东区,阮楷岐,kq77@example.com\n")
	link := f.invitations()["kq77@example.com"]
	t.Run("weak passwords are refused", func(t *testing.T) {
		for _, password := range []string{"1234567890", "kq77@example.com", "ruankaiqi123"} {
			_, err := f.Accounts.Redeem(f.Ctx, link, "", password)
			apptest.Refused(t, err, "password_weak")
		}
	})
	f.Case(t, "thirty tries lock the link for a quarter of an hour", func(t *testing.T) {
		for range 27 {
			_, err := f.Accounts.Redeem(f.Ctx, link, "", "short")
			apptest.Refused(t, err, "password_length")
		}
		apptest.Refused(t, f.accept(link), "too_many_tries")
		f.Clock.Advance(15 * time.Minute)
		f.Must(f.accept(link))
	})
}

func TestAChangeOfDistrictRaisesTheRevision(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	f.Launch(f.campaign, "一小,东区,周宁,zhou@example.com\n")
	before := f.Latest(f.campaign).Revision
	f.Launch(f.campaign, "一小,西区,周宁,zhou@example.com\n")
	if after := f.Latest(f.campaign).Revision; after <= before {
		t.Errorf("the revision went from %d to %d", before, after)
	}
}
