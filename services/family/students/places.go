package students

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// Places lists a child's campaigns: first the running ones, then future ones, then ended ones, then drafts.
// Within each group, the nearest is first.
type Places []Place

// In returns the place in one campaign.
func (all Places) In(campaignID int64) (Place, bool) {
	if at := slices.IndexFunc(all, func(place Place) bool { return place.CampaignID == campaignID }); at >= 0 {
		return all[at], true
	}
	return Place{}, false
}

// First returns the student of the first place, or a zero student if there is none.
func (all Places) First() model.Student {
	if len(all) == 0 {
		return model.Student{}
	}
	return all[0].Student
}

// Published returns the places that aren't in a draft.
func (all Places) Published() Places {
	return slices.DeleteFunc(slices.Clone(all), func(place Place) bool { return place.Campaign.Draft })
}

// NeedChoice reports whether several of the campaigns are running.
func (all Places) NeedChoice() bool { return len(all) > 1 && all[1].Running }

// LatestConsent returns the record with the most recent consent.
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
	records, err := s.allPlaces(ctx, childID)
	if err != nil {
		return nil, err
	}
	var places Places
	for _, record := range records {
		if _, listed := places.In(record.CampaignID); !listed && !record.Campaign.Deleting {
			places = append(places, record)
		}
	}
	return places, nil
}

// allPlaces is Places without deduplication: it includes both records of a child who has two in one campaign.
func (s *Service) allPlaces(ctx context.Context, childID int64) (Places, error) {
	students, err := s.DB.StudentsOfChild(ctx, childID)
	if err != nil {
		return nil, fmt.Errorf("loading the child's records: %w", err)
	}
	now := s.Now()
	records := make(Places, len(students))
	for i, student := range students {
		campaign, err := s.Catalog.ByID(ctx, student.CampaignID)
		if err != nil {
			return nil, err
		}
		records[i] = Place{Student: student, Campaign: campaign, Running: !campaign.Draft && campaign.Includes(campaign.Today(now))}
	}
	slices.SortStableFunc(records, func(a, b Place) int { return slices.Compare(nearness(a.Campaign, now), nearness(b.Campaign, now)) })
	return records, nil
}

// nearness returns a campaign's sort key in Places: its group, then its distance from today in days.
func nearness(campaign *model.Campaign, now time.Time) []civil.Day {
	switch today := campaign.Today(now); {
	case campaign.Draft:
		return []civil.Day{3, campaign.First}
	case campaign.Includes(today):
		return []civil.Day{0, today - campaign.First}
	case today < campaign.First:
		return []civil.Day{1, campaign.First - today}
	default:
		return []civil.Day{2, today - campaign.Last}
	}
}

// firstStudent returns the student of a child's first place, or the problem signed_out if the child has none.
func (s *Service) firstStudent(ctx context.Context, childID int64) (model.Student, error) {
	places, err := s.Places(ctx, childID)
	if err != nil {
		return model.Student{}, err
	}
	if len(places) == 0 {
		return model.Student{}, problem.New(problem.SignedOut, "signed_out")
	}
	return places.First(), nil
}

// OtherPlaces returns a student's other campaigns, without drafts.
func (s *Service) OtherPlaces(ctx context.Context, campaign *model.Campaign, student model.Student) (Places, error) {
	places, err := s.HeldElsewhere(ctx, campaign, student)
	return places.Published(), err
}

// HeldElsewhere is OtherPlaces with the drafts, of which a guardian who deletes the child must know.
// It runs no query if the campaign neither is a copy nor has one.
func (s *Service) HeldElsewhere(ctx context.Context, campaign *model.Campaign, student model.Student) (Places, error) {
	if !s.Catalog.Related(campaign) {
		return nil, nil
	}
	places, err := s.Places(ctx, student.ChildID)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(places, func(place Place) bool { return place.CampaignID == campaign.ID }), nil
}

// LeftOutOf returns a running copy of an ended campaign, if none of a child's other places is running. Otherwise it returns nil.
func (s *Service) LeftOutOf(campaign *model.Campaign, others Places) *model.Campaign {
	now := s.Now()
	if campaign.Today(now) <= campaign.Last || len(others) > 0 && others[0].Running {
		return nil
	}
	for _, next := range s.Catalog.Listed() {
		if next.CopiedFrom == campaign.ID && next.Includes(next.Today(now)) {
			return next
		}
	}
	return nil
}

// Aliases lists the student IDs that belong to the same child as id: in other campaigns, or after a merge.
func (s *Service) Aliases(ctx context.Context, id int64) ([]int64, error) {
	successor, err := s.Successor(ctx, id)
	if err != nil {
		return nil, err
	}
	student, err := s.DB.Student(ctx, cmp.Or(successor, id))
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("loading the student: %w", err)
	}
	records, err := s.DB.StudentsOfChild(ctx, student.ChildID)
	if err != nil {
		return nil, fmt.Errorf("loading the child's records: %w", err)
	}
	ids := make([]int64, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	return ids, nil
}
