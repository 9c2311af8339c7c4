package api_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

// notNow returns the web view of a reader who entered a child's slip, and didn't link them.
func (p partnerSite) notNow(reader string, child model.Student) *webtest.Visitor {
	p.T.Helper()
	view := p.Visitor()
	asked := view.Get(p.linkFor(reader)).Submit("main form", "code", p.Code(p.Consenting(child)))
	view.Get(asked.Link(`main a[href^="/me"]`)).Shows("h1", child.Name)
	return view
}

func TestTheNextReaderGetsNoChildWhoWasOnThePhone(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	p.linked("next", "", p.Wang)
	for _, view := range []*webtest.Visitor{p.linked("last", "", p.Zhang), p.notNow("hesitant", p.Zhang), p.Student(p.Zhang)} {
		view.Get("/s/" + p.Code(p.Li))
		view.Get(webtest.RewardsPath + "?student=999") // which leaves an address to return to
		view.Get(p.linkFor("next")).Shows("h1", "王五").Hides("张三丰").IsAt(webtest.MePath)
		view.Get(webtest.ScanConfirmPath).Hides("李四")
		p.WantSignedOut(view, p.Zhang)
	}

	view := p.notNow("hesitant", p.Zhang)
	view.Get(p.linkFor("hesitant"))
	view.Get(webtest.MePath).Shows("h1", "张三丰")
	view.Get(p.linkFor("newcomer")).Says("main", "warning.reader_new")
	p.WantSignedOut(view, p.Zhang)

	view = p.notNow("1001", p.Zhang)
	key, err := p.Partners.CreateKey(p.Ctx, access.Operator(), p.Campaign.ID, "Another app")
	p.Must(err)
	view.Get(p.with("Authorization", "Bearer "+key).linkFor("1001"))
	p.WantSignedOut(view, p.Zhang)
}

func TestAnotherReadersDeadLinkOpensNoChild(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	used, expired := p.linkFor("next"), p.linkFor("next")
	p.Visitor().Get(used)
	for _, dead := range []string{used, expired} {
		view, home := p.notNow("last", p.Zhang), p.Student(p.Zhang)
		view.Get("/r/nonsense").Is(http.StatusNotFound).Hides("张三丰")
		view.Get(dead).Is(http.StatusNotFound).Hides("张三丰")
		p.WantSignedOut(view, p.Zhang)
		home.Get(dead).Is(http.StatusNotFound)
		home.Get(webtest.MePath).Shows("h1", "张三丰")
		p.Clock.Advance(2 * time.Minute)
	}
}

func TestAfterASignOutNoSlipIsOfferedToTheLastReader(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	view, address := p.linked("last", "", p.Zhang), p.linkFor("last")
	view.Get(address).Submit(webtest.SignOutForm)
	view.Get(address).Is(http.StatusNotFound)
	view.Post("/signin", "code", p.Code(p.Consenting(p.Li))).IsAt(webtest.MePath)
	view.Get("/link").Is(http.StatusConflict)
}
