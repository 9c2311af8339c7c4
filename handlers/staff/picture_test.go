package staff_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/platform/paths"
	"daka/views"
)

func TestARefusedFormSaysThatItsPictureWasDropped(t *testing.T) {
	t.Parallel()
	admin, pages := webtest.NewFixture(t, nil).Administrator(), paths.Staff("read")
	picture, dropped := []byte(webtest.ValidFile("picture")), views.English.T("form.picture_dropped")
	for _, test := range []struct{ name, address, field, note, badField string }{
		{name: "reward", address: pages.Rewards(), field: "picture", note: "#reward_picture-dropped", badField: "stock"},
		{name: "front", address: pages.Front(), field: "cover", note: "#cover-dropped", badField: "accent"},
		{name: "site", address: paths.AdminSite, field: "site_logo", note: "#site_logo-dropped", badField: "site_name"},
		{name: "task", address: pages.Task("2026-12-11"), field: "task_picture", note: "#task_picture-dropped", badField: "task_attempts"},
	} {
		t.Run(test.name, func(_ *testing.T) {
			tooLong := strings.Repeat("x", 500)
			admin.Upload(test.address, test.field, picture, test.badField, tooLong).Is(http.StatusBadRequest).Shows(test.note, dropped)
			admin.Post(test.address, test.badField, tooLong).Is(http.StatusBadRequest).Hides(dropped)
		})
	}
}
