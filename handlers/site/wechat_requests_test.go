package site_test

import (
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/family/joinrequests"
	"daka/services/platform/paths"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/fakewechat"
)

func (s weChatSite) inboxOf(child model.Student) joinrequests.Inbox {
	inbox, err := s.JoinRequests.Inbox(s.Ctx, access.Operator(), s.Campaign.ID, child.SchoolID, child.Class)
	s.Must(err)
	return inbox
}

// ask makes a child's request in a person's WeChat, and returns that phone and the class's link.
func (s weChatSite) ask(openID string, child model.Student) (*webtest.Visitor, string) {
	class, phone := s.inboxOf(child).Link, s.phone(openID)
	link := paths.Campaign("read").ClassLink(class.ClassID, class.Token)
	phone.Get(link).Submit("#ask", "name", child.Name, "consent", "on").IsAt("/c/read/waiting")
	return phone, link
}

func (s weChatSite) approve(child model.Student) {
	s.T.Helper()
	asked := s.inboxOf(child).Cases[0]
	approved, err := s.JoinRequests.ApproveTicked(s.Ctx, access.Operator(), s.Campaign.ID,
		[]joinrequests.Tick{{RequestID: asked.ID, Seen: asked.Digest()}})
	if approved != 1 {
		s.T.Fatalf("nothing was approved: %v", err)
	}
}

// unmet enrols a child who has no phone yet.
func (s weChatSite) unmet() model.Student {
	for _, student := range s.Enrol(s.Campaign, "一小,向日葵班,S7009,赵六\n") {
		if student.Name == "赵六" {
			return student
		}
	}
	return model.Student{}
}

func TestARequestInWeChatOutlastsItsCookies(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := weChatSiteOn(t, app)
		child := s.unmet()
		_, link := s.ask("oMother", child)
		digits := s.inboxOf(child).Cases[0].Digits
		for _, page := range []string{link, webtest.MePath, "/c/read/waiting"} {
			s.phone("oMother").Get(page).IsAt("/c/read/waiting").Shows("main", digits)
		}
		s.phone("oStranger").Get(link).IsAt(link).Hides(child.Name)

		s.approve(child)
		s.phone("oStranger").Get(webtest.MePath).IsAt("/signin")
		s.phone("oMother").Get(link).IsAt(webtest.MePath).Shows("h1", child.Name)
		s.phone("oMother").Get(webtest.MePath).IsAt("/signin") // she hasn't agreed to a link
	})
}

func TestAKeptRequestIsInTheDownloadAndGoesWithTheServiceAccount(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := weChatSiteOn(t, app)
		child := s.unmet()
		s.ask("oMother", child)
		s.approve(child)
		wantKept := func(want bool) {
			t.Helper()
			record, err := s.Students.Record(s.Ctx, child)
			s.Must(err)
			file, err := record.JSON(s.Campaign)
			s.Must(err)
			if strings.Contains(string(file), "kept_for_wechat") != want || len(record.Requests) != 1 {
				t.Errorf("the download is %s, want kept: %v", file, want)
			}
		}
		wantKept(true)
		s.Must(s.WeChat.Remove(s.Ctx, access.Operator(), s.WeChat.Account().Partner.ID))
		wantKept(false)
	})
}

func TestAFamilyThatIsLetInChecksInBeforeTheOfferOfWeChat(t *testing.T) {
	t.Parallel()
	s := newWeChatSite(t)
	child := s.unmet()
	phone, link := s.ask("oMother", child)
	s.Clock.Advance(2 * time.Hour)
	phone.Get(link).IsAt("/c/read/waiting")
	s.approve(child)
	today := phone.Get(link).IsAt(webtest.MePath).Submit(webtest.CheckInForm)
	s.WantEntries(child, 1)
	phone.Get(link).IsAt(webtest.MePath)
	s.wantCalls(fakewechat.Authorise, 1)

	today.Submit("#wechat-offer form").Submit("#link-wechat").Says("main", "done.wechat_linked")
	again := s.phone("oMother")
	again.Get(link).Shows("main", child.Name)
	again.Get(webtest.MePath+"/data").Says("#guarded", "admitted.guarded")
}
