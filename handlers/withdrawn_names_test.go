//go:build unix

package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

const (
	maskedZhang = "张*丰"
	resultsPath = "/c/read/results"
)

var namingPaths = []string{
	"/", "/c/read", webtest.BoardPath, webtest.EmbedPath, webtest.BoardJSONPath,
	"/c/read/boards/students/2026-12-02", "/embed/read/students/2026-12-02", "/api/v1/campaigns/read/boards/students/2026-12-02",
}

// cutOff is a server that has shown Zhang's name everywhere, and whose way to the database can fail.
type cutOff struct {
	webtest.Fixture
	other *apptest.App // a server that keeps its database
	relay *daemon.Relay
	paths []string
}

func newCutOff(t *testing.T, final bool) cutOff {
	other := apptest.Open(t, apptest.Stores{Postgres: true, Redis: true})
	relay, distant := daemon.StartRelay(t, other.Config.DatabaseURL), *other
	distant.Config.DatabaseURL = relay.URL
	s := cutOff{webtest.FixtureOn(t, distant.Another(t), campaigns.Form{"end": "2026-12-03", "missed_day": "keep"}), other, relay,
		namingPaths}
	s.Zhang = s.Consenting(s.Zhang)
	s.History(s.Campaign, "一小,S7001,2026-12-02 08:00,10\n")
	if final {
		tier := map[string]string{"title": "金奖", "board": "students", "measure": "rank", "bound": "1"}
		s.Must(s.Results.AddTier(s.Ctx, access.Operator(), s.Campaign.ID, tier))
		s.Finalise(s.Campaign)
		s.paths = append([]string{resultsPath}, namingPaths...)
	}
	s.Settle()
	other.Settle()
	s.wantNamed(t)
	return s
}

func (s cutOff) wantNamed(t *testing.T) {
	t.Helper()
	for _, path := range s.paths {
		if body := s.Visitor().Get(path).Is(http.StatusOK).Body; !strings.Contains(body, maskedZhang) {
			t.Errorf("%s doesn't name the child", path)
		}
	}
}

// wantUnnamed still wants every board's row.
func (s cutOff) wantUnnamed(t *testing.T) {
	t.Helper()
	for _, path := range s.paths {
		reply := s.Visitor().Get(path).Hides(maskedZhang)
		if path == resultsPath && reply.Status == http.StatusServiceUnavailable {
			continue
		}
		if !strings.Contains(reply.Is(http.StatusOK).Body, webtest.Unnamed) {
			t.Errorf("%s lacks the unnamed row: %s", path, reply.Text("body"))
		}
	}
}

func TestAWithdrawnNameDoesNotComeBackInAnOutage(t *testing.T) {
	t.Parallel()
	withdraw := func(s cutOff, on *apptest.App) { s.Must(on.Students.SetPublicName(s.Ctx, s.Zhang, false)) }
	for name, outage := range map[string]func(cutOff){
		"withdrawn here": func(s cutOff) {
			withdraw(s, s.App)
			s.relay.Stop()
		},
		"deleted here": func(s cutOff) {
			s.Must(s.Students.Delete(s.Ctx, s.Zhang, true))
			s.relay.Stop()
		},
		"withdrawn elsewhere, and heard of": func(s cutOff) {
			withdraw(s, s.other)
			s.Must(s.Catalog.Reload(s.Ctx))
			s.relay.Stop()
		},
		"withdrawn elsewhere while the database refuses this server": func(s cutOff) {
			s.relay.Stop()
			withdraw(s, s.other)
			_ = s.Catalog.Reload(s.Ctx) // as the job tries
		},
		"withdrawn elsewhere while the database hangs for this server": func(s cutOff) {
			s.relay.Pause()
			withdraw(s, s.other)
			s.Clock.Advance(3 * time.Second)
		},
		"withdrawn elsewhere while this server's jobs stand still": func(s cutOff) {
			withdraw(s, s.other)
			s.Clock.Advance(3 * time.Second)
		},
	} {
		for stage, final := range map[string]bool{"ended": false, "final": true} {
			t.Run(name+"/"+stage, func(t *testing.T) {
				t.Parallel()
				s := newCutOff(t, final)
				outage(s)
				s.wantUnnamed(t)
			})
		}
	}
}

func TestANameWithdrawnWhileAReaderWaitsForTheDatabaseIsNotShown(t *testing.T) {
	t.Parallel()
	s := newCutOff(t, false)
	s.Must(s.other.BoardUpdater.Rebuild(s.Ctx, s.Campaign.ID, nil))
	s.Must(s.Rankings.Watch(s.Ctx)) // so the next reader asks for the names again
	s.relay.Pause()
	s.Must(s.other.Students.SetPublicName(s.Ctx, s.Zhang, false))
	defer time.AfterFunc(500*time.Millisecond, func() { s.Clock.Advance(3 * time.Second) }).Stop()
	s.Visitor().Get(webtest.BoardJSONPath).Is(http.StatusOK).Hides(maskedZhang)
}

func TestPublicNamesReturnWithTheDatabase(t *testing.T) {
	t.Parallel()
	s := newCutOff(t, true)
	s.relay.Stop()
	s.Clock.Advance(time.Minute)
	s.wantUnnamed(t)
	s.relay.Resume()
	testenv.Eventually(t, "the database answers", func() bool { return s.Catalog.Reload(s.Ctx) == nil })
	s.wantNamed(t)
}

func TestReopenedResultsDoNotFallBackOnTheWinners(t *testing.T) {
	t.Parallel()
	s := newCutOff(t, true)
	s.Must(s.Results.Reopen(s.Ctx, access.Operator(), s.Campaign.ID, "An appeal"))
	s.Must(s.Students.SetPublicName(s.Ctx, s.Zhang, false))
	s.relay.Stop()
	s.wantUnnamed(t)
}
