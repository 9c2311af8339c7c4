package backup_test

import (
	"fmt"
	"testing"

	"daka/services/core/access"
)

func TestReleasedKeysOfOneNameBecomeOnePartnerAndKeepTheirReaders(t *testing.T) {
	t.Parallel()
	const (
		linkedKey    = "daka_CEX5URGWJSUELDIU6X2UJRWVW3" // of 虚构应用, whose reader 1001 is linked to a child
		sameNameKey  = "daka_UXCCPOTZRRDLZUNWXSXHAIRVB7" // in the campaign "ended"
		otherNameKey = "daka_4CD45VD5VKAJPS66WIOY4GMUUQ"
	)
	onBoth(t, func(t *testing.T, database string) {
		app := newPlace(t, database).restored("testdata/schema-21-readers.backup").open()
		// reach gives the children whom a key's reader 1001 comes in as, and the readers whom the key may remind.
		reach := func(slug, key string) string {
			campaign, err := app.Catalog.BySlug(app.Ctx, slug)
			app.Must(err)
			partner, err := app.Partners.Admit(app.Ctx, campaign, key)
			app.Must(err)
			token, _, err := app.Readers.Issue(partner, "1001")
			app.Must(err)
			arrival, err := app.Readers.Arrive(app.Ctx, token)
			app.Must(err)
			due, err := app.Readers.Reminders(app.Ctx, partner, campaign, "", "")
			app.Must(err)
			children, err := app.Readers.Children(app.Ctx, arrival.Reader)
			app.Must(err)
			return fmt.Sprint(arrival.PartnerName, children, due.Readers)
		}
		app.Clock.Set("2026-12-12T16:00:00+08:00")
		app.Case(t, "a key keeps its reader", func(t *testing.T) {
			same(t, reach("read", linkedKey), "虚构应用[5] [1001]")
		})
		app.Case(t, "a key of the same name shares the reader", func(t *testing.T) {
			same(t, reach("ended", sameNameKey), "虚构应用[5] []")
		})
		app.Case(t, "a key of another name doesn't", func(t *testing.T) {
			same(t, reach("read", otherNameKey), "虚构书店[] []")
		})
		app.Case(t, "nor does a new key of the same name", func(t *testing.T) {
			next := app.Campaign(map[string]string{"slug": "next"})
			namesakeKey, err := app.Partners.CreateKey(app.Ctx, access.Operator(), next.ID, "虚构应用")
			app.Must(err)
			same(t, reach("next", namesakeKey), "虚构应用[] []")
		})
	})
}
