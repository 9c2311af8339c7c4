package students

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Place is a child's record in one campaign.
type Place struct {
	model.Student
	Campaign *model.Campaign
	Running  bool
}

// Places are a child's campaigns: those that run, then those to come, and then the rest. Each has the nearest first.
type Places []Place

// In returns the place in one campaign.
func (all Places) In(campaignID int64) (Place, bool) {
	if at := slices.IndexFunc(all, func(place Place) bool { return place.CampaignID == campaignID }); at >= 0 {
		return all[at], true
	}
	return Place{}, false
}

// First returns the student in the first place, who is zero if there is none.
func (all Places) First() model.Student {
	if len(all) == 0 {
		return model.Student{}
	}
	return all[0].Student
}

// NeedChoice reports whether several of the campaigns run.
func (all Places) NeedChoice() bool { return len(all) > 1 && all[1].Running }

// LatestConsent returns the record for which a guardian consented last.
func (all Places) LatestConsent() (latest model.Student, found bool) {
	for _, place := range all {
		if place.ConsentedAt > latest.ConsentedAt {
			latest = place.Student
		}
	}
	return latest, latest.Consented()
}

// Places returns a child's campaigns.
func (s *Service) Places(ctx context.Context, childID int64) (Places, error) {
	records, err := s.records(ctx, childID)
	var places Places
	for _, record := range records {
		if _, listed := places.In(record.CampaignID); !listed {
			places = append(places, record)
		}
	}
	return places, err
}

// records is Places with both records of a campaign in which staff haven't merged them.
func (s *Service) records(ctx context.Context, childID int64) (Places, error) {
	students, err := s.DB.StudentsOfChild(ctx, childID)
	now, records := s.Now(), make(Places, len(students))
	for i := 0; i < len(students) && err == nil; i++ {
		if records[i].Campaign, err = s.Catalog.ByID(ctx, students[i].CampaignID); err == nil {
			records[i].Student, records[i].Running = students[i], records[i].Campaign.Includes(records[i].Campaign.Today(now))
		}
	}
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(records, func(a, b Place) int { return slices.Compare(nearness(a.Campaign, now), nearness(b.Campaign, now)) })
	return records, nil
}

func nearness(campaign *model.Campaign, now time.Time) []civil.Day {
	switch today := campaign.Today(now); {
	case campaign.Includes(today):
		return []civil.Day{0, today - campaign.First}
	case today < campaign.First:
		return []civil.Day{1, campaign.First - today}
	default:
		return []civil.Day{2, today - campaign.Last}
	}
}

// leading returns the student in a child's first place, or says that nobody is signed in.
func (s *Service) leading(ctx context.Context, childID int64) (model.Student, error) {
	places, err := s.Places(ctx, childID)
	if len(places) == 0 {
		return model.Student{}, cmp.Or(err, error(problem.New(problem.SignedOut, "signed_out")))
	}
	return places.First(), nil
}

// OtherPlaces returns a student's other campaigns. It costs nothing in a campaign that neither is a copy nor has one.
func (s *Service) OtherPlaces(ctx context.Context, campaign *model.Campaign, student model.Student) (Places, error) {
	if !s.Catalog.Related(campaign) {
		return nil, nil
	}
	places, err := s.Places(ctx, student.ChildID)
	return slices.DeleteFunc(places, func(place Place) bool { return place.CampaignID == campaign.ID }), err
}

// Aliases lists the ids under which a page may know the same child as id: in other campaigns, or since a merger.
func (s *Service) Aliases(ctx context.Context, id int64) ([]int64, error) {
	successor, err := s.Successor(ctx, id)
	if err != nil {
		return nil, err
	}
	student, err := s.DB.Student(ctx, cmp.Or(successor, id))
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	records, recordsErr := s.DB.StudentsOfChild(ctx, student.ChildID)
	ids := make([]int64, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	return ids, errors.Join(err, recordsErr)
}
