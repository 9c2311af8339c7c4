package rosters

import (
	"context"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/privacy"
)

// holdsAtOnce limits the classes whose ledgers are read while check-ins wait.
const holdsAtOnce = 20

// holdClasses keeps public class boards from moving together with the rows of a few moved students. It returns a seat in each
// class that it held. A class that many leave or enter shows its change at once, since that singles nobody out.
func (s *Service) holdClasses(ctx context.Context, actor access.Actor, plan Plan) ([]model.Student, error) {
	if len(plan.Moved) == 0 {
		return nil, nil
	}
	schools, err := s.DB.SchoolsByName(ctx, plan.CampaignID)
	if err != nil {
		return nil, fmt.Errorf("loading the schools: %w", err)
	}
	moves := map[model.ClassOfSchool]int64{}
	for _, m := range plan.Moved {
		moves[model.ClassOfSchool{SchoolID: m.Was.SchoolID, Label: m.Was.Class}]++
		moves[model.ClassOfSchool{SchoolID: schools[normalize.Folded(m.School)].ID, Label: m.Class}]++
	}
	var seats []model.Student
	for touched, count := range moves {
		if privacy.Few(count) {
			seats = append(seats, model.Student{SchoolID: touched.SchoolID, Class: touched.Label})
		}
	}
	edit := campaigns.Edit{CampaignID: plan.CampaignID, Actor: actor, KeepRevision: true}
	for some := range slices.Chunk(seats, holdsAtOnce) {
		err := s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
			tx.SkipAudit = true
			return rankings.HoldClasses(ctx, tx.Tx, tx.Campaign, s.Now(), some...)
		})
		if err != nil {
			return nil, err
		}
	}
	return seats, nil
}
