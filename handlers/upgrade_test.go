package handlers_test

import (
	"database/sql"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

// releasedFixtures holds invented installations that earlier programs wrote. Its README describes them.
const releasedFixtures = "../services/ops/backup/testdata/"

func TestTheCookiesAndLinksOfSchema21StillWork(t *testing.T) {
	t.Parallel()
	clock := testenv.NewClock("2026-12-15T12:01:00+08:00")
	config := services.Config{DataDir: t.TempDir(), Now: clock.Now, Secret: "an-invented-secret-for-the-fixtures-only"}
	dump, err := os.ReadFile(releasedFixtures + "schema-21.sqlite.sql")
	testenv.Must(t, err)
	db, err := sql.Open("sqlite", filepath.Join(config.DataDir, "daka.db"))
	testenv.Must(t, err)
	_, err = db.ExecContext(t.Context(), string(dump))
	testenv.Must(t, err)
	testenv.Must(t, db.Close())
	app := (&apptest.App{Config: config, Clock: clock}).Another(t)
	app.Settle()
	site := webtest.Serve(t, app)
	file, err := os.ReadFile(releasedFixtures + "schema-21.printed.json")
	testenv.Must(t, err)
	var printed map[string]string
	testenv.Must(t, json.Unmarshal(file, &printed))

	// The phone signed two children in to "autumn", before "winter" was copied from it.
	phone := site.Visitor().With("Cookie", printed["phone_cookie"])
	phone.Get("/c/winter/me").Is(http.StatusOK).Shows(".siblings", "学生甲", "学生乙")
	site.Visitor().With("Cookie", printed["staff_cookie"]).Get("/admin/people").Is(http.StatusOK).Shows("main", "teacher@example.com")
	site.Visitor().Get("/signin").Submit("main form", "code", printed["code"]).Is(http.StatusOK).Shows("main", "学生甲")

	site.Visitor().Get(printed["reader_link"]).Is(http.StatusOK).Shows("main", "学生甲")
	site.Visitor().Get(printed["used_reader_link"]).Is(http.StatusNotFound)
	partner := site.Visitor().With("Authorization", "Bearer "+printed["partner_key"])
	partner.Get("/api/v1/campaigns/winter/reminders").Is(http.StatusOK).Shows("body", `"1001"`)

	site.Visitor().Get(printed["join_link"]).Is(http.StatusOK).Shows("main", "虚构二小")
	for link, school := range map[string]string{"invitation_link": "虚构二小", "exported_invitation_link": "虚构一小"} {
		invited := site.Visitor()
		invited.Get(printed[link]).Submit("main form", "password", webtest.Password).Is(http.StatusOK)
		invited.Get("/admin/campaigns/winter/classes").Is(http.StatusOK).Shows("main", school)
	}
}
