package badges_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// albumOf reads one character a day: x is a tap, m a make-up, q a quiz with three right, r a tap with 20 minutes,
// v a voided quiz with minutes, e an excused day, g a granted day, and . a day without a check-in. The last is today.
func albumOf(kind model.CampaignKind, days string) badges.Album {
	campaign := &model.Campaign{Kind: kind, ReadingCap: 60, Rules: scoring.Rules{First: 1, Last: 40, MissedDay: scoring.Reset}}
	var entries []model.Entry
	var readings []model.Reading
	for i, mark := range days {
		day := civil.Day(i + 1)
		entry := ledger.Attempt(1, day, 10, time.Time{}, model.FromTap)
		switch mark {
		case 'e':
			campaign.Excused = append(campaign.Excused, day)
			continue
		case '.':
			continue
		case 'm':
			entry.Source = model.FromMakeUp
		case 'g':
			entry.Source = model.FromGrant
		case 'q', 'v':
			entry.RightAnswers = 3
		}
		if entries = append(entries, entry); mark == 'r' || mark == 'v' {
			readings = append(readings, model.Reading{Day: day, Minutes: 20})
		}
		if mark == 'v' {
			entries = append(entries, model.Entry{Entry: scoring.Entry{Day: day, Seq: 1, Kind: scoring.Void}})
		}
	}
	today := civil.Day(len(days))
	cutoff := scoring.Cutoff{StoredBefore: 1, Current: today, LastEnded: today - 1}
	history := scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), cutoff)
	return badges.Collect(campaign, history, entries, readings)
}

func motifs(album badges.Album) (earned []string) {
	for _, badge := range album.Badges {
		if badge.Earned {
			earned = append(earned, badge.Motif)
		}
	}
	return earned
}

func TestBadgesFollowTheLedger(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ days, want string }{
		"nothing yet":               {days: ".", want: "[] sprout"},
		"two days":                  {days: "xx.", want: "[sprout] flame"},
		"a run that ended":          {days: "xxx..", want: "[sprout flame] swallow"},
		"a return after a gap":      {days: "xxx..x", want: "[sprout leaf flame swallow] book"},
		"a late start is no return": {days: "...x", want: "[sprout] book"},
		"a run over an excused day": {days: "xxex", want: "[sprout flame] leaf"},
		"a make-up":                 {days: "xmx", want: "[sprout flame swallow] leaf"},
		"a granted day is no gap":   {days: "xgx", want: "[sprout flame] leaf"},
		"right answers":             {days: "qq", want: "[sprout key] flame"},
		"minutes read":              {days: "rr", want: "[sprout book] flame"},
		"voided days count nothing": {days: "qvrv", want: "[sprout swallow] key"},
		"a whole week":              {days: "xxxxxxx.", want: "[sprout leaf flame kite lantern] book"},
	} {
		t.Run(name, func(t *testing.T) {
			album := albumOf(model.QuizKind, c.days)
			next, _ := album.Next()
			if got := fmt.Sprint(motifs(album), " ", next.Motif); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestNoLaterDayOrMakeUpTakesABadgeAway(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var days string
		for range 1 + random.IntN(30) {
			days += string("xxqr.."[random.IntN(6)])
		}
		for _, later := range []string{days + ".", days + "..x", strings.Replace(days+"x", ".", "m", 1)} {
			had, has := motifs(albumOf(model.QuizKind, days)), motifs(albumOf(model.QuizKind, later))
			if slices.ContainsFunc(had, func(motif string) bool { return !slices.Contains(has, motif) }) {
				t.Fatalf("%s has %v, and %s only %v", days, had, later, has)
			}
		}
	}
}

func TestAPlainMonthHasADozenBadges(t *testing.T) {
	t.Parallel()
	all := badges.Of(&model.Campaign{Kind: model.DailyKind, Rules: scoring.Rules{First: 1, Last: 30}})
	if len(all) < 12 {
		t.Errorf("got %v", all)
	}
}

func TestAnUnknownMeasureCountsNothing(t *testing.T) {
	t.Parallel()
	campaign := &model.Campaign{Rules: scoring.Rules{First: 1, Last: 40, MissedDay: scoring.Reset}}
	campaign.Badges = []model.Badge{{Motif: "swallow", Measure: badges.Returns, Need: 1}, {Motif: "star", Measure: "other", Need: 1}}
	entries := []model.Entry{ledger.Attempt(1, 1, 10, time.Time{}, model.FromTap), ledger.Attempt(1, 3, 10, time.Time{}, model.FromTap)}
	history := scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), scoring.Cutoff{StoredBefore: 1, Current: 3, LastEnded: 2})
	if earned := motifs(badges.Collect(campaign, history, entries, nil)); !slices.Equal(earned, []string{"swallow"}) {
		t.Errorf("earned %v", earned)
	}
}
