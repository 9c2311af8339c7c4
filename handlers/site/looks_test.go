package site_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/views/art"
)

func TestAChildsPictureItsWordsAndTheKeepsakeFollowTheLook(t *testing.T) {
	t.Parallel()
	for _, look := range model.Looks() {
		t.Run(string(look), func(t *testing.T) {
			f := webtest.NewFixture(t, campaigns.Form{"look": string(look)})
			phone := f.Student(f.Consenting(f.Zhang))
			phone.Get(webtest.ProgressPath).Says("#tree", "album."+string(look)+"_start")
			phone.Get(webtest.MePath).Submit(`form[action*="/checkin"]`)
			page := phone.Get(webtest.ProgressPath).Says("#tree", "album."+string(look), "Count", 1)
			picture := phone.Get(page.Find("#tree .growth").AttrOr("src", "")).Is(http.StatusOK)
			keepsake := phone.Get(webtest.MePath + "/keepsake.svg")
			if firstDay := art.OfLook(look).Shapes(1); !strings.Contains(picture.Body, firstDay) || !strings.Contains(keepsake.Body, firstDay) {
				t.Error("the page or the keepsake shows another picture")
			}
		})
	}
}

func TestEachKindOfCampaignHasItsOwnLook(t *testing.T) {
	t.Parallel()
	kinds := map[string]model.CampaignKind{}
	for _, kind := range campaigns.Kinds() {
		form, err := campaigns.FormOfKind(string(kind))
		if err != nil || kinds[form["look"]] != "" {
			t.Errorf("%s has the look of %s: %v", kind, kinds[form["look"]], err)
		}
		kinds[form["look"]] = kind
	}
}
