package results

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// maxPicks keeps one award's picks cheap to load with every page of awards.
const maxPicks = 2000

// Judging is an award that judges give, and whom they have picked.
type Judging struct {
	Tier   model.Tier
	Picks  []model.Pick // the latest first
	Barred model.Barred
}

// Unit returns what the judges pick.
func (j Judging) Unit() rankings.Unit { return rankings.AwardBoardOf(j.Tier).Kind.Unit() }

// Has reports whether a student, a class or a school is picked.
func (j Judging) Has(memberID int64) bool {
	return slices.ContainsFunc(j.Picks, func(pick model.Pick) bool { return pick.MemberID == memberID })
}

// Judging returns an award that judges give.
func (s *Service) Judging(ctx context.Context, actor access.Actor, campaignID, tierID int64) (j Judging, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return j, err
	}
	if j.Tier, err = findTier(ctx, s.DB.Queries, campaignID, tierID); err != nil {
		return j, err
	}
	if j.Tier.Measure != model.ByJudges {
		return j, errTierGone()
	}
	if j.Picks, err = s.DB.Picks(ctx, campaignID); err != nil {
		return j, fmt.Errorf("loading the picks: %w", err)
	}
	j.Picks = slices.DeleteFunc(j.Picks, func(pick model.Pick) bool { return pick.TierID != tierID })
	if j.Barred.Schools, err = s.DB.BarredSchools(ctx, campaignID); err != nil {
		return j, fmt.Errorf("loading barred schools: %w", err)
	}
	return j, nil
}

// AddPick gives an award of the judges to a student, a class or a school, whichever the award is for.
func (s *Service) AddPick(ctx context.Context, actor access.Actor, campaignID, tierID, memberID int64) error {
	return s.changeTier(ctx, actor, campaignID, tierID, "pick_add", func(tx *campaigns.EditTx, tier model.Tier) error {
		if tier.Measure != model.ByJudges {
			return errTierGone()
		}
		pick, column, err := findPickable(ctx, tx, actor, rankings.AwardBoardOf(tier).Kind.Unit(), memberID)
		if err != nil {
			return err
		}
		barred, err := tx.BarredSchools(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading barred schools: %w", err)
		}
		count, err := tx.CountPicks(ctx, tierID)
		switch {
		case err != nil:
			return fmt.Errorf("counting the picks: %w", err)
		case pick.Out:
			return problem.New(problem.Conflict, "pick_disqualified")
		case slices.Contains(barred, pick.SchoolID):
			return problem.New(problem.Conflict, "pick_barred")
		case count >= maxPicks:
			return problem.New(problem.Conflict, "pick_too_many", "Max", maxPicks)
		}
		auditPick(tx, tier, pick)
		err = tx.AddPick(ctx, tierID, column, memberID, s.Now().UnixMilli())
		if errors.Is(err, store.ErrDuplicate) {
			return problem.New(problem.Conflict, "pick_twice")
		}
		return err
	})
}

func findPickable(
	ctx context.Context, tx *campaigns.EditTx, actor access.Actor, unit rankings.Unit, id int64,
) (model.Pick, store.Picked, error) {
	switch unit {
	case rankings.Student:
		student, err := actor.Student(ctx, tx.Queries, access.Administrator, tx.Campaign.ID, id)
		return model.Pick{MemberID: id, SchoolID: student.SchoolID, Out: student.Disqualified}, store.PickedStudent, err
	case rankings.Class:
		class, err := tx.FoundClass(ctx, tx.Campaign.ID, id)
		if errors.Is(err, store.ErrNotFound) {
			err = problem.New(problem.NotFound, "pick_no_class")
		}
		return model.Pick{MemberID: id, SchoolID: class.SchoolID, School: class.School, Class: class.Label}, store.PickedClass, err
	default:
		school, err := actor.School(ctx, tx.Queries, access.Administrator, tx.Campaign.ID, id)
		return model.Pick{MemberID: id, SchoolID: id, School: school.Name}, store.PickedSchool, err
	}
}

// RemovePick takes an award of the judges back from one whom they picked.
func (s *Service) RemovePick(ctx context.Context, actor access.Actor, campaignID, tierID, pickID int64) error {
	return s.changeTier(ctx, actor, campaignID, tierID, "pick_remove", func(tx *campaigns.EditTx, tier model.Tier) error {
		picks, err := tx.Picks(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading the picks: %w", err)
		}
		at := slices.IndexFunc(picks, func(pick model.Pick) bool { return pick.ID == pickID && pick.TierID == tierID })
		if at < 0 {
			return problem.New(problem.Conflict, "pick_gone")
		}
		auditPick(tx, tier, picks[at])
		return tx.DeletePick(ctx, pickID)
	})
}

// auditPick names a student only by ID, so that the log says nothing of them after a deletion.
func auditPick(tx *campaigns.EditTx, tier model.Tier, pick model.Pick) {
	if rankings.AwardBoardOf(tier).Kind.Unit() == rankings.Student {
		tx.Detail, tx.StudentID = tier.Title, pick.MemberID
		return
	}
	tx.Detail = strings.TrimSpace(tier.Title + " · " + pick.School + " " + pick.Class)
}
