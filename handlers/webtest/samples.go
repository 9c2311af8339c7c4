package webtest

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"

	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/picture"
	"daka/services/testkit/apptest"
)

// ValidFile returns a small upload: a picture, or a file of a roster, schools, teachers, questions or tasks.
func ValidFile(kind string) string {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8)))
	return map[string]string{
		"picture":   picture.String(),
		"roster":    "school,class,student_no,name\n一小,1班,A7,新同学\n",
		"schools":   "school,district,coordinator,email\n一小,东区,周老师,zhou@example.com\n",
		"teachers":  "teacher,email,class\n吴老师,wu@example.com,1班\n",
		"questions": "question,answer\n鲸是鱼。,错\n",
		"tasks":     "date,text\n2026-12-11,读一篇\n",
	}[kind]
}

// OfferReward adds five bookmarks at four credits each, unless terms say otherwise, and returns the ID.
func OfferReward(app *apptest.App, campaign *model.Campaign, terms rewards.Form) int64 {
	form := rewards.NewForm()
	maps.Copy(form, rewards.Form{"title": "书签", "cost": "4", "stock": "5"})
	maps.Copy(form, terms)
	id, err := app.Rewards.Add(app.Ctx, access.Operator(), campaign, form, picture.Change{})
	app.Must(err)
	return id
}

// ClaimFreeReward adds a reward that costs nothing, and has the students claim it.
func ClaimFreeReward(app *apptest.App, campaign *model.Campaign, students ...model.Student) {
	id := OfferReward(app, campaign, rewards.Form{"cost": "0"})
	for _, student := range students {
		_, err := app.Rewards.Claim(app.Ctx, campaign, app.Consenting(student), rewards.Request{RewardID: id})
		app.Must(err)
	}
}

// RosterRows returns the rows of a roster, with numbers from first on.
func RosterRows(schoolAndClass string, first, students int) (rows string) {
	for number := first; number < first+students; number++ {
		rows += fmt.Sprintf("%s,%d,学%c生\n", schoolAndClass, number, '一'+rune(number))
	}
	return rows
}
