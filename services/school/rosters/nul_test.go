package rosters_test

import (
	"testing"

	"daka/services/core/access"
	"daka/services/school/rosters"
	"daka/services/testkit/apptest"
)

func TestAFileWithNULIsNotBlamedOnItsEncoding(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	_, err := app.Rosters.Plan(app.Ctx, access.Operator(), app.Campaign(nil).ID, []byte("school,name\n一小,张\x00三"), rosters.ReadOptions{})
	apptest.Refused(t, err, "file_has_nul")
}
