package results

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	maxTiers = 30
	maxTitle = 30
	maxBound = 1_000_000_000
)

var twoDecimals = regexp.MustCompile(`^\d{1,9}(\.\d{1,2})?$`)

// AddTier adds an award, from the fields "title", "board", "measure" and, unless judges give it, "bound".
// With "within", each district or each division gives its own award.
func (s *Service) AddTier(ctx context.Context, actor access.Actor, campaignID int64, form map[string]string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	campaign, err := s.DB.Campaign(ctx, campaignID)
	if err != nil {
		return fmt.Errorf("loading the campaign: %w", err)
	}
	if err := campaigns.RefuseIfFinal(&campaign); err != nil {
		return err
	}
	schools, err := s.DB.Schools(ctx, campaignID)
	if err != nil {
		return fmt.Errorf("loading the schools: %w", err)
	}
	tier, err := readTier(form, &campaign, slices.ContainsFunc(schools, func(school model.School) bool { return school.District != "" }))
	if err != nil {
		return err
	}
	if err := s.checkReachable(ctx, &campaign, tier); err != nil { // it may wait for the boards, so it can't hold the campaign's lock
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "tier_add"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		tiers, err := tx.Tiers(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading the tiers: %w", err)
		}
		if len(tiers) >= maxTiers {
			return problem.New(problem.Conflict, "tier_too_many", "Max", maxTiers)
		}
		if tier.Measure == model.ByJudges {
			if tier.Bound, err = numberForJudges(tier, tiers, tx.Campaign.CertifiedAwards); err != nil {
				return err
			}
		}
		err = tx.AddTier(ctx, campaignID, tier)
		if errors.Is(err, store.ErrDuplicate) {
			return problem.InField("bound", "tier_twice")
		}
		tx.Detail = describe(tier)
		return err
	})
}

// numberForJudges returns the lowest number that none of the judges' awards has, and that no printed certificate may bear.
// It must fit one byte of a certificate's token.
func numberForJudges(tier model.Tier, tiers []model.Tier, certified int64) (int64, error) {
	others := slices.DeleteFunc(tiers, func(other model.Tier) bool { return other.Board != tier.Board })
	if slices.ContainsFunc(others, func(other model.Tier) bool { return other.Title == tier.Title }) {
		return 0, problem.InField("title", "tier_same_title")
	}
	number := certified + 1
	for slices.ContainsFunc(others, func(other model.Tier) bool { return other.Bound == number }) {
		number++
	}
	if number > math.MaxUint8 {
		return 0, problem.New(problem.Conflict, "tier_no_serials")
	}
	return number, nil
}

func readTier(form map[string]string, campaign *model.Campaign, hasDistricts bool) (model.Tier, error) {
	var check input.Checker
	tier := model.Tier{Title: check.Required("title", form["title"], maxTitle), Ties: model.TiesUndecided}
	kind := input.OneOf(&check, "board", form["board"], rankings.Kinds()...)
	tier.Measure = input.OneOf(&check, "measure", form["measure"], model.ByRank, model.ByScore, model.ByDays, model.ByJudges)
	if tier.Measure == model.ByDays || tier.Measure == model.ByJudges {
		return readUnranked(&check, form, campaign, tier, kind)
	}
	within := model.Grouping(form["within"])
	if within != "" {
		within = input.OneOf(&check, "within", form["within"], model.ByDistrict, model.ByDivision)
	}
	switch {
	case within != "" && !kind.Splits(within):
		check.Fail("within", "districts_unsplit")
	case within == model.ByDivision && len(campaign.Divisions) == 0:
		check.Fail("within", "tier_no_divisions")
	case !hasDistricts && (within == model.ByDistrict || kind.Unit() == rankings.District):
		check.Fail("within", "tier_no_districts")
	}
	tier.Board = rankings.AwardBoard{Kind: kind, By: within}.String()
	if !kind.Fractional() || tier.Measure == model.ByRank {
		tier.Bound = int64(check.Number("bound", form["bound"], 1, maxBound))
		return tier, check.Problems.Err()
	}
	typed := input.Narrow(form["bound"])
	credits, _ := strconv.ParseFloat(typed, 64) // twoDecimals below is the stricter check
	tier.Bound = int64(math.Round(credits * 100))
	if !twoDecimals.MatchString(typed) || tier.Bound == 0 {
		check.Fail("bound", "tier_per_student")
	}
	return tier, check.Problems.Err()
}

// readUnranked reads the rest of an award by days or by judges.
func readUnranked(
	check *input.Checker, form map[string]string, campaign *model.Campaign, tier model.Tier, kind rankings.Kind,
) (model.Tier, error) {
	if form["within"] != "" {
		check.Fail("within", "tier_citywide")
	}
	if tier.Measure == model.ByJudges {
		if !slices.Contains(JudgedKinds(), kind) {
			check.Fail("board", "tier_judged_board")
		}
		tier.Board = rankings.AwardBoard{Kind: kind, By: rankings.ByJudges}.String()
		return tier, check.Problems.Err()
	}
	if kind != rankings.Students {
		check.Fail("board", "tier_days_board")
	}
	tier.Board = rankings.AwardBoard{Kind: kind, By: rankings.ByDays}.String()
	tier.Bound = int64(check.Number("bound", form["bound"], 1, int(campaign.Last-campaign.First+1)))
	return tier, check.Problems.Err()
}

// JudgedKinds lists the boards whose members judges can pick. Each decides whether the public sees the award.
func JudgedKinds() []rankings.Kind {
	return []rankings.Kind{rankings.Students, rankings.Classes, rankings.Schools}
}

func describe(tier model.Tier) string {
	return fmt.Sprintf("%s (%s, %s %d)", tier.Title, tier.Board, tier.Measure, tier.Bound)
}

// TiesState returns the stored value that the form for a tier's ties depends on.
func TiesState(tier model.Tier) editconflict.Values {
	return editconflict.Values{"ties": string(tier.Ties)}
}

// DecideTies sets how a tie across a tier's last rank is resolved.
func (s *Service) DecideTies(ctx context.Context, actor access.Actor, campaignID, tierID int64, choice string) error {
	return s.changeTier(ctx, actor, campaignID, tierID, "tier_ties", func(tx *campaigns.EditTx, tier model.Tier) error {
		var check input.Checker
		ties := input.OneOf(&check, "", choice, model.TiesIncludeAll, model.TiesDrawLots)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		if err := editconflict.Check(ctx, TiesState(tier)); err != nil {
			return err
		}
		tx.Detail = describe(tier) + ": " + choice
		return tx.SetTies(ctx, tier.ID, ties)
	})
}

// RemoveTier removes an award.
func (s *Service) RemoveTier(ctx context.Context, actor access.Actor, campaignID, tierID int64) error {
	return s.changeTier(ctx, actor, campaignID, tierID, "tier_remove", func(tx *campaigns.EditTx, tier model.Tier) error {
		tx.Detail = describe(tier)
		return tx.DeleteTier(ctx, tier.ID)
	})
}

func (s *Service) changeTier(
	ctx context.Context, actor access.Actor, campaignID, tierID int64, action string,
	change func(*campaigns.EditTx, model.Tier) error,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: action}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		tier, err := findTier(ctx, tx.Queries, campaignID, tierID)
		if err != nil {
			return err
		}
		return change(tx, tier)
	})
}

func findTier(ctx context.Context, q store.Queries, campaignID, tierID int64) (model.Tier, error) {
	tiers, err := q.Tiers(ctx, campaignID)
	if err != nil {
		return model.Tier{}, fmt.Errorf("loading the tiers: %w", err)
	}
	index := slices.IndexFunc(tiers, func(tier model.Tier) bool { return tier.ID == tierID })
	if index < 0 {
		return model.Tier{}, errTierGone()
	}
	return tiers[index], nil
}

func errTierGone() error { return problem.New(problem.NotFound, "tier_gone") }
