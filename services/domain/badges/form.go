package badges

import (
	"cmp"
	"slices"
	"strconv"

	"daka/services/domain/model"
	"daka/services/platform/input"
)

// MaxBadges is how many badges a campaign can have.
const MaxBadges = 40

const (
	maxName = 20
	maxNeed = 100_000
)

// Fields names the form fields of one badge.
type Fields struct{ Name, Motif, Measure, Need, Remove string }

// FieldsAt returns the field names of the badge at an index.
func FieldsAt(index int) Fields {
	n := "_" + strconv.Itoa(index+1)
	return Fields{
		Name: "badge_name" + n, Motif: "badge_motif" + n, Measure: "badge_measure" + n, Need: "badge_need" + n, Remove: "badge_remove" + n,
	}
}

// FormOf returns the form that would save a campaign's badges.
func FormOf(c *model.Campaign) map[string]string {
	form := map[string]string{}
	for i, badge := range Of(c) {
		at := FieldsAt(i)
		form[at.Name], form[at.Motif], form[at.Measure], form[at.Need] = badge.Name, badge.Motif, badge.Measure, strconv.Itoa(badge.Need)
	}
	return form
}

// Parse reads a form's badges, in the order of an album. It skips a row that is blank or marked for removal.
func Parse(form map[string]string) ([]model.Badge, error) {
	var check input.Checker
	badges := []model.Badge{}
	for i := range MaxBadges {
		at := FieldsAt(i)
		if form[at.Remove] != "" || input.Tidy(form[at.Name]+form[at.Motif]+form[at.Need]) == "" {
			continue
		}
		badges = append(badges, model.Badge{
			Name: check.Optional(at.Name, form[at.Name], maxName), Motif: input.OneOf(&check, at.Motif, form[at.Motif], Motifs()...),
			Measure: input.OneOf(&check, at.Measure, form[at.Measure], Measures()...), Need: check.Number(at.Need, form[at.Need], 1, maxNeed),
		})
	}
	slices.SortStableFunc(badges, func(a, b model.Badge) int {
		return cmp.Or(slices.Index(Measures(), a.Measure)-slices.Index(Measures(), b.Measure), a.Need-b.Need)
	})
	return badges, check.Problems.Err()
}
