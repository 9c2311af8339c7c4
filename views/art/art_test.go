package art

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"daka/services/domain/badges"
	"daka/services/domain/model"
)

func TestEveryMotifAndEveryDayOfEveryLookIsDrawnDifferently(t *testing.T) {
	t.Parallel()
	drawings := map[string]bool{BadgeIcon(model.Badge{Measure: badges.Days}, true): true}
	add := func(name any, shapes string) {
		if err := xml.Unmarshal(Document("c2301f", shapes), new(any)); err != nil || drawings[shapes] || strings.Contains(shapes, "%!") {
			t.Errorf("%v is malformed, or like another: %v", name, err)
		}
		drawings[shapes] = true
	}
	for _, motif := range badges.Motifs() {
		add(motif, BadgeIcon(model.Badge{Motif: motif, Measure: badges.Days}, true))
	}
	for _, look := range model.Looks() {
		for days := range 367 {
			add(fmt.Sprint(look, " on day ", days), OfLook(look).Shapes(days))
		}
	}
	for _, picture := range []Picture{Lanterns, Garden, Skyline} {
		for _, percent := range []int{0, 1, 50, 99, 100} {
			add(picture, picture.Shapes(percent))
		}
	}
}
