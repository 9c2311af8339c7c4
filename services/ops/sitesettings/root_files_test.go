package sitesettings_test

import (
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func TestSaveRootFile(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	for name, c := range map[string]struct{ file, content, stored, refusal string }{
		"a text file":        {file: "MP_verify_1.txt", content: " a\r\nb\n", stored: "a\nb"},
		"the largest page":   {file: "a.html", content: strings.Repeat("a", 4096), stored: strings.Repeat("a", 4096)},
		"too large":          {file: "b.html", content: strings.Repeat("a", 4097), refusal: "too_long"},
		"another extension":  {file: "a.js", refusal: "bad_root_file"},
		"a name with a path": {file: "admin/a.txt", refusal: "bad_root_file"},
	} {
		t.Run(name, func(t *testing.T) {
			saveErr := app.SiteSettings.SaveRootFile(app.Ctx, access.Operator(), c.file, c.content)
			stored, err := app.SiteSettings.RootFile(c.file)
			if c.refusal != "" {
				apptest.Refused(t, saveErr, c.refusal)
				apptest.Refused(t, err, "no_page")
				return
			}
			testenv.Must(t, saveErr)
			if stored != c.stored {
				t.Errorf("got %q and %v, want %q", stored, err, c.stored)
			}
		})
	}
}
