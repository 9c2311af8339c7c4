package web

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"daka/services/partner/readers"
	"daka/services/platform/secret"
	"daka/services/staff/accounts"
	"daka/services/testkit/testenv"
)

// heldCookies are in the formats that phones hold. Never write them anew: they must go on opening.
var heldCookies = map[string]string{
	"daka_student": "MTc5ODcyNDkxN3xtekVBVnYyN3BMaEdOdk9tMVhMaU5iVXNsYzFac2xnaklnPT18We59iP_sk_8TQbuk7ppWE3nQw8-sW9gz6NnFskIxdAg=",
	"daka_scan":    "MTc5ODcyNDkxN3xOd1pCcG1TS0J4bFN3am9ma05vZ2xhRXRBX0p5OUdKT0pRPT18R37qGxRnQ-JWW9tN60VsUo1SgcV9PJC0b46J2qKZ_JY=",
	"daka_staff":   "MTc5ODcyNDkxN3xER1cwZzJ1bDdwTkVZQUxPLXcyel9GbF98xarFUC-eIMBDoeydvzetAX6Fu4-IkX964AoDNN99OFQ=",
	"daka_pending": "MTc5ODcyNDkxN3x1dWZuR1dybGhoSlFxSm5mVXFjMlNKaXMxVTZjTmFnPXxYMMbE2-m4te02BVVgEHt0QQz-JejvNOtf9z6NACfelw==",
	"daka_notice": "MTc5ODcyNDkxN3x3X2FCRzNoelhNVzJVTXE0QWNDNWx5OEpaekN0ME8wZWlUMklSLU9VbWlqbFVSS2ltc2wyV2o2NHdYVmlzTlRld0NFdnVSM0" +
		"ZWQVk4RXk3TEJxSXUtRXMxdjU5VF9Wd2FScFNjeENqZXBfTm04a0RFZlhUVndIYz18L-zANnACkG295ubERVA7M4GU2SlU0gzzvphIqKnUNdc=",
	"daka_return": "MTc5ODcyNDkxN3x4Y2tvSUVwVVVBRGlCSlJHbFdVNHpqaEY4Tlo3a1M5LVBZSUk2RWFtZHNYSkowUXJYZVAtUGt4aG1PcVZEZ25hdHFMaVVfdV" +
		"R1QzJJMnNsTDBuX0c3NTc4dFRBSk1TUTdzZ1pWOGF6WmNsa1Z6SHdHeHd4Qm13UHBudDN1MWE2Rnz76O_0HelypTz3YifwGF_kPeppSdcgEBK8" +
		"8iCOh6vj4w==",
	"daka_reader": "MTc5ODcyNDkxN3xFbnUwVV9ramZYU0NUUnBlbDEtMWJyc3VNTzZtLVh2ZHpYdzJ3WnA5VS1TSHhzd3UyX1N0WUxLSTR0TEF0SUdyTVA2VnRKZT" +
		"NmSEIta0ZfNktGZ19rWWxSU3lEc3E4SVB3R09tMUdBPXwFakQ3A-jy5rqEJ2QfZlZ5-NBFUaI5lK7_pXKaZp-E1w==",
}

func newTestSessions(t *testing.T) *Sessions {
	keys, err := secret.New("an invented secret that signs the cookies of this test")
	testenv.Must(t, err)
	return NewSessions(keys, true)
}

func requestWith(cookies ...*http.Cookie) (echo.Context, *httptest.ResponseRecorder) {
	request, reply := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
	for _, cookie := range cookies {
		request.AddCookie(cookie)
	}
	return echo.New().NewContext(request, reply), reply
}

func TestTheCookiesThatPhonesHoldStillOpen(t *testing.T) {
	t.Parallel()
	s, now := newTestSessions(t), time.Unix(1_800_000_000, 0)
	for _, store := range []*sessions.CookieStore{
		s.students.store, s.scans.store, s.staff.store, s.pendingStaff.store, s.flashes.store, s.returns.store, s.readers.store,
	} {
		store.MaxAge(0) // gorilla would judge their age by the real clock
	}
	var cookies []*http.Cookie
	for name, value := range heldCookies {
		cookies = append(cookies, &http.Cookie{Name: name, Value: value})
	}
	c, _ := requestWith(cookies...)
	for name, test := range map[string]struct{ got, want any }{
		"students": {got: s.Children(c), want: []Child{{CampaignID: 1, ID: 300, Version: 2}, {CampaignID: 2, ID: 70000}}},
		"scan":     {got: s.Scanned(c, now), want: Child{CampaignID: 1, ID: 301, Version: 3}},
		"staff":    {got: s.Staff(c), want: accounts.Session{StaffID: 7, Version: 4}},
		"pending":  {got: s.PendingStaff(c, now), want: accounts.Session{StaffID: 8, Version: 5, Pending: true}},
		"flash":    {got: s.flashes.read(c), want: addressedFlash{Address: "/admin", Flash: Flash{Key: "saved", Count: 2, Name: "张三"}}},
		"return": {
			got: s.returns.read(c), want: addressedFlash{Address: "/c/read/task", Flash: Flash{Kept: map[string]string{"answer_1": "A"}}},
		},
		"reader": {got: s.Visit(c), want: Visit{Reader: readers.Reader{Scope: "app", ID: "1001"}, Until: 1_800_000_600, Offered: 9}},
	} {
		if !reflect.DeepEqual(test.got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, test.got, test.want)
		}
	}
}

func TestACookieIsReadUntilItIsRemovedOrDamaged(t *testing.T) {
	t.Parallel()
	s, visit := newTestSessions(t), Visit{Offered: 9}
	first, reply := requestWith()
	testenv.Must(t, s.SetVisit(first, visit))
	if s.SetVisit(first, Visit{Reader: readers.Reader{ID: strings.Repeat("1", 4096)}}) == nil {
		t.Error("a value too long for a cookie was written")
	}
	sent, err := http.ParseSetCookie(reply.Header().Get("Set-Cookie"))
	testenv.Must(t, err)
	next, reply := requestWith(sent)
	if s.Visit(first) != visit || s.Visit(next) != visit {
		t.Errorf("the writing request read %+v, and the next %+v", s.Visit(first), s.Visit(next))
	}

	s.readers.remove(next)
	removal, err := http.ParseSetCookie(reply.Header().Get("Set-Cookie"))
	testenv.Must(t, err)
	if s.Visit(next) != (Visit{}) || removal.MaxAge >= 0 || removal.Path != sent.Path {
		t.Errorf("after the removal %v, the request read %+v", removal, s.Visit(next))
	}

	damaged, _ := requestWith(&http.Cookie{Name: sent.Name, Value: sent.Value[4:]})
	if got := s.Visit(damaged); got != (Visit{}) {
		t.Errorf("a damaged cookie was read as %+v", got)
	}
}
