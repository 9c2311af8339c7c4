package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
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
		for name, read := range map[string]func(context.Context, func(store.Queries) error) error{
			"without a snapshot": func(_ context.Context, work func(store.Queries) error) error { return work(app.DB.Queries) },
			"in a snapshot":      app.DB.Read,
		} {
			t.Run(name, func(t *testing.T) {
				var got []int64
				testenv.Must(t, read(app.Ctx, func(q store.Queries) error {
					return ledger.Scan(app.Ctx, q, campaign.ID, nil, func(ledgers []model.Ledger) error {
						for _, student := range ledgers {
							got = append(got, student.StudentID)
						}
						return nil
					})
				}))
				if !slices.Equal(got, want) {
					t.Errorf("visited %d of %d students, or not in order", len(got), len(want))
				}
			})
		}
		t.Run("until the visitor fails", func(t *testing.T) {
			stop := errors.New("the visitor stops")
			if err := ledger.Scan(app.Ctx, app.DB.Queries, campaign.ID, nil, func([]model.Ledger) error { return stop }); !errors.Is(err, stop) {
				t.Errorf("got %v", err)
			}
		})
	})
}
