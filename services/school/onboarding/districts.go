package onboarding

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
)

// followRenames finds the districts that a file renames: all of their schools, and no others, move to a district that had none.
// Call it before the regrouped schools are saved.
func followRenames(ctx context.Context, tx *campaigns.EditTx, regrouped []model.School) error {
	schools, err := tx.Schools(ctx, tx.Campaign.ID)
	if err != nil {
		return fmt.Errorf("listing the schools: %w", err)
	}
	moves := map[int64]string{}
	for _, school := range regrouped {
		moves[school.ID] = school.District
	}
	before, after := map[string][]int64{}, map[string][]int64{}
	for _, school := range schools {
		district, moved := moves[school.ID]
		if !moved {
			district = school.District
		}
		before[school.District] = append(before[school.District], school.ID)
		after[district] = append(after[district], school.ID)
	}
	for _, district := range slices.Sorted(maps.Keys(before)) {
		name := moves[before[district][0]]
		if district == "" || name == "" || before[name] != nil || !slices.Equal(before[district], after[name]) {
			continue
		}
		if err := tx.DistrictRenamed(ctx, district, name); err != nil {
			return fmt.Errorf("renaming a district: %w", err)
		}
	}
	return nil
}
