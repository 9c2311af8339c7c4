// Package campaigns creates campaigns and changes their settings, which settings.go lists. Catalog caches every campaign in
// memory, and Editor is the one way for staff to change anything in a campaign.
package campaigns

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Service changes campaigns.
type Service struct {
	DB      *store.DB
	Catalog *Catalog
	Editor  *Editor
	Now     func() time.Time
	// Compare lets a preview show how new settings change the boards. It may be nil.
	Compare func(before, after *model.Campaign, now time.Time) Comparison
	// DropBoards deletes the boards of a deleted campaign.
	DropBoards func(ctx context.Context, campaignID int64) error
}

// Create stores a new campaign.
func (s *Service) Create(ctx context.Context, actor access.Actor, form Form) (*model.Campaign, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	campaign, err := form.applyTo(model.Campaign{}, s.Now())
	if err != nil {
		return nil, err
	}
	err = s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := Insert(ctx, tx, &campaign); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "campaign_create", campaign.ID, campaign.Slug))
	})
	if err != nil {
		return nil, err
	}
	return s.Catalog.ByID(ctx, campaign.ID)
}

// Insert stores a new campaign and sets its ID. It refuses a slug that is taken.
func Insert(ctx context.Context, tx *store.Tx, campaign *model.Campaign) (err error) {
	if campaign.ID, err = tx.CreateCampaign(ctx, *campaign); errors.Is(err, store.ErrDuplicate) {
		return slugTaken(campaign.Slug)
	}
	return err
}

func slugTaken(slug string) error { return problem.InField("slug", "slug_taken", "Value", slug) }

// Update stores the settings that the form holds. If their effect needs confirming, answer must confirm it. The boards' jobs notice by
// themselves if a rebuild is needed.
func (s *Service) Update(ctx context.Context, actor access.Actor, campaignID int64, form Form, answer confirm.Answer) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	// AfterFinal is safe, since applyTo refuses to change a rule then.
	edit := Edit{CampaignID: campaignID, Actor: actor, Action: "campaign_update", AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *EditTx) error {
		before := *tx.Campaign
		if err := form.checkConflict(ctx, &before); err != nil {
			return err
		}
		after, err := form.applyTo(before, s.Now())
		if err != nil {
			return err
		}
		effect, err := form.effect(ctx, tx.Queries, &before, &after, s.Now())
		if err != nil {
			return err
		}
		if effect.NeedsConfirming() {
			if err := answer.Check(effect.Digest); err != nil {
				return err
			}
		}
		if err := tx.UpdateCampaign(ctx, after); err != nil {
			return fmt.Errorf("saving the settings: %w", err)
		}
		after.CertifiedDivisions = effect.Redrawing.rename(after.CertifiedDivisions)
		if err := tx.SaveEnding(ctx, after); err != nil {
			return fmt.Errorf("saving the campaign's ending: %w", err)
		}
		if err := tx.ExtendLaunchLinks(ctx, campaignID, s.Now().UnixMilli(), after.First.Start(after.Zone).UnixMilli()); err != nil {
			return fmt.Errorf("extending the launch links: %w", err)
		}
		if err := redraw(ctx, tx.Tx, campaignID, effect.Redrawing); err != nil {
			return err
		}
		var detail []string
		for _, change := range effect.Changes {
			detail = append(detail, change.Field+": "+change.From+" → "+change.To)
		}
		tx.Detail = strings.Join(detail, "; ")
		return nil
	})
}

// Change is one setting that differs.
type Change struct {
	Field, From, To string
}

func changesBetween(before, after *model.Campaign) []Change {
	var changes []Change
	for _, setting := range settings() {
		if from, to := setting.show(before), setting.show(after); from != to {
			changes = append(changes, Change{Field: setting.Name, From: from, To: to})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Field, b.Field) })
	return changes
}

// Open finds a campaign in which actor has a role.
func (s *Service) Open(ctx context.Context, actor access.Actor, slug string) (*model.Campaign, error) {
	campaign, err := s.Catalog.BySlug(ctx, slug)
	if err != nil {
		return nil, err
	}
	return campaign, actor.RequireAnyRole(campaign.ID)
}

// Of lists the campaigns in which actor has a role.
func (s *Service) Of(actor access.Actor) []*model.Campaign {
	return slices.DeleteFunc(slices.Clone(s.Catalog.All()), func(campaign *model.Campaign) bool {
		return actor.RequireAnyRole(campaign.ID) != nil
	})
}
