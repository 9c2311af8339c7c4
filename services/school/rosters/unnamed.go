package rosters

import (
	"context"
	"fmt"
	"math"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/privacy"
)

// Unnamed is privacy.Extent with the schools' names, and the classes that are left out.
type Unnamed struct{ Small, LoneClass, Classes []string }

// Unnamed lists the actor's schools for which the public boards withhold details for privacy, so that nobody takes that for a bug.
func (s *Service) Unnamed(ctx context.Context, actor access.Actor, campaign *model.Campaign) (unnamed Unnamed, err error) {
	scope, err := actor.Require(access.Teacher, campaign.ID)
	if err != nil {
		return unnamed, err
	}
	var classes []model.ClassSize
	if scope.SchoolID != 0 {
		classes, err = s.DB.ClassSizesOfSchool(ctx, scope.SchoolID)
	} else {
		classes, err = s.DB.ClassSizes(ctx, campaign.ID, math.MaxInt64, math.MaxInt64)
	}
	if err != nil {
		return unnamed, err
	}
	rule := privacy.New(campaign, classes)
	extent, leftOut := rule.Extent(), rule.LeftOutClasses(classes)
	labels := map[int64][]string{}
	for _, class := range classes {
		if leftOut[class.ID] && campaign.Audiences.Classes == model.BoardPublic {
			labels[class.SchoolID] = append(labels[class.SchoolID], class.Label)
		}
	}
	schools, err := s.DB.Schools(ctx, campaign.ID)
	if err != nil {
		return unnamed, fmt.Errorf("listing the schools: %w", err)
	}
	for _, school := range schools {
		if _, small := slices.BinarySearch(extent.Small, school.ID); small {
			unnamed.Small = append(unnamed.Small, school.Name)
		}
		if _, lone := slices.BinarySearch(extent.LoneClass, school.ID); lone {
			unnamed.LoneClass = append(unnamed.LoneClass, school.Name)
		}
		for _, label := range labels[school.ID] {
			unnamed.Classes = append(unnamed.Classes, school.Name+" "+label)
		}
	}
	return unnamed, nil
}
