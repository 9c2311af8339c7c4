package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestPartnerGetsAResultPerItem(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		p := newPartnerSite(t, app)
		p.Enrol(p.Campaign, "三小,1班,7,赵一\n三小,2班,7,钱二\n三小,1班,11010120150101123X,孙三\n")
		stranger := p.Enrol(p.App.Campaign(campaigns.Form{"slug": "other"}), "一小,1班,1,别处生")[0]
		p.Administrator().Post(fmt.Sprintf("/admin/campaigns/read/students/%d/disqualify", p.Wang.ID), "reason", "Invented").Is(http.StatusOK)
		var items, results []string
		for _, c := range [][2]string{
			{partnerZhang, `"accepted"`},
			{`{"school":" 一小","student_no":"ｓ7001","score":null}`, `"already_checked_in"`},
			{`{"school":"一小","student_no":"S7001","score":30}`, `"accepted"`},
			{`{"school":"一小","student_no":"S7001","score":0}`, `"accepted"`},
			{`{"code":"` + p.Code(p.Li) + `"}`, `"accepted"`},
			{`{"code":"` + p.Code(p.Wang) + `"}`, `"disqualified"`},
			{`{"code":"` + p.Code(stranger) + `"}`, `"unknown_student"`},
			{`{"code":"oops"}`, `"unknown_student"`},
			{`{"school":"九小","student_no":"7"}`, `"unknown_student"`},
			{`{"school":"三小","student_no":"7"}`, `"unknown_student","ambiguous":true`},
			{`{"school":"三小","student_no":"7","class":"2班"}`, `"accepted"`},
			{`{"school":"三小","student_no":"11010120140202123X"}`, `"unknown_student"`},
			{`{"school":"三小","student_no":"11010120150101123x"}`, `"accepted"`},
		} {
			items, results = append(items, c[0]), append(results, `{"result":`+c[1]+`}`)
		}
		p.post(partnerBatch(items...)).Shows("body", `{"day":"2026-12-10","results":[`+strings.Join(results, ",")+`]}`)
		p.WantEntries(p.Wang, 0)
		p.Settle()
		p.get("/students/rank?school=一小&student_no=S7001").Shows("body", `{"rank":1,"score":30,"total":4`)
		p.with("Student-Code", p.Code(p.Li)).get("/students/rank").Shows("body", `{"rank":2,"score":10,`)
		p.with("Student-Code", p.Code(p.Wang)).get("/students/rank").Shows("body", `{"rank":null`)
		p.get("/students/rank?school=三小&student_no=7").Is(http.StatusBadRequest).Shows("body", "partner_ambiguous_student")
		p.Clock.Set("2027-01-01T00:00:00+08:00")
		p.post(partnerZhang).Shows("body", `"closed"`)
		p.WantEntries(p.Zhang, 3)
	})
}

func TestPartnersAddFiftyAttemptsToAStudentsDay(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		const low, high = `{"school":"一小","student_no":"S7001","score":30}`, `{"school":"一小","student_no":"S7001","score":99}`
		p := newPartnerSite(t, app)
		p.Student(p.Consenting(p.Zhang)).Get(webtest.MePath).Submit(webtest.CheckInForm) // the child's own tap uses none up
		var group sync.WaitGroup
		var accepted atomic.Int64
		for range 4 {
			group.Go(func() {
				accepted.Add(int64(strings.Count(p.post(partnerBatch(slices.Repeat([]string{low}, 20)...)).Body, `"accepted"`)))
			})
		}
		group.Wait()
		if accepted.Load() != 50 {
			t.Errorf("%d of 80 attempts were accepted, want 50", accepted.Load())
		}
		p.post(partnerBatch(high, partnerZhang, `{"code":"`+p.Code(p.Li)+`","score":5}`)).
			Shows("body", `[{"result":"no_attempts_left"},{"result":"already_checked_in"},{"result":"accepted"}]`)
		p.WantEntries(p.Zhang, 51)
		p.Settle()
		p.get("/students/rank?school=一小&student_no=S7001").Shows("body", `"score":30`)

		p.Clock.Advance(24 * time.Hour)
		p.post(high).Shows("body", `"accepted"`)
	})
}

func TestPartnerRetryAddsNothing(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		const scored = `{"school":"一小","student_no":"S7001","score":30}`
		p := newPartnerSite(t, app).with("Idempotency-Key", "first")
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() { p.post(scored).Shows("body", `{"day":"2026-12-10","results":[{"result":"accepted"}]}`) })
		}
		group.Wait()
		sweepAfter := func(wait time.Duration) {
			p.Clock.Advance(wait)
			p.Must(p.DB.Write(p.Ctx, func(tx *store.Tx) error { return tx.Sweep(p.Ctx, p.Clock.Now()) }))
		}
		sweepAfter(47 * time.Hour)
		p.post(scored).Shows("body", "2026-12-10").HasHeader("Idempotent-Replayed", "true")
		p.post(partnerZhang).Is(http.StatusConflict).Shows("body", "partner_idempotency_key_reused")
		p.WantEntries(p.Zhang, 1)
		sweepAfter(time.Hour)
		p.post(scored).Shows("body", "2026-12-12", "accepted")
		p.WantEntries(p.Zhang, 2)
	})
}

func TestPartnerBadBodiesStoreNothing(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		p := newPartnerSite(t, app).with("Idempotency-Key", "kept free")
		second := func(item string) string { return partnerBatch(partnerZhang, item) }
		for body, want := range map[string]string{
			``: "partner_bad_json", partnerZhang + `x`: "partner_bad_json", `[]`: "partner_want_object", `null`: "partner_want_object",
			`{}`: "school: " + webtest.Text("error.required"), `{"items":[]}`: "partner_batch_size", `{"items":3}`: "partner_batch_size",
			`{"items":[],"score":1}`: "partner_items_alone", "{\"code\":\"\xff\"}": "partner_bad_text",
			second(`null`):                                               "items[1]: " + webtest.Text("error.partner_want_object"),
			second(`{"school":"一小"}`):                                    "items[1].student_no",
			second(`{"code":"a\u0000"}`):                                 "partner_bad_text",
			second(`{"student_no":7}`):                                   "partner_want_string",
			second(`{"code":"a","school":"b"}`):                          "partner_code_alone",
			second(`{"code":"a","day":"x"}`):                             "partner_unknown_field",
			second(`{"code":"a","score":1.5}`):                           "items[1].score",
			second(`{"code":"a","score":"1"}`):                           "items[1].score",
			second(`{"code":"a","score":-1}`):                            "items[1].score",
			partnerBatch(`{"code":"a","score":-1}`):                      "items[0].score",
			partnerBatch(slices.Repeat([]string{partnerZhang}, 1001)...): "partner_batch_size",
		} {
			p.Case(fmt.Sprintf("%.80s", body), func(_ *testing.T) {
				p.post(body).Is(http.StatusBadRequest).Shows("body", want)
			})
		}
		p.post(partnerZhang + strings.Repeat(" ", 1000<<10)).Is(http.StatusRequestEntityTooLarge)
		p.with("Idempotency-Key", strings.Repeat("k", 201)).post(partnerZhang).Is(http.StatusBadRequest)
		p.documented(http.MethodPost, p.caller.Post(partnerRoot+"/checkins", "code", "a")).Is(http.StatusUnsupportedMediaType)
		p.WantEntries(p.Zhang, 0)
		p.post(partnerBatch(slices.Repeat([]string{partnerZhang}, 1000)...)).Is(http.StatusOK)
		p.WantEntries(p.Zhang, 1)
	})
}
