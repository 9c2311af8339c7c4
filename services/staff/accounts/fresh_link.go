package accounts

import (
	"context"
	"errors"

	"daka/services/core/access"
	"daka/services/storage/store"
)

// NeedsFreshLink reports whether a new role must void the person's password. Whoever made the link that set it could
// have chosen it, and so must be able to give that role now. teachesIn is a teacher's school, and 0 for any other role.
func (p Person) NeedsFreshLink(ctx context.Context, q store.Queries, teachesIn int64) (bool, error) {
	if p.Invited || p.linkMaker == 0 {
		return false, nil
	}
	staff, err := q.Staff(ctx, p.linkMaker)
	if errors.Is(err, store.ErrNotFound) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	makers, err := peopleOf(ctx, q, staff)
	if err != nil {
		return false, err
	}
	post, held := makers[0].RoleInSchool(teachesIn)
	return !staff.Administrator && (!held || !post.Coordinates()), nil
}

// MayVoidPassword reports whether a fresh link would reach the person, by mail or through the actor.
// Otherwise a coordinator could lock another school's staff out.
func (s *Service) MayVoidPassword(actor access.Actor, person Person) bool {
	return s.Mails || mayHoldLink(actor, person)
}

func mayHoldLink(actor access.Actor, person Person) bool {
	return actor.Administrator || person.teachesOnlyFor(actor)
}
