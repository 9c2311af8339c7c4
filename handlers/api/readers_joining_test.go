package api_test

import (
	"slices"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestAReaderWhoJoinsByLinkSeesTheCodeAndThenTheOffer(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	p.Change(p.Campaign, campaigns.Form{"joining": "link"})
	view := p.Visitor()
	view.Get(p.linkFor("mother"))
	code := view.Get(p.JoinPath(p.Zhang.SchoolID)).Submit("main form", "name", "赵六", "class", p.Zhang.Class)
	_, err := p.Students.Identify(p.Ctx, code.Text(".own-code"), "")
	p.Must(err)
	view.Get(code.Link("main a.button")).Says("h1", "reader.question", "Name", "赵六").Submit("main form")
	p.Visitor().Get(p.linkFor("mother")).Says("main", "consent.intro", "Name", "赵六")
}

func TestTheGuardiansPageMarksThisPhonesLink(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	mother, father := p.linked("mother", "", p.Zhang), p.linked("father", "", p.Zhang)
	for phone, want := range map[*webtest.Visitor][]int{mother: {1, 0}, father: {0, 1}, p.Student(p.Zhang): {0, 0}} {
		var marks []int
		for _, link := range phone.Get(webtest.MePath + "/data").Find("#links li").EachIter() {
			marks = append(marks, link.Find(".badge").Length())
		}
		if !slices.Equal(marks, want) {
			t.Errorf("the links have %v marks, want %v", marks, want)
		}
	}
}
