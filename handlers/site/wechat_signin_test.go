package site_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/fakewechat"
	"daka/views"
)

type weChatSite struct {
	webtest.Fixture
	wx *fakewechat.Server
}

func weChatSiteOn(t *testing.T, app *apptest.App) weChatSite {
	f := webtest.FixtureOn(t, app, campaigns.Form{"joining": "link"})
	f.Zhang, f.Li, f.Wang = f.Consenting(f.Zhang), f.Consenting(f.Li), f.Consenting(f.Wang)
	return weChatSite{Fixture: f, wx: f.UseWeChat()}
}

func newWeChatSite(t *testing.T) weChatSite {
	return weChatSiteOn(t, apptest.Open(t, apptest.Stores{}))
}

// phone returns a person's WeChat without cookies.
func (s weChatSite) phone(openID string) *webtest.Visitor {
	s.wx.SignIn(openID)
	return s.InWeChat()
}

func (s weChatSite) linked(openID string, children ...model.Student) *webtest.Visitor {
	s.T.Helper()
	phone := s.phone(openID)
	for _, child := range children {
		phone.Post("/signin", "code", s.Code(child)).Submit("#link-wechat").Says("main", "done.wechat_linked").Shows("h1", child.Name)
	}
	return phone
}

func (s weChatSite) wantCalls(path string, want int) {
	s.T.Helper()
	if got := s.wx.Calls(path); got != want {
		s.T.Fatalf("%s was called %d times, want %d", path, got, want)
	}
}

func (s weChatSite) linksOf(child model.Student) []model.ReaderLink {
	links, err := s.DB.LinksOfChild(s.Ctx, child.ChildID)
	s.Must(err)
	return links
}

// callback starts a trip from a page, and returns the address to which WeChat would send a person back.
func (s weChatSite) callback(phone *webtest.Visitor, page, openID string) string {
	s.T.Helper()
	_, address, _ := strings.Cut(phone.Staying().Get(page).Find("meta[http-equiv=refresh]").AttrOr("content", ""), "url=")
	authorisation, err := url.Parse(address)
	s.Must(err)
	query := authorisation.Query()
	if query.Get("scope") != "snsapi_base" {
		s.T.Fatalf("%s leads to %q", page, address)
	}
	return strings.TrimPrefix(query.Get("redirect_uri"), s.URL) + "&code=" + s.wx.Code(openID) + "&state=" + query.Get("state")
}

func pageOfChild(path string, child model.Student) string {
	return path + "?student=" + views.ID(child.ID)
}

func TestALinkedFamilyArrivesFromWeChatWithAllItsChildren(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := weChatSiteOn(t, app)
		s.linked("oMother", s.Zhang, s.Li)

		s.phone("oMother").Get(webtest.MePath).IsAt(webtest.MePath).Shows("h1", s.Zhang.Name).Shows("main", s.Li.Name)
		asked := pageOfChild(webtest.ProgressPath, s.Li)
		s.phone("oMother").Get(asked).IsAt(asked).Shows("h1", s.Li.Name)
		s.phone("oMother").Get("/signin").IsAt(webtest.MePath)
		s.phone("oMother").Get(pageOfChild(webtest.MePath, s.Wang)).Shows("h1", s.Zhang.Name).Hides(s.Wang.Name)
		s.phone("oMother").Get("/s/"+s.Code(s.Li)).Submit(webtest.ScanConfirmForm).Shows("h1", s.Li.Name).Shows("main", s.Zhang.Name)
		s.phone("oMother").With("Referer", s.URL+webtest.MePath).Post(webtest.CheckInPath, "student", views.ID(s.Li.ID)).
			Shows("h1", s.Li.Name).Says("main", "warning.wechat_form_unsent")
		joining := s.phone("oMother")
		joining.Get(s.JoinPath(s.Zhang.SchoolID)).IsAt(s.JoinPath(s.Zhang.SchoolID))
		joining.Staying().Get(webtest.MePath).Shows("h1", s.Zhang.Name)

		s.phone("oStranger").Get(asked).IsAt("/signin").Says("main", "warning.sign_in_first").Hides(s.Li.Name)
	})
}

func TestTheOfferOfWeChat(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	s.Case("can be put off, and taken up on the guardian's page", func(t *testing.T) {
		phone := s.phone("oMother")
		phone.Post("/signin", "code", s.Code(s.Zhang)).Submit("#decline-wechat form").
			IsAt(webtest.MePath).Omits("wechat_signin.offer_reminding")
		if len(s.linksOf(s.Zhang)) != 0 {
			t.Fatal("“Not now” made a link")
		}
		s.Clock.Advance(2 * time.Hour)
		phone.Get(webtest.MePath+"/data").Submit("#wechat-offer form").Submit("#link-wechat", "remind", "on")
		if links := s.linksOf(s.Zhang); len(links) != 1 || !links[0].Remind || links[0].EncryptedReader == nil {
			t.Errorf("the links are %+v", links)
		}
		phone.Get(webtest.MePath+"/data").Says("#links", "reader.this_phone").Omits("wechat_signin.offer_reminding")
	})
	s.Case("follows a joiner's code", func(*testing.T) {
		phone := s.phone("oJoiner")
		code := phone.Get(s.JoinPath(s.Zhang.SchoolID)).Submit("main form", "name", "赵六", "class", s.Zhang.Class)
		phone.Get(code.Link("main a.button")).Submit("#link-wechat")
		s.phone("oJoiner").Get(webtest.MePath).Says("main", "consent.intro", "Name", "赵六")
	})
	s.Case("can't name a child who isn't here", func(t *testing.T) {
		phone := s.linked("oFather", s.Li)
		phone.Post("/wechat/link", "child", views.ID(s.Wang.ChildID)).Is(http.StatusConflict)
		phone.Get("/wechat/link?child=" + views.ID(s.Wang.ChildID)).Hides(s.Wang.Name)
		if len(s.linksOf(s.Wang)) != 0 {
			t.Error("a stranger was linked")
		}
	})
	s.Case("sent again brings no removed link back", func(t *testing.T) {
		phone := s.phone("oUncle")
		offer := phone.Post("/signin", "code", s.Code(s.Wang))
		offer.Submit("#link-wechat", views.TokenField, "").Says("main", "error.form_without_token")
		offer.Submit("#link-wechat")
		offer.Submit("#link-wechat").Says("main", "done.wechat_linked")
		phone.Get(webtest.MePath + "/data").Submit(`#links form[action$="/remove"]`)
		offer.Submit("#link-wechat")
		if len(s.linksOf(s.Wang)) != 0 {
			t.Error("the link is back")
		}
	})
	s.Case("isn't made in another browser", func(*testing.T) {
		s.Visitor().Post("/signin", "code", s.Code(s.Wang)).IsAt(webtest.MePath).Omits("wechat_signin.link")
	})
}

func TestAnAdmittedPhonesLinkToWeChatKeepsItsGuard(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	admitted := s.Zhang
	s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) (err error) {
		admitted.Phone.AdmissionID, err = tx.AddAdmission(s.Ctx, model.Admission{
			ChildID: admitted.ChildID, Digits: "1234", GuardedUntil: s.Now().Add(time.Hour).UnixMilli(),
		})
		return err
	}))
	s.Must(s.Readers.Link(s.Ctx, s.WeChat.Account().Partner, "oAunt", admitted, false))
	phone := s.phone("oAunt")
	phone.Get(webtest.MePath+"/data").Says("#guarded", "admitted.guarded").Hides(s.Code(s.Zhang))
	phone.Get(webtest.MePath + "/data.json").Is(http.StatusForbidden)
}

func TestOnlyPageViewsInWeChatAreSentThere(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	for _, path := range []string{"/", "/c/read", webtest.BoardPath, webtest.EmbedPath, webtest.BoardJSONPath} {
		if reply := s.InWeChat().Get(path).IsAt(path); !strings.HasPrefix(reply.Header.Get("Cache-Control"), "public") {
			t.Errorf("%s may no longer be cached", path)
		}
	}
	s.InWeChat().Get(webtest.RankPath).Is(http.StatusUnauthorized)
	s.InWeChat().Get("/s/" + s.Code(s.Zhang)).IsAt(webtest.ScanConfirmPath)
	s.InWeChat().Post("/signin", "code", "wrong").Is(http.StatusBadRequest)
	s.InWeChat().Send(http.MethodHead, "/signin", "", nil).IsAt("/signin")
	for _, header := range [][2]string{
		{"User-Agent", "Mozilla/5.0"}, {"User-Agent", webtest.WeChatAgent + " wxwork/4.1"}, {"User-Agent", webtest.WeChatAgent + " mpcrawler"},
		{"Accept", "*/*"}, {"Accept", "image/webp"}, {"Sec-Fetch-Dest", "iframe"}, {"Sec-Purpose", "prefetch"},
	} {
		s.InWeChat().With(header[0], header[1]).Get("/signin").Says("h1", "signin.title")
	}
	s.wantCalls(fakewechat.Authorise, 0)

	phone := s.linked("oMother", s.Zhang)
	s.Clock.Advance(24 * time.Hour)
	phone.Get(webtest.MePath).Shows("h1", s.Zhang.Name)
	s.wantCalls(fakewechat.Authorise, 1)

	link := s.JoinPath(s.Zhang.SchoolID)
	if back := s.callback(s.InWeChat(), link, "oMother"); strings.Contains(back, link[strings.LastIndex(link, "/")+1:]) {
		t.Errorf("WeChat is shown the link's token in %s", back)
	}
}

func TestWeChatsAnswerWorksOnceAndOnlyInItsOwnBrowser(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	s.linked("oMother", s.Zhang)
	mother := s.phone("oStranger")
	back := s.callback(mother, "/signin", "oMother")

	s.InWeChat().Get(back).Says("h1", "signin.title").Hides(s.Zhang.Name)
	other := s.InWeChat()
	s.callback(other, "/signin", "oStranger")
	other.Post("/signin", "code", s.Code(s.Li))
	other.Get(back).Hides(s.Zhang.Name)
	other.Post("/wechat/link", "child", views.ID(s.Li.ChildID)).Says("h1", "wechat_signin.question") // which asked WeChat anew
	if len(s.linksOf(s.Li)) != 0 {
		t.Error("a forwarded answer linked a child")
	}

	mother.Staying().Get(back).Is(http.StatusSeeOther).HasHeader("Location", "/signin").HasHeader("Referrer-Policy", "no-referrer")
	mother.Get("/signin").Shows("h1", s.Zhang.Name)
	exchanges := s.wx.Calls(fakewechat.Exchange)
	mother.Post("/signout")
	mother.Get(back).IsAt("/signin")
	s.wantCalls(fakewechat.Exchange, exchanges)

	for _, to := range []string{"https://other.example", "//other.example", ""} {
		mother.Staying().Get("/wechat/back?to="+url.QueryEscape(to)).HasHeader("Location", "/signin")
	}
	late := s.InWeChat()
	back = s.callback(late, "/signin", "oMother")
	s.Clock.Advance(11 * time.Minute)
	late.Staying().Get(back)
	s.wantCalls(fakewechat.Exchange, exchanges)

	s.phone(fakewechat.Snapshot).Post("/signin", "code", s.Code(s.Wang)).IsAt(webtest.MePath)
}

func TestEveryOtherWayInWorksWhileWeChatIsAway(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	s.linked("oMother", s.Zhang)
	s.Case("a browser that keeps no cookies", func(*testing.T) {
		phone, before := s.InWeChat(), s.wx.Calls(fakewechat.Authorise)
		phone.Jar = nil
		shared := phone.Get(webtest.MePath).Says("h1", "signin.title").Address
		s.wantCalls(fakewechat.Authorise, before+1)
		s.Clock.Advance(2 * time.Minute)
		s.InWeChat().Get(shared).Shows("h1", s.Zhang.Name)
	})
	s.Case("WeChat's page is never reached", func(*testing.T) {
		phone, link := s.InWeChat(), s.JoinPath(s.Zhang.SchoolID)
		without := phone.Staying().Get(link).Link("#without-wechat")
		phone.Staying().Get(link).Shows("main", s.Zhang.School)
		phone.Get(without).IsAt(link)
		phone.Get("/signin").Submit("#by-wechat form").Shows("h1", s.Zhang.Name)
	})
	s.Case("WeChat gives the server no answer", func(*testing.T) {
		s.wx.Hang(fakewechat.Exchange, true)
		s.InWeChat().Get(webtest.MePath).IsAt("/signin").Submit("main form", "code", s.Code(s.Wang)).Shows("h1", s.Wang.Name)
		s.wx.Hang(fakewechat.Exchange, false)
	})
	s.Case("bad codes pause nothing", func(*testing.T) {
		s.wx.Refuse(fakewechat.Exchange, 40029)
		for range 4 {
			s.InWeChat().Get("/signin").IsAt("/signin")
		}
		s.wx.Refuse(fakewechat.Exchange, 0)
		s.InWeChat().Get("/signin").Shows("h1", s.Zhang.Name)
	})
	s.Case("refusals pause the trips", func(*testing.T) {
		s.wx.Refuse(fakewechat.Exchange, -1)
		before := s.wx.Calls(fakewechat.Authorise)
		for range 5 {
			s.InWeChat().Get(webtest.MePath).IsAt("/signin")
		}
		s.wantCalls(fakewechat.Authorise, before+3)
		phone := s.phone("oFather")
		phone.Get("/signin").Submit("#by-wechat form").Says("main", "warning.wechat_no_answer")
		today := phone.Post("/signin", "code", s.Code(s.Li)).IsAt(webtest.MePath).Submit(webtest.CheckInForm)
		s.WantEntries(s.Li, 1)
		today.Submit("#wechat-offer form").Says("main", "warning.wechat_link_failed")

		s.wx.Refuse(fakewechat.Exchange, 0)
		s.Clock.Advance(3 * time.Minute)
		today.Submit("#wechat-offer form").Submit("#link-wechat").Says("main", "done.wechat_linked").Omits("wechat_signin.offer_reminding")
	})
}

func TestSigningOutInWeChatHolds(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	phone := s.linked("oMother", s.Zhang, s.Li)
	phone.Post("/signout", "student", views.ID(s.Li.ID))
	s.WantSignedOut(phone, s.Li)
	phone.Get(webtest.MePath).Shows("h1", s.Zhang.Name).Hides(s.Li.Name)

	phone.Post("/signout")
	s.WantSignedOut(phone, s.Zhang, s.Li)
	s.Clock.Advance(24 * time.Hour)
	s.WantSignedOut(phone, s.Zhang, s.Li)
	phone.Get("/signin").Submit("#by-wechat form").Shows("main", s.Zhang.Name, s.Li.Name)

	phone.Post("/c/read/signout-everywhere", "student", views.ID(s.Zhang.ID))
	s.WantSignedOut(phone, s.Zhang, s.Li)
	s.phone("oMother").Get(webtest.MePath).Shows("h1", s.Li.Name).Hides(s.Zhang.Name)
	s.phone("oStranger").Get("/signin").Submit("#by-wechat form").Says("main", "warning.wechat_none_linked")
}

func TestRemovingALinkToWeChatEndsOnlyThatOne(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	father, mother, aunt := s.linked("oFather", s.Zhang), s.linked("oMother", s.Zhang, s.Li), s.linked("oAunt", s.Zhang)
	father.Post(webtest.MePath+"/links/"+views.ID(s.linksOf(s.Zhang)[2].ID)+"/remove", "student", views.ID(s.Zhang.ID)).Is(http.StatusOK)
	s.WantSignedOut(aunt, s.Zhang)
	s.Clock.Advance(2 * time.Hour)
	mother.Get(webtest.MePath).Shows("h1", s.Li.Name).Shows("main", s.Zhang.Name)
}

func TestAnotherPersonsWeChatGetsNoneOfThePhonesChildren(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	s.linked("oNeighbour", s.Wang)
	phone := s.linked("oMother", s.Zhang)
	s.Clock.Advance(2 * time.Hour)
	s.wx.SignIn("oNeighbour")
	phone.Get("/signin").Shows("h1", s.Wang.Name)
	s.WantSignedOut(phone, s.Zhang)
}

func TestWeChatAndAPartnersAppKeepEachOthersChildren(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	key, err := s.Partners.CreateKey(s.Ctx, access.Operator(), s.Campaign.ID, "Invented app")
	s.Must(err)
	fromApp := func(reader string) string {
		body := s.Visitor().With("Authorization", "Bearer "+key).
			Send(http.MethodPost, "/api/v1/campaigns/read/reader-links", "application/json", []byte(`{"reader":"`+reader+`"}`)).Body
		_, token, _ := strings.Cut(body, "/r/")
		token, _, _ = strings.Cut(token, `"`)
		return "/r/" + token
	}
	phone := s.linked("oMother", s.Zhang)
	phone.Get(fromApp("mother")).Says("main", "warning.reader_new")
	phone.Post("/signin", "code", s.Code(s.Li)).Submit("main form").Shows("main", s.Li.Name, s.Zhang.Name)
	s.Clock.Advance(2 * time.Hour)
	phone.Get("/signin")
	phone.Get(webtest.MePath).Shows("main", s.Li.Name, s.Zhang.Name)

	phone.Staying().Get(fromApp("other"))
	phone.Staying().Get(webtest.MePath).Shows("h1", s.Zhang.Name).Hides(s.Li.Name)
}
