package api_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/testkit/apptest"
)

const (
	partnerRoot  = "/api/v1/campaigns/read"
	partnerZhang = `{"school":"一小","student_no":"S7001"}`
)

// partnerSite is the fixture with a key. It checks replies against the served OpenAPI document.
type partnerSite struct {
	webtest.Fixture
	caller   *webtest.Visitor
	document *openapi3.T
	routes   routers.Router
}

func newPartnerSite(t *testing.T, app *apptest.App) partnerSite {
	p := partnerSite{Fixture: webtest.FixtureOn(t, app, nil)}
	token, err := p.Partners.CreateKey(p.Ctx, access.Operator(), p.Campaign.ID, "Invented app")
	p.Must(err)
	p.caller = p.Visitor().With("Authorization", "Bearer "+token)
	p.document, err = openapi3.NewLoader().LoadFromData([]byte(p.Visitor().Get("/api/v1/openapi.json").Body))
	p.Must(err)
	p.routes, err = legacy.NewRouter(p.document) // which validates the document too
	p.Must(err)
	return p
}

func (p partnerSite) documented(method string, reply *webtest.Reply) *webtest.Reply {
	p.T.Helper()
	request, err := http.NewRequestWithContext(p.Ctx, method, reply.Address, http.NoBody)
	p.Must(err)
	route, parameters, err := p.routes.FindRoute(request)
	p.Must(err)
	if route.Operation.Responses.Status(reply.Status) == nil {
		p.T.Fatalf("%s: status %d isn't documented", reply.Address, reply.Status)
	}
	p.Must(openapi3filter.ValidateResponse(p.Ctx, &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route},
		Status:                 reply.Status, Header: reply.Header, Body: io.NopCloser(strings.NewReader(reply.Body)),
	}))
	return reply
}

func (p partnerSite) as(caller *webtest.Visitor) partnerSite {
	p.caller = caller
	return p
}

func (p partnerSite) with(header, value string) partnerSite {
	return p.as(p.caller.With(header, value))
}

func (p partnerSite) get(rest string) *webtest.Reply {
	p.T.Helper()
	return p.documented(http.MethodGet, p.caller.Get(partnerRoot+rest))
}

func (p partnerSite) post(body string) *webtest.Reply {
	p.T.Helper()
	p.Clock.Advance(time.Second) // which keeps within the rate limit
	return p.documented(http.MethodPost, p.caller.Send(http.MethodPost, partnerRoot+"/checkins", "application/json", []byte(body)))
}

func partnerBatch(items ...string) string { return `{"items":[` + strings.Join(items, ",") + `]}` }
