package rosters

import (
	"context"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/civil"
)

// arrivals says from which day an import's students count. A class's first imported list counts from the campaign's first day,
// also if some children joined it earlier by link or by hand.
type arrivals struct {
	today   civil.Day
	schools map[string]model.NamedSchool
	listed  map[model.ClassOfSchool]bool
}

// arrivalsOf reads what the plan's classes have had so far. The import's commit checks that the roster hasn't changed since.
func (s *Service) arrivalsOf(ctx context.Context, plan Plan) (a arrivals, err error) {
	campaign, err := s.DB.Campaign(ctx, plan.CampaignID)
	if err != nil {
		return a, fmt.Errorf("reading the campaign: %w", err)
	}
	a.today = campaign.Today(s.Now())
	if a.schools, err = s.DB.SchoolsByName(ctx, plan.CampaignID); err != nil {
		return a, fmt.Errorf("loading the schools: %w", err)
	}
	if a.listed, err = s.DB.ListedClasses(ctx, plan.CampaignID); err != nil {
		return a, fmt.Errorf("loading the classes that have a list: %w", err)
	}
	for _, handover := range plan.Handovers() {
		from := handover.From
		if handover.Emptied && a.listed[model.ClassOfSchool{SchoolID: from.SchoolID, Label: from.Label}] { // only its label changes
			a.listed[model.ClassOfSchool{SchoolID: from.SchoolID, Label: handover.To}] = true
		}
	}
	return a, nil
}

func (a arrivals) classOf(p Person) model.ClassOfSchool {
	return model.ClassOfSchool{SchoolID: a.schools[normalize.Folded(p.School)].ID, Label: p.Class}
}

// dayOf returns a new student's ArrivedOn.
func (a arrivals) dayOf(p Person) civil.Day {
	if a.listed[a.classOf(p)] {
		return a.today
	}
	return 0
}

// firstListed returns the stored students whom the plan finds in a class that has had no list.
func (a arrivals) firstListed(plan Plan) (ids []int64) {
	for _, match := range slices.Concat(plan.Unchanged, plan.Changed) {
		if !a.listed[a.classOf(match.Person)] {
			ids = append(ids, match.Was.ID)
		}
	}
	return ids
}

// moved returns the students who move, in their new classes.
func (a arrivals) moved(plan Plan) []model.Student {
	students := make([]model.Student, len(plan.Moved))
	for i, match := range plan.Moved {
		students[i] = model.Student{ID: match.Was.ID, SchoolID: a.classOf(match.Person).SchoolID, Class: match.Class}
	}
	return students
}
