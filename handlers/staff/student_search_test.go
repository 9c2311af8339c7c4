package staff_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestStudentSearch(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		const nationalID = "11010120180101123X" // invented
		f := webtest.FixtureOn(t, app, nil)
		f.Enrol(f.Campaign, "二小,一班,A_1,张三\n二小,一班,5%!,Émile Roy\n一小,一班,"+nationalID+",赵六\n")
		f.Enrol(f.App.Campaign(campaigns.Form{"slug": "other"}), "一小,一班,1,张别\n")
		wantFound := func(t *testing.T, visitor *webtest.Visitor, query, want string) {
			t.Helper()
			reply := visitor.Get("/admin/campaigns/read/students?q=" + url.QueryEscape(query)).Is(http.StatusOK)
			if got := reply.Text("#found .title"); got != want {
				t.Errorf("%q finds %q, want %q", query, got, want)
			}
		}
		admin := f.Administrator()
		for query, want := range map[string]string{
			"张三": "张三 张三丰", "张　一小": "张三丰", "李 四": "李四", "ｓ7003": "王五", "蒲公英": "王五",
			"_": "张三", "%": "Émile Roy", "!": "Émile Roy", `\`: "", "'": "", "ROY Émile": "Émile Roy", "émile": "",
			nationalID: "赵六", "110101 20180101 123x": "赵六", "一小 " + nationalID: "赵六", "123X": "赵六", "22010120180101123X": "",
		} {
			f.Case(query, func(t *testing.T) {
				wantFound(t, admin, query, want)
			})
		}
		wantFound(t, f.Staff("c@example.com", f.Zhang.SchoolID), "", "张三丰 李四 赵六")
		teacher := f.Staff("t@example.com", f.Zhang.SchoolID, "一班", "二班")
		wantFound(t, teacher, "", "赵六")
		wantFound(t, teacher, "张", "")
		admin.Get("/admin/campaigns/read/students?q=a+b+c+d+e+f+g+h+i").Is(http.StatusBadRequest).
			Says(".error", "error.search_too_many_words", "Max", 8)

		var rows strings.Builder
		for number := range 51 {
			fmt.Fprintf(&rows, "三小,一班,%d,学生%d\n", number+1, number+1)
		}
		f.Enrol(f.Campaign, rows.String())
		next := admin.Get("/admin/campaigns/read/students?q=" + url.QueryEscape("三小")).Hides("学生51").Find("[rel=next]")
		admin.Get(next.AttrOr("href", "")).Shows("#found", "学生51").Hides("学生50", `rel="next"`)
	})
}

func TestOneSlipIsAClickFromTheSearchAndTheRecord(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher := f.Staff("teacher@example.com", f.Zhang.SchoolID, "向日葵班")
	found := teacher.Get(webtest.AdminPath + "/students?q=S7001")
	for _, slip := range []string{found.Link("#found .link"), teacher.Get(found.Link("#found .title")).Link("#slip")} {
		teacher.Get(slip).Shows(".slip", "张三丰").Hides("李四")
	}
}
