package rankings

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// This file is the one rule for who sees a board. Whatever anyone may read asks Hidden, and whatever a school's own families
// and staff read asks Off. Staff exports and the choice of winners ask neither.

// Audience returns who sees a campaign's boards of this kind.
func (k Kind) Audience(campaign *model.Campaign) model.Audience {
	switch k {
	case Students:
		return campaign.Audiences.Students
	case Classes:
		return campaign.Audiences.Classes
	case Schools:
		return campaign.Audiences.Schools
	case PerStudent:
		return campaign.Audiences.PerStudent
	case Participation:
		return campaign.Audiences.Participation
	case Districts:
		return campaign.Audiences.Districts
	default:
		return model.BoardOff
	}
}

// Hidden returns why the public may not see a campaign's boards of this kind, or nil.
func (k Kind) Hidden(campaign *model.Campaign) error {
	switch k.Audience(campaign) {
	case model.BoardOff:
		return problem.New(problem.NotFound, "board_off")
	case model.BoardInSchool:
		return problem.New(problem.NotFound, "board_in_school")
	default:
		return nil
	}
}

// Public reports whether anyone may see a campaign's boards of this kind.
func (k Kind) Public(campaign *model.Campaign) bool { return k.Hidden(campaign) == nil }

// Off reports whether nobody is told a rank of this kind, not even their own.
func (k Kind) Off(campaign *model.Campaign) bool { return k.Audience(campaign) == model.BoardOff }

// PublicKinds lists the kinds that a campaign offers its readers.
func PublicKinds(campaign *model.Campaign, districts []string) []Kind {
	return slices.DeleteFunc(Kinds(), func(k Kind) bool { return !k.Public(campaign) || k.Unit() == District && len(districts) == 0 })
}

// FirstPublic returns the first of the given kinds that is public, if any is.
func FirstPublic(campaign *model.Campaign, among ...Kind) (Kind, bool) {
	for _, kind := range among {
		if kind.Public(campaign) {
			return kind, true
		}
	}
	return "", false
}

// SchoolKinds lists the kinds that rank schools.
func SchoolKinds() []Kind {
	return slices.DeleteFunc(Kinds(), func(k Kind) bool { return k.Unit() != School })
}

// HasSchoolPages reports whether schools have public pages. Those show what the public boards of schools do.
func HasSchoolPages(campaign *model.Campaign) bool {
	_, found := FirstPublic(campaign, SchoolKinds()...)
	return found
}

// ShowsRanks reports whether a signed-in child has any rank to see: their own, or their class's, school's or district's.
func ShowsRanks(campaign *model.Campaign) bool {
	return slices.ContainsFunc(Kinds(), func(k Kind) bool { return !k.Off(campaign) })
}

// InSchoolKinds lists the kinds of which a school's staff see only their school's or district's own row.
func InSchoolKinds(campaign *model.Campaign) []Kind {
	return slices.DeleteFunc(Kinds(), func(k Kind) bool {
		return k.Unit() == Student || k.Unit() == Class || k.Audience(campaign) != model.BoardInSchool
	})
}
