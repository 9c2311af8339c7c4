package accounts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

// NeedsFreshLink reports whether giving the person a new role must void their password. Whoever made the link that set the
// password could have chosen it, so it stays only if they could give the new role themselves.
// teachesIn is the school of a new teacher's role, and 0 for any other role.
func (p Person) NeedsFreshLink(ctx context.Context, q store.Queries, teachesIn int64) (bool, error) {
	if p.Invited {
		return false, nil
	}
	could, err := couldGive(ctx, q, p.linkMaker, teachesIn)
	return !could, err
}

// couldGive reports whether a link's maker could give a role today. The maker 0 is Daka's own mail, or the command line.
func couldGive(ctx context.Context, q store.Queries, maker, teachesIn int64) (bool, error) {
	if maker == 0 {
		return true, nil
	}
	staff, err := q.Staff(ctx, maker)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("loading the link's maker: %w", err)
	}
	makers, err := peopleOf(ctx, q, staff)
	if err != nil {
		return false, err
	}
	schoolRole, held := makers[0].RoleInSchool(teachesIn)
	return staff.Administrator || held && schoolRole.Coordinates(), nil
}

// narrowLinks deletes the links that a new role would let open more than their makers could give.
// Only an open invitation keeps any.
func narrowLinks(ctx context.Context, tx *store.Tx, person Person, teachesIn int64) error {
	if !person.exists() || !person.Invited {
		return tx.DropPasswordLinks(ctx, person.Login)
	}
	links, err := tx.PasswordLinksFor(ctx, person.Login)
	if err != nil {
		return fmt.Errorf("listing the account's links: %w", err)
	}
	for _, link := range links {
		could, err := couldGive(ctx, tx.Queries, link.MadeBy, teachesIn)
		if err != nil {
			return err
		}
		if could {
			continue
		}
		if err := tx.DropPasswordLinksBy(ctx, person.Login, link.MadeBy); err != nil {
			return fmt.Errorf("deleting a link: %w", err)
		}
	}
	return nil
}

// hasHandedLink reports whether someone was shown a link for an address, and it still works.
func (s *Service) hasHandedLink(ctx context.Context, tx *store.Tx, login string) (bool, error) {
	links, err := tx.PasswordLinksFor(ctx, login)
	if err != nil {
		return false, fmt.Errorf("listing the account's links: %w", err)
	}
	return slices.ContainsFunc(links, func(link model.PasswordLink) bool {
		onlyMailed := link.MadeBy == 0 && link.Seed != ""
		return !onlyMailed && link.ExpiresAt > s.Now().UnixMilli()
	}), nil
}

// MayVoidPassword reports whether a fresh link would reach the person, by mail or through the actor.
// Without this check, a coordinator could lock another school's staff out.
func (s *Service) MayVoidPassword(actor access.Actor, person Person) bool {
	return s.mails(person.Login) || mayHoldLink(actor, person)
}

func mayHoldLink(actor access.Actor, person Person) bool {
	return actor.Administrator || person.teachesOnlyFor(actor)
}
