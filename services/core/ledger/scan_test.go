package ledger_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestAScanVisitsEveryStudentOnceAndInOrder(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		var roster strings.Builder
		for number := range 2001 {
			fmt.Fprintf(&roster, "一小,1班,%[1]d,学生%[1]d\n", number)
		}
		campaign := app.Campaign(nil)
		app.Enrol(campaign, roster.String())
		want, err := app.DB.StudentIDs(app.Ctx, campaign.ID)
		app.Must(err)
		scan := func(q store.Queries) error {
			var got []int64
			err := ledger.Scan(app.Ctx, q, campaign.ID, nil, func(ledgers []model.Ledger) error {
				for _, student := range ledgers {
					got = append(got, student.StudentID)
				}
				return nil
			})
			if !slices.Equal(got, want) {
				t.Errorf("visited %d of %d students, or not in order", len(got), len(want))
			}
			return err
		}
		app.Must(scan(app.DB.Queries))
		app.Must(app.DB.Read(app.Ctx, scan))

		stop := errors.New("the visitor stops")
		if err := ledger.Scan(app.Ctx, app.DB.Queries, campaign.ID, nil, func([]model.Ledger) error { return stop }); !errors.Is(err, stop) {
			t.Errorf("got %v", err)
		}
	})
}
