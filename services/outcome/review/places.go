package review

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
)

// Places lists the places in a school that staff can rule on, flagged or not: each class, and then the small ones as a group.
func (s *Service) Places(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (places []Place, err error) {
	school, err := actor.School(ctx, s.DB.Queries, access.Administrator, campaignID, schoolID)
	if err != nil {
		return nil, err
	}
	classes, err := s.DB.Classes(ctx, school.ID)
	if err != nil {
		return nil, fmt.Errorf("loading the classes: %w", err)
	}
	for _, class := range classes {
		if class.Label != "" {
			places = append(places, Place{SchoolID: school.ID, ClassID: class.ID, School: school.Name, Class: class.Label})
		}
	}
	if len(places) == 0 || slices.ContainsFunc(classes, func(class model.Class) bool { return placeOf(school, class).ClassID == 0 }) {
		places = append(places, placeOf(school, model.Class{}))
	}
	return places, nil
}
