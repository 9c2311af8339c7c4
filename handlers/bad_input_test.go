package handlers_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"daka/services/testkit/apptest"
)

func TestBadInputOnEveryRoute(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		run := newRouteWalk(t, app)
		run.walk(func(valid draftRequest) {
			for _, variant := range valid.variants() {
				reply := run.send(variant)
				if fault := run.faultOf(variant, reply); fault != "" {
					t.Errorf("%s %s with %s: %s (%d)", valid.method, valid.route, variant.flaw, fault, reply.Code)
				}
			}
		})
	})
}

func (r *routeWalk) faultOf(variant draftRequest, reply *httptest.ResponseRecorder) string {
	var stored []string
	if variant.method == http.MethodPost || writingRead.MatchString(variant.route) {
		stored = r.tables.Undo()
	}
	body := reply.Body.String()
	stored = slices.DeleteFunc(stored, func(table string) bool {
		// An upload waits, encrypted, while its page asks for the encoding or the columns.
		return table == "throttles" || table == "roster_uploads" && strings.Contains(body, `name="ticket"`)
	})
	switch refused := variant.refusedBy(reply); {
	case reply.Code >= http.StatusInternalServerError:
		return "the server failed"
	case strings.Contains(body, "⁇") || strings.Contains(body, "no value&gt;"):
		return "a message is broken"
	case variant.mustFail && !refused:
		return "it was accepted"
	case refused && len(stored) > 0:
		return fmt.Sprint("it was refused, but changed ", stored)
	default:
		return ""
	}
}

// Exports are audited, and the links of slips and apps are counted or used up.
var writingRead = regexp.MustCompile(`^/[sr]/|/export|/slips|/winners|/certificates$`)
