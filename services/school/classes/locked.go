package classes

import (
	"context"
	"fmt"
	"math"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Under a locked enrolment, an edit of whole classes that can free places is for an administrator, who could unlock the school anyway.

// refuseLockedRegrade refuses to take a class out of its division.
func refuseLockedRegrade(
	ctx context.Context, q store.Queries, actor access.Actor, divisions model.Divisions, class model.Class, grade int,
) error {
	division := divisions.Of(class.Grade)
	if actor.Administrator || division == 0 || division == divisions.Of(grade) {
		return nil
	}
	locked, err := q.LockedEnrolment(ctx, class.SchoolID)
	if err != nil || locked == 0 {
		return err
	}
	return problem.New(problem.Conflict, "class_locked_division", "Division", divisions.Name(division))
}

// refuseLocked refuses a merger across divisions, or of a class that keeps vacant places.
func (m Merger) refuseLocked(ctx context.Context, q store.Queries, actor access.Actor, divisions model.Divisions) error {
	if err := refuseLockedRegrade(ctx, q, actor, divisions, m.From, m.Into.Grade); err != nil || actor.Administrator {
		return err
	}
	for _, class := range []model.Class{m.From, m.Into} {
		size, err := q.ClassSize(ctx, class.ID, math.MaxInt64, math.MaxInt64)
		if err != nil {
			return fmt.Errorf("counting the class's places: %w", err)
		}
		if len(size.Vacant()) > 0 {
			return problem.New(problem.Conflict, "class_locked_merge")
		}
	}
	return nil
}
