package staff_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
	"daka/views"
)

// manySchools adds 60 schools to a fixture, and returns the IDs of all by name.
func manySchools(f webtest.Fixture) map[string]string {
	rows := "青禾小学,三年级2班,1,林小满\n青禾小学,三(1)班,1,苏念\n青禾小学东校区,三年级2班,1,白露\n长安中学,初一1班,1,Li Ming\n"
	var others strings.Builder
	for number := range 57 {
		fmt.Fprintf(&others, "黎明%d校,1班,1,学生\n", number)
	}
	f.Enrol(f.Campaign, others.String()+rows)
	ids := map[string]string{}
	for _, student := range f.Roster(f.Campaign) {
		ids[student.School] = views.ID(student.SchoolID)
	}
	return ids
}

func TestSchoolsArePickedByTyping(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin, desk := f.Administrator(), webtest.AdminPath
	admin.Get(desk+"/statistics").Shows("select#statistics_school", "一小", "二小")
	ids := manySchools(f)
	f.Settle()
	typed := func(path, text string) *webtest.Reply {
		return admin.Get(desk + path + "school_name=" + url.QueryEscape(text))
	}
	wantBox := func(t *testing.T, reply *webtest.Reply, want string) {
		t.Helper()
		if got := reply.Is(http.StatusOK).Hides("黎明56校").Find("input[name=school_name]").AttrOr("value", "no box"); got != want {
			t.Errorf("%s: the box holds %q, want %q", reply.Address, got, want)
		}
	}
	for _, path := range []string{"/statistics", "/statistics/arrivals", "/report", "/claims", "/embed"} {
		f.Case(path, func(t *testing.T) {
			wantBox(t, typed(path+"?", "changan").IsAt(desk+path+"?school="+ids["长安中学"]), "长安中学")
			wantBox(t, typed(path+"?", "青禾小学"), "青禾小学")
			wantBox(t, typed(path+"?", " ").IsAt(desk+path), "")
			typed(path+"?", "nowhere").Is(http.StatusBadRequest).Says("main", "school_picker.none", "Value", "nowhere")
		})
	}
	f.Case("several match", func(t *testing.T) {
		offer := typed("/statistics?from=2026-12-02&", "qhxx").Is(http.StatusOK).Shows("#matches", "青禾小学 青禾小学东校区")
		if kept := offer.Find("#matches [name=from]").AttrOr("value", ""); kept != "2026-12-02" {
			t.Errorf("the date became %q", kept)
		}
		typed("/statistics?", "liming").Says("main", "school_picker.more").Hides("黎明56校")
	})
	f.Case("merge", func(t *testing.T) {
		wantBox(t, admin.Get(desk+"/schools/"+ids["青禾小学"]), "")
		merge := "/schools/" + ids["青禾小学"] + "/merge?"
		typed(merge, "qinghe").IsAt(desk + merge + "into=" + ids["青禾小学东校区"])
	})
	f.Case("move", func(t *testing.T) {
		record := admin.Get(desk + "/students/" + views.ID(f.Wang.ID))
		wantBox(t, record, "二小")
		asked := record.Submit("#move", "school_name", "cazx", "class", "初一1班", "reason", "转学").Shows("#matches", "长安中学")
		wantBox(t, admin.Get(record.Address), "二小")
		moved := asked.Submit("#matches", "school", ids["长安中学"])
		wantBox(t, moved, "长安中学")
		wantBox(t, moved.Submit("#move", "class", "初一1班", "reason", "转班", "school_name", "一小"), "一小")
	})
	f.Case("roster", func(*testing.T) {
		paste := func(school string) *webtest.Reply {
			return admin.Upload(desk+"/roster", "file", []byte("班级,姓名\n四年级1班,周小宁\n"), "school_name", school)
		}
		asked := paste("cazx").Says("#matches", "school_picker.new", "Value", "cazx")
		asked.Submit("#matches", "school", "长安中学").Shows("main", "周小宁", "长安中学").Hides("cazx")
		paste("新桥小学").Shows("main", "周小宁", "新桥小学")
	})
	for _, path := range []string{"/schools", "/classes", "/launch", "/enrolment"} {
		f.Case("the list at "+path, func(*testing.T) {
			admin.Get(desk+path+"?q=qinghe").Shows("main", "青禾小学东校区").Hides("黎明0校")
		})
	}
	f.Case("nobody is offered a school beyond their scope", func(*testing.T) {
		f.District(f.Campaign, f.Zhang.SchoolID, "东区")
		observer := f.WithCampaignRole("o@example.com", model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Observer, District: "东区"})
		for _, visitor := range []*webtest.Visitor{observer, f.Staff("c@example.com", f.Zhang.SchoolID)} {
			for _, path := range []string{"/statistics", "/report"} {
				visitor.Get(desk + path + "?school_name=qinghe").Is(http.StatusBadRequest).Hides("青禾")
			}
		}
	})
}

func TestOneSearchFindsSchoolsClassesAndChildren(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		manySchools(f)
		found := func(visitor *webtest.Visitor, query string) string {
			reply := visitor.Get(webtest.AdminPath + "/students?q=" + url.QueryEscape(query)).Is(http.StatusOK)
			return reply.Text("#found-schools .title") + "|" + reply.Text("#found-classes li > div") + "|" +
				reply.Text("#found li:first-child .title")
		}
		const both = "|三年级2班 青禾小学 三年级2班 青禾小学东校区|林小满"
		admin := f.Administrator()
		for query, want := range map[string]string{
			"qhxx": "青禾小学 青禾小学东校区||", "长安": "长安中学||Li Ming", "青禾 三2": both, "青禾三2": both, "qinghe 3-2": both,
			"青禾 三年级 1班": "|三(1)班 青禾小学|苏念", "qinghe 白露": "||白露", "向日葵": "|向日葵班 一小|张三丰",
		} {
			f.Case(query, func(t *testing.T) {
				if got := found(admin, query); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
		if got := found(admin, "Li Ming"); !strings.HasSuffix(got, "||Li Ming") {
			t.Errorf("a name that sounds like a school finds %q", got)
		}
		teacher := f.Staff("t@example.com", f.Wang.SchoolID, "别的班")
		for _, query := range []string{"qinghe", "青禾 三2", "蒲公英", "erxiao 王五"} {
			if got := found(teacher, query); got != "||" {
				t.Errorf("%q finds %q for a teacher of another class", query, got)
			}
		}
	})
}
