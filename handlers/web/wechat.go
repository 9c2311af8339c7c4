package web

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"daka/services/partner/readers"
	"daka/services/platform/paths"
	"daka/views"
)

const (
	// weChatKnownFor is how long WeChat's word on who holds the phone is believed.
	weChatKnownFor = time.Hour
	// weChatRest is how long a browser isn't sent to WeChat again, so that a second try gets through whatever became of the first.
	weChatRest = 10 * time.Minute

	// triedParam does that job for a browser that keeps no cookies. It holds a time, so that a shared address soon loses its effect.
	triedParam = "wechat_tried"
	triedFor   = time.Minute

	maxReturnBytes = 400

	// weChatAsked is the key of a flash that has no text. It tells a page that the visitor pressed a button to go through WeChat.
	weChatAsked = "wechat_asked"
)

// weChatVisit is what a browser remembers of its trips to WeChat. Its field names are stored.
type weChatVisit struct {
	readers.Reader       // whom WeChat last named
	KnownUntil     int64 // Unix time
	LeftAt         int64 // Unix time of the last trip
	State          string
}

// InWeChat reports whether the site has a service account, and the request is from WeChat's browser.
func (s *Site) InWeChat(c echo.Context) bool { return isWeChat(c) && s.WeChat.Account().SetUp() }

// isWeChat leaves out WeCom and WeChat's crawler, which name WeChat's browser too.
func isWeChat(c echo.Context) bool {
	agent := c.Request().UserAgent()
	return strings.Contains(agent, "MicroMessenger/") && !strings.Contains(agent, "wxwork") && !strings.Contains(agent, "mpcrawler")
}

// isPageView tells a person's navigation from a frame, a script's request, a prefetch or a link's preview.
func isPageView(r *http.Request) bool {
	destination := r.Header.Get("Sec-Fetch-Dest") // older phones send none
	return r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") &&
		(destination == "" || destination == "document") && r.Header.Get("Sec-Purpose") == "" && r.Header.Get("Purpose") == ""
}

// WeChatReader returns who holds the phone, if WeChat has said so lately. Only this may sign in or be linked.
func (s *Site) WeChatReader(c echo.Context) (readers.Reader, bool) {
	reader := s.LastWeChatReader(c)
	if reader.ID == "" || s.Now().Unix() >= s.Sessions.weChatVisits.read(c).KnownUntil {
		return readers.Reader{}, false
	}
	return reader, true
}

// LastWeChatReader returns whom WeChat last named on this device, however long ago, or zero.
func (s *Site) LastWeChatReader(c echo.Context) readers.Reader {
	if !s.InWeChat(c) {
		return readers.Reader{}
	}
	if visit := s.Sessions.weChatVisits.read(c); visit.Scope == s.WeChat.Account().Partner.ReaderScope {
		return visit.Reader
	}
	return readers.Reader{}
}

// ShouldAskWeChat reports whether the request is a page view in WeChat whose visitor is unknown, and worth a trip there.
func (s *Site) ShouldAskWeChat(c echo.Context) bool {
	if !s.InWeChat(c) || !isPageView(c.Request()) || s.WeChat.Away() {
		return false
	}
	_, known := s.WeChatReader(c)
	tried, _ := strconv.ParseInt(c.QueryParam(triedParam), 10, 64)
	return !known && !s.within(tried, triedFor) && !s.within(s.Sessions.weChatVisits.read(c).LeftAt, weChatRest)
}

// within allows a time slightly ahead, since servers' clocks differ.
func (s *Site) within(unix int64, span time.Duration) bool {
	return s.Now().Sub(time.Unix(unix, 0)).Abs() < span
}

// AskWeChat sends the browser through WeChat's silent authorisation, and back to this page.
//
// It answers with a page that goes on by itself, not with a redirect. That page stays on screen with a way out while WeChat hangs.
// And a form's redirects may end here, which the policy's form-action wouldn't let go on to another site.
func (s *Site) AskWeChat(c echo.Context) error {
	visit := s.Sessions.weChatVisits.read(c)
	visit.State, visit.LeftAt = rand.Text(), s.Now().Unix()
	back := paths.WithQuery(paths.WeChatBack, "to", s.sealAddress(c.Request().URL))
	authorisation, err := s.WeChat.AuthorisationURL(s.origin(c)+back, visit.State)
	if err != nil {
		return err
	}
	if err := s.Sessions.weChatVisits.write(c, visit); err != nil {
		return err
	}
	if flash := FlashOf(c); flash.Key != "" {
		if err := s.Sessions.flashes.write(c, addressedFlash{Address: c.Request().URL.Path, Flash: flash}); err != nil {
			return err
		}
	}
	return Render(c, views.ToWeChat(Page(c), authorisation, back))
}

// sealAddress encrypts the address to return to, so that WeChat sees no token in it, and nobody can put in another.
func (s *Site) sealAddress(page *url.URL) string {
	query := page.Query()
	query.Del(triedParam)
	address := local(&url.URL{Path: page.Path, RawQuery: query.Encode()})
	if len(address) > maxReturnBytes {
		address = local(&url.URL{Path: page.Path})
	}
	return base64.RawURLEncoding.EncodeToString(s.Sessions.weChatReturns.Seal(nil, nil, []byte(address), nil))
}

func (s *Site) openAddress(sealed string) string {
	encrypted, _ := base64.RawURLEncoding.DecodeString(sealed) // damaged text fails below
	address, err := s.Sessions.weChatReturns.Open(nil, nil, encrypted, nil)
	if err != nil {
		return paths.SignIn
	}
	return string(address)
}

// BackFromWeChat learns who holds the phone, if the trip began in this browser. It always redirects, so that the code leaves the
// address bar. The page that asked does the signing in.
func (s *Site) BackFromWeChat(c echo.Context) error {
	c.Response().Header().Set("Referrer-Policy", "no-referrer")
	address, visit := s.openAddress(c.QueryParam("to")), s.Sessions.weChatVisits.read(c)
	if visit == (weChatVisit{}) {
		return Redirect(c, paths.WithQuery(address, triedParam, strconv.FormatInt(s.Now().Unix(), 10)))
	}
	ours := visit.State != "" && subtle.ConstantTimeCompare([]byte(visit.State), []byte(c.QueryParam("state"))) == 1
	if !ours || !s.within(visit.LeftAt, weChatRest) || c.Request().Method != http.MethodGet {
		return Redirect(c, address)
	}
	visit.State = ""
	if reader, err := s.WeChat.Identify(c.Request().Context(), c.QueryParam("code")); err == nil {
		if visit.Scope == reader.Scope && visit.ID != reader.ID { // somebody else has signed in to WeChat on this phone
			s.Sessions.SignOutAll(c)
			s.Sessions.RemoveStaff(c)
			s.Sessions.weChatHolds.remove(c)
		}
		visit.Reader, visit.KnownUntil = reader, s.Now().Add(weChatKnownFor).Unix()
	}
	if err := s.Sessions.weChatVisits.write(c, visit); err != nil {
		return err
	}
	return Redirect(c, address)
}

// RetryWeChat answers a button that needs WeChat. It redirects to a page that will ask WeChat, however lately that was tried.
func (s *Site) RetryWeChat(c echo.Context, address string) error {
	if visit := s.Sessions.weChatVisits.read(c); visit.LeftAt != 0 {
		visit.LeftAt, visit.State = 0, ""
		if err := s.Sessions.weChatVisits.write(c, visit); err != nil {
			return err
		}
	}
	return RedirectWithFlash(c, address, Flash{Key: weChatAsked})
}

// AskedForWeChat reports whether RetryWeChat led to this page. Only then is a failure worth a message.
func AskedForWeChat(c echo.Context) bool { return FlashOf(c).Key == weChatAsked }

// ExplainWeChat makes a sign-in page say why its WeChat button signed nobody in. unlinked is the warning for a visitor whom WeChat named.
func (s *Site) ExplainWeChat(c echo.Context, unlinked string) {
	if !AskedForWeChat(c) {
		return
	}
	flash := Flash{Key: "wechat_no_answer"}
	if _, known := s.WeChatReader(c); known {
		flash.Key = unlinked
	}
	c.Set(flashKey, flash)
}
