package results

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"daka/services/access"
	"daka/services/campaigns"
	"daka/services/input"
	"daka/services/problem"
	"daka/services/rankings"
	"daka/services/stale"
	"daka/services/store"
)

const (
	maxTiers = 30
	maxTitle = 30
	maxBound = 1_000_000_000
)

var twoDecimals = regexp.MustCompile(`^\d{1,9}(\.\d{1,2})?$`)

// AddTier adds an award, from the fields "title", "board", "measure" and "bound".
// With "within", each district or each division gives it.
func (s *Service) AddTier(ctx context.Context, actor access.Actor, campaignID int64, form map[string]string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "tier_add"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		campaign := tx.Campaign
		schools, err := tx.Schools(ctx, campaignID)
		if err != nil {
			return err
		}
		tier, err := readTier(form, campaign, slices.ContainsFunc(schools, func(school store.School) bool { return school.District != "" }))
		if err != nil {
			return err
		}
		tiers, err := tx.Tiers(ctx, campaignID)
		if err != nil {
			return err
		}
		if len(tiers) >= maxTiers {
			return problem.New(problem.Conflict, "tier_too_many", "Max", maxTiers)
		}
		if err = tx.AddTier(ctx, campaignID, tier); errors.Is(err, store.ErrDuplicate) {
			err = problem.InField("bound", "tier_twice")
		}
		tx.Detail = describe(tier)
		return err
	})
}

func readTier(form map[string]string, campaign *store.Campaign, hasDistricts bool) (store.Tier, error) {
	var check input.Checker
	tier := store.Tier{Title: check.Required("title", form["title"], maxTitle), Ties: store.Undecided}
	kind := input.OneOf(&check, "board", form["board"], rankings.Kinds()...)
	within := store.Grouping(form["within"])
	if within != "" {
		within = input.OneOf(&check, "within", form["within"], store.ByDistrict, store.ByDivision)
	}
	switch {
	case kind.Unit() == rankings.Class && campaign.ClassBoards == store.ClassBoardsOff:
		check.Fail("board", "class_boards_off")
	case within != "" && !kind.Splits(within):
		check.Fail("within", "districts_unsplit")
	case within == store.ByDivision && len(campaign.Divisions) == 0:
		check.Fail("within", "tier_no_divisions")
	case !hasDistricts && (within == store.ByDistrict || kind.Unit() == rankings.District):
		check.Fail("within", "tier_no_districts")
	}
	tier.Board = rankings.Arena{Kind: kind, By: within}.String()
	tier.Measure = input.OneOf(&check, "measure", form["measure"], store.ByRank, store.ByScore)
	if !kind.Fractional() || tier.Measure == store.ByRank {
		tier.Bound = int64(check.Number("bound", form["bound"], 1, maxBound))
		return tier, check.Problems.Err()
	}
	typed := input.Narrow(form["bound"])
	credits, _ := strconv.ParseFloat(typed, 64) // the pattern is the stricter test
	if tier.Bound = int64(math.Round(credits * 100)); !twoDecimals.MatchString(typed) || tier.Bound == 0 {
		check.Fail("bound", "tier_per_student")
	}
	return tier, check.Problems.Err()
}

func describe(tier store.Tier) string {
	return fmt.Sprintf("%s (%s, %s %d)", tier.Title, tier.Board, tier.Measure, tier.Bound)
}

// TiesState is what a form that decides a tier's ties depends on.
func TiesState(tier store.Tier) stale.Values { return stale.Values{"ties": string(tier.Ties)} }

// DecideTies says what becomes of those who tie across a tier's last rank.
func (s *Service) DecideTies(ctx context.Context, actor access.Actor, campaignID, tierID int64, choice string) error {
	return s.changeTier(ctx, actor, campaignID, tierID, "tier_ties", func(tx *campaigns.EditTx, tier store.Tier) error {
		var check input.Checker
		ties := input.OneOf(&check, "", choice, store.IncludeAll, store.DrawLots)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		if err := stale.Check(ctx, TiesState(tier)); err != nil {
			return err
		}
		tx.Detail = describe(tier) + ": " + choice
		return tx.SetTies(ctx, tier.ID, ties)
	})
}

// RemoveTier removes an award.
func (s *Service) RemoveTier(ctx context.Context, actor access.Actor, campaignID, tierID int64) error {
	return s.changeTier(ctx, actor, campaignID, tierID, "tier_remove", func(tx *campaigns.EditTx, tier store.Tier) error {
		tx.Detail = describe(tier)
		return tx.DeleteTier(ctx, tier.ID)
	})
}

func (s *Service) changeTier(
	ctx context.Context, actor access.Actor, campaignID, tierID int64, action string,
	change func(*campaigns.EditTx, store.Tier) error,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: action}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		tiers, err := tx.Tiers(ctx, campaignID)
		if err != nil {
			return err
		}
		index := slices.IndexFunc(tiers, func(tier store.Tier) bool { return tier.ID == tierID })
		if index < 0 {
			return problem.New(problem.NotFound, "tier_gone")
		}
		return change(tx, tiers[index])
	})
}
