package site_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestAGuardianSeesAndDownloadsEverything(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"make_ups": "1"})
	f.History(f.Campaign, "一小,S7001,2026-12-02 08:15:00,40\n")
	today := f.Campaign.Today(f.Now())
	staffEntry := func(entry scoring.Entry, source model.EntrySource, reason string) ledger.Draft {
		return ledger.Draft{Entry: model.Entry{Entry: entry, StudentID: f.Zhang.ID, Source: source, Reason: reason}}
	}
	f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error {
		_, err := ledger.Append(f.Ctx, tx, f.Campaign.ID, f.Now(),
			staffEntry(scoring.Entry{Day: today - 8, Kind: scoring.Void}, model.FromCorrection, "<b>wrong child</b>"),
			staffEntry(scoring.Entry{Day: today - 2, Kind: scoring.Attempt, Score: 10}, model.FromTeacher, ""))
		return err
	}))
	visitor := f.CheckedIn(f.Zhang)
	visitor.Get(webtest.ProgressPath).Says("#make-ups", "make_up.offer", "Count", 1).
		Shows("#make-ups .ask summary", webtest.Text("make_up.day", "Date", "9 Dec")+" "+webtest.Text("make_up.day", "Date", "7 Dec")).
		Submit("#make-ups form").
		Shows("#days", "9 Dec "+webtest.Text("status.checked")+" +10 "+webtest.Text("source.from_3"),
			"8 Dec "+webtest.Text("status.checked")+" +10 "+webtest.Text("source.from_4")).
		Says("#make-ups", "error.make_up_spent")
	visitor.Get(webtest.MePath).Says(".today", "me.in_a_row", "Count", 3)
	visitor.Get("/c/read/rules").Says("main", "make_up.rule", "Count", 1)

	visitor.Get(webtest.MePath+"/data").Shows("#details", "张三丰", "一小", "向日葵班", "S7001", f.Code(f.Zhang)).
		Says("#details", "guardian.consented").
		Shows("#entries",
			webtest.Text("source.from_2")+" "+webtest.Text("guardian.voided")+" "+webtest.Text("guardian.made_at", "Time",
				"2 Dec, 08:15:00"), "wrong child").Says("#entries", "source.from_1").Says("#entries", "source.from_3").Hides("李四", "<b>wrong")
	download := visitor.Get(webtest.MePath + "/data.json").Is(http.StatusOK)
	download.HasHeader("Cache-Control", "private, no-store")
	var file struct {
		Name, Code string
		Entries    []map[string]any
	}
	f.Must(json.Unmarshal([]byte(download.Body), &file))
	if file.Name != "张三丰" || file.Code != f.Code(f.Zhang) || len(file.Entries) != 5 ||
		file.Entries[0]["made_at"] != "2026-12-02T08:15:00+08:00" || file.Entries[1]["voids"] != 0.0 {
		t.Errorf("the download is %s", download.Body)
	}
	for _, path := range []string{"/data", "/data.json", "/code", "/delete"} {
		f.Visitor().Get(webtest.MePath + path).IsAt("/signin")
		f.Student(f.Li).Get(webtest.MePath + path + "?student=1").IsAt("/signin")
	}
}

func TestPastBoardsFollowAGuardianAtOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"start": "2026-11-01", "missed_day": "keep"})
		f.History(f.Campaign, "一小,S7001,2026-11-03 08:00:00,40\n一小,S7002,2026-11-03 08:00:00,10\n")
		visitor, reader := f.Student(f.Consenting(f.Zhang)), f.Visitor()
		f.Consenting(f.Li)
		f.Settle()
		wantName := func(shown bool) {
			t.Helper()
			for _, path := range []string{webtest.BoardPath, webtest.EmbedPath, webtest.BoardJSONPath} {
				for _, period := range []string{"overall", "2026-11-03", "2026-W45", "2026-11"} {
					reply := reader.Get(strings.Replace(path, "overall", period, 1)).Is(http.StatusOK).Shows("body", "李*")
					if strings.Contains(reply.Body, "张*丰") != shown {
						t.Errorf("%s: the name's showing isn't %v", reply.Address, shown)
					}
				}
			}
		}
		wantName(true)
		page := visitor.Get(webtest.MePath+"/data").Submit("#public-name form").Says("#public-name", "board.anonymous")
		wantName(false)
		page.Submit("#public-name form")
		wantName(true)

		form := visitor.Get(webtest.MePath + "/delete")
		form.Submit("main form").Is(http.StatusBadRequest).Says(".error", "error.erase_unconfirmed")
		f.WantEntries(f.Zhang, 1)
		form.Submit("main form", "erase_child", "on").IsAt("/deleted")
		wantName(false)
		f.WantEntries(f.Zhang, 0)
		f.Settle()
		reader.Get("/c/read/boards/students/2026-11-03").HasRows("1 李* 一小 10")
		reader.Get("/embed/read/schools/2026-11").HasRows("1 一小 10")
		visitor.Post("/signin", "code", f.Code(f.Zhang)).Is(http.StatusBadRequest)
	})
}

func TestAGuardianMayDeleteWithoutConsenting(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.Student(f.Li, f.Zhang)
	visitor.Post(webtest.MePath+"/public-name", "public_name", "on").Is(http.StatusForbidden)
	visitor.Get(webtest.MePath+"/data").Says("#public-name", "board.anonymous").Omits("guardian.consented")
	visitor.Get(webtest.MePath+"/delete").Submit("main form", "erase_child", "on").IsAt("/deleted")
	visitor.Get(webtest.MePath+"/data").Shows("h1", "李四")
}
