package results

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

const (
	maxSource = 200
	maxSeed   = 100
)

// inForce returns the current draw, given all draws with the latest first. It is zero if there is none, or if the latest is withdrawn.
func inForce(draws []model.Draw) model.Draw {
	if len(draws) == 0 || draws[0].WithdrawnAt != 0 {
		return model.Draw{}
	}
	return draws[0]
}

// FixDraw fixes the candidates and publishes their hash, with the "source" of a public value
// that nobody can know before "known_at".
func (s *Service) FixDraw(ctx context.Context, actor access.Actor, campaign *model.Campaign, form map[string]string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	draw := model.Draw{Source: check.Required("source", form["source"], maxSource)}
	draw.KnownAt = check.Instant("known_at", form["known_at"], campaign.Zone).UnixMilli()
	if err := check.Problems.Err(); err != nil {
		return err
	}
	o, err := s.computeOutcome(ctx, campaign.ID, false)
	if err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "draw_fix"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		draw.FixedAt, draw.Hash = s.Now().UnixMilli(), hashOf(o.candidates)
		switch {
		case o.outdatedBy(tx.Campaign):
			return errResultsChanged()
		case o.draw.ID != 0:
			return problem.New(problem.Conflict, "draw_exists")
		case o.candidates == "":
			return problem.New(problem.Conflict, "draw_needless")
		case draw.KnownAt <= draw.FixedAt:
			return problem.InField("known_at", "draw_known_already")
		}
		tx.Detail = draw.Hash + " " + draw.Source
		return tx.AddDraw(ctx, campaign.ID, draw, o.candidates)
	})
}

// DrawState returns the stored value that a draw's forms depend on, so that a stale form can't act on a later draw or on its outcome.
func DrawState(draw model.Draw) editconflict.Values {
	return editconflict.Values{"draw": fmt.Sprint(draw.ID, " ", draw.Seed)}
}

// SeedDraw enters the public value that decides the draw. It can be entered only once, so an outdated draw refuses it.
func (s *Service) SeedDraw(ctx context.Context, actor access.Actor, campaignID int64, value string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	o, err := s.computeOutcome(ctx, campaignID, false)
	if err != nil {
		return err
	}
	return s.changeDraw(ctx, actor, campaignID, "draw_seed", func(latest *model.Campaign, draw *model.Draw) error {
		switch {
		case draw.Seed != "":
			return problem.New(problem.Conflict, "draw_seeded")
		case o.outdatedBy(latest):
			return errResultsChanged()
		case !o.drawStands:
			return problem.New(problem.Conflict, "draw_outdated")
		case s.Now().UnixMilli() < draw.KnownAt:
			return problem.InField("seed", "draw_too_early")
		}
		var check input.Checker
		draw.Seed = check.Required("seed", input.Narrow(value), maxSeed)
		return check.Problems.Err()
	})
}

// WithdrawDraw sets the draw aside. It stays on the public page.
func (s *Service) WithdrawDraw(ctx context.Context, actor access.Actor, campaignID int64) error {
	return s.changeDraw(ctx, actor, campaignID, "draw_withdraw", func(_ *model.Campaign, draw *model.Draw) error {
		draw.WithdrawnAt = s.Now().UnixMilli()
		return nil
	})
}

func (s *Service) changeDraw(
	ctx context.Context, actor access.Actor, campaignID int64, action string, change func(*model.Campaign, *model.Draw) error,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: action}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		draws, err := tx.Draws(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading the draws: %w", err)
		}
		draw := inForce(draws)
		if draw.ID == 0 {
			return problem.New(problem.Conflict, "draw_none")
		}
		if err := editconflict.Check(ctx, DrawState(draw)); err != nil {
			return err
		}
		if err := change(tx.Campaign, &draw); err != nil {
			return err
		}
		tx.Detail = strings.TrimSpace(draw.Hash + " " + draw.Seed)
		return tx.SaveDraw(ctx, draw)
	})
}

// DrawFiles are the texts by which one draw can be checked.
type DrawFiles struct {
	Candidates string
	Order      string // empty until the seed is known
}

// Named returns the text of candidates.txt or order.txt.
func (f DrawFiles) Named(file string) (string, error) {
	text := map[string]string{"candidates.txt": f.Candidates, "order.txt": f.Order}[file]
	if text == "" {
		return "", problem.New(problem.NotFound, "no_page")
	}
	return text, nil
}

// PublicFiles is like Files, but refuses a draw on a board that isn't public.
func (s *Service) PublicFiles(ctx context.Context, campaign *model.Campaign, drawID int64) (DrawFiles, error) {
	files, err := s.Files(ctx, campaign.ID, drawID)
	if err != nil {
		return DrawFiles{}, err
	}
	if !listIsPublic(campaign, files.Candidates) {
		return DrawFiles{}, problem.New(problem.NotFound, "no_page")
	}
	return files, nil
}

// Files returns a draw's list of candidates and its outcome.
func (s *Service) Files(ctx context.Context, campaignID, drawID int64) (DrawFiles, error) {
	draws, err := s.DB.Draws(ctx, campaignID)
	if err != nil {
		return DrawFiles{}, fmt.Errorf("loading the draws: %w", err)
	}
	index := slices.IndexFunc(draws, func(draw model.Draw) bool { return draw.ID == drawID })
	if index < 0 {
		return DrawFiles{}, problem.New(problem.NotFound, "no_page")
	}
	candidates, err := s.DB.Candidates(ctx, drawID)
	if err != nil {
		return DrawFiles{}, fmt.Errorf("loading the candidates: %w", err)
	}
	if draws[index].Seed == "" {
		return DrawFiles{Candidates: candidates}, nil
	}
	var order strings.Builder
	for _, lot := range drawLots(candidates, draws[index].Seed) {
		fmt.Fprintln(&order, lot.line, lot.ticket, lot.place+1)
	}
	return DrawFiles{Candidates: candidates, Order: order.String()}, nil
}
