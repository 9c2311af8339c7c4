package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/boards/rankings"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func TestPartnerReadsRanksAndCounts(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		p := newPartnerSite(t, app)
		var rows string
		var items []string
		for n := 1; n <= 10; n++ {
			rows += fmt.Sprintf("三小,1班,%d,赵%c生\n", n, '甲'+n)
			items = append(items, fmt.Sprintf(`{"school":"三小","student_no":"%d","score":%d}`, n, 100-n))
		}
		first := p.Consenting(p.Enrol(p.Campaign, rows)[3])
		p.post(partnerBatch(items...)).Is(http.StatusOK)
		p.Settle()
		reply := p.get("/students/rank?school=三小&student_no=2&neighbours=5&period=day").Hides(first.Name, `"rank":6`)
		reply.Shows("body", `{"rank":2,"score":98,"total":10`, `[{"rank":1,"name":"赵*生"`, `"score":98,"self":true`, `"rank":5`)
		p.get("/students/rank?school=三小&student_no=2&neighbours=0").Shows("body", `"neighbours":[]`)
		p.get("/students/rank?school=三小&student_no=2&neighbours=51").Is(http.StatusBadRequest)
		p.get("/students/rank?school=三小&student_no=99").Is(http.StatusNotFound)
		p.get("/daily-counts?from=2026-12-09&to=2026-12-11").Shows("body",
			`[{"day":"2026-12-09","checkins":0},{"day":"2026-12-10","checkins":10},{"day":"2026-12-11","checkins":0}]`)
		p.get("/daily-counts?from=2026-12-09&to=2026-12-08").Is(http.StatusBadRequest)
		for _, board := range []string{"students", "schools", "per-student"} {
			p.get("/boards/" + board + "/week?lang=en").Is(http.StatusOK)
		}
		p.get("/me/rank").Is(http.StatusUnauthorized)
		p.as(p.Student(first)).get("/me/rank").Shows("body", `"rank":1`)
	})
}

func TestPartnerDocumentListsEveryRoute(t *testing.T) {
	t.Parallel()
	p, parameter, served := newPartnerSite(t, apptest.Open(t, apptest.Stores{})), regexp.MustCompile(`:(\w+)`), 0
	for _, route := range p.Echo.Routes() {
		if !strings.HasPrefix(route.Path, "/api/v1") || route.Method == http.MethodHead {
			continue
		}
		served++
		path := p.document.Paths.Value(parameter.ReplaceAllString(route.Path, "{$1}"))
		if path == nil || path.GetOperation(route.Method) == nil {
			t.Errorf("%s %s isn't documented", route.Method, route.Path)
		}
	}
	if documented := p.document.Paths.Len(); documented != served {
		t.Errorf("%d routes are documented, but %d served", documented, served)
	}
}

func TestPartnerOnlyPublicReadsAllowOtherOrigins(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.Visitor().With("Origin", "https://news.example")
	for path, allowed := range map[string]string{
		webtest.BoardJSONPath: "*", "/api/v1/openapi.json": "*", webtest.BoardJSONPath + "?district=%00": "*",
		"/api/v1/campaigns/none/boards/students/day": "*",
		webtest.RankPath: "", partnerRoot + "/daily-counts": "", partnerRoot + "/checkins": "", "/api/v2": "",
	} {
		f.Case(path, func(_ *testing.T) {
			for _, method := range []string{http.MethodGet, http.MethodOptions} {
				reply := visitor.Send(method, path, "", nil)
				reply.HasHeader("Access-Control-Allow-Origin", allowed)
				if reply.Status >= http.StatusBadRequest {
					reply.HasHeader("Content-Type", "application/problem+json")
				}
			}
		})
	}
	visitor.Get(webtest.BoardJSONPath).HasHeader("Access-Control-Expose-Headers", "ETag, Retry-After")
	visitor.Send(http.MethodOptions, webtest.BoardJSONPath, "", nil).Is(http.StatusNoContent).HasHeader("Access-Control-Allow-Headers", "*")
	visitor.Get(partnerRoot+"/checkins").Is(http.StatusMethodNotAllowed).Says("body", "error.api_wrong_method")
}

func TestTheAPIDescribesEveryKindOfBoard(t *testing.T) {
	t.Parallel()
	kinds, err := json.Marshal(rankings.Kinds())
	testenv.Must(t, err)
	webtest.NewFixture(t, nil).Visitor().Get("/api/v1/openapi.json").Shows("body", strings.ReplaceAll(string(kinds), ",", ", "))
}
