package accounts

import (
	"context"
	"errors"
	"fmt"

	"daka/services/core/access"
	"daka/services/storage/store"
)

// NeedsFreshLink reports whether giving the person a new role must void their password. Whoever made the link that set the
// password could have chosen it, so it stays only if they could give the new role themselves.
// teachesIn is the school of a new teacher's role, and 0 for any other role.
func (p Person) NeedsFreshLink(ctx context.Context, q store.Queries, teachesIn int64) (bool, error) {
	if p.Invited || p.linkMaker == 0 {
		return false, nil
	}
	staff, err := q.Staff(ctx, p.linkMaker)
	if errors.Is(err, store.ErrNotFound) {
		return true, nil
	}
	if err != nil {
		return false, fmt.Errorf("loading the link's maker: %w", err)
	}
	makers, err := peopleOf(ctx, q, staff)
	if err != nil {
		return false, err
	}
	schoolRole, held := makers[0].RoleInSchool(teachesIn)
	return !staff.Administrator && (!held || !schoolRole.Coordinates()), nil
}

// MayVoidPassword reports whether a fresh link would reach the person, by mail or through the actor.
// Without this check, a coordinator could lock another school's staff out.
func (s *Service) MayVoidPassword(actor access.Actor, person Person) bool {
	return s.SendsMail || mayHoldLink(actor, person)
}

func mayHoldLink(actor access.Actor, person Person) bool {
	return actor.Administrator || person.teachesOnlyFor(actor)
}
