package partners

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/time/rate"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Each server allows a key callsPerSecond, and up to CallBurst at once.
const (
	callsPerSecond = 10
	CallBurst      = 50
)

// rateLimit is how often a key may make one kind of call.
type rateLimit struct{ perSecond, burst int }

type limiterKey struct {
	keyID int64
	limit rateLimit
}

var (
	usualCalls = rateLimit{perSecond: callsPerSecond, burst: CallBurst}
	// Readers' links get a higher limit: every family that opens the app asks for one, and making one writes nothing.
	readerLinks = rateLimit{perSecond: 500, burst: 2000}
)

const (
	tokenPrefix    = "daka_"
	endingLength   = 4
	maxPartnerName = 60
)

// Partner is an authenticated caller. Only Admit and AdmitForReader make one.
type Partner struct {
	key      model.PartnerKey
	campaign *model.Campaign
}

// Key returns the key that the call was made with.
func (p Partner) Key() model.PartnerKey { return p.key }

func (s *Service) hashOf(token string) []byte { return s.Keys.Hash("partner key", token) }

// ListKeys lists a campaign's keys.
func (s *Service) ListKeys(ctx context.Context, actor access.Actor, campaignID int64) ([]model.PartnerKey, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	return s.DB.PartnerKeys(ctx, campaignID)
}

// Listing is a partner, with the titles of the campaigns in which it has or had a key.
type Listing struct {
	model.Partner
	Campaigns []string
}

// ListPartners lists the partners of every campaign, the oldest first.
func (s *Service) ListPartners(ctx context.Context, actor access.Actor) ([]Listing, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	uses, err := s.DB.PartnerUses(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing partners: %w", err)
	}
	var listings []Listing
	for i, use := range uses {
		if i == 0 || uses[i-1].Partner.ID != use.Partner.ID {
			listings = append(listings, Listing{Partner: use.Partner})
		}
		last := &listings[len(listings)-1]
		last.Campaigns = append(last.Campaigns, use.CampaignTitle)
	}
	return listings, nil
}

// CreateKey adds a new partner, and returns the token of its first key. Only its hash is stored.
// The partner starts without readers, even if an earlier partner had the same name.
func (s *Service) CreateKey(ctx context.Context, actor access.Actor, campaignID int64, name string) (string, error) {
	return s.issueKey(ctx, actor, campaignID, func(tx *store.Tx) (model.Partner, error) {
		var check input.Checker
		partner := model.Partner{Name: check.Required("name", name, maxPartnerName), ReaderScope: rand.Text(), CreatedAt: s.Now().UnixMilli()}
		keys, err := tx.PartnerKeys(ctx, campaignID)
		if err != nil {
			return partner, fmt.Errorf("listing keys: %w", err)
		}
		if slices.ContainsFunc(keys, func(key model.PartnerKey) bool { return key.RevokedAt == 0 && key.Partner.Name == partner.Name }) {
			check.Fail("name", "partner_name_taken")
		}
		if err := check.Problems.Err(); err != nil {
			return partner, err
		}
		partner.ID, err = tx.AddPartner(ctx, partner)
		return partner, err
	})
}

// CreateKeyFor is CreateKey for an existing partner, whose readers keep their links.
func (s *Service) CreateKeyFor(ctx context.Context, actor access.Actor, campaignID, partnerID int64) (string, error) {
	return s.issueKey(ctx, actor, campaignID, func(tx *store.Tx) (model.Partner, error) {
		partner, err := tx.Partner(ctx, partnerID)
		if errors.Is(err, store.ErrNotFound) {
			return partner, problem.New(problem.NotFound, "partner_unknown")
		}
		return partner, err
	})
}

func (s *Service) issueKey(
	ctx context.Context, actor access.Actor, campaignID int64, owner func(*store.Tx) (model.Partner, error),
) (string, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return "", err
	}
	token, now := tokenPrefix+rand.Text(), s.Now()
	err := s.DB.Write(ctx, func(tx *store.Tx) error {
		partner, err := owner(tx)
		if err != nil {
			return err
		}
		key := model.PartnerKey{CampaignID: campaignID, Partner: partner, Ending: token[len(token)-endingLength:], CreatedAt: now.UnixMilli()}
		if err := tx.AddPartnerKey(ctx, key, s.hashOf(token)); err != nil {
			return fmt.Errorf("storing the key: %w", err)
		}
		return tx.Audit(ctx, actor.AuditEntry(now, "create_partner_key", campaignID, partner.Name))
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// RevokeKey stops a key from working, on every server at once.
func (s *Service) RevokeKey(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		now := s.Now()
		key, err := tx.RevokePartnerKey(ctx, campaignID, id, now.UnixMilli())
		if errors.Is(err, store.ErrNotFound) {
			return problem.New(problem.NotFound, "partner_key_gone")
		}
		if err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(now, "revoke_partner_key", campaignID, key.Partner.Name))
	})
}

// Admit authenticates one call to a campaign, and counts it against the key's rate limit.
func (s *Service) Admit(ctx context.Context, campaign *model.Campaign, token string) (Partner, error) {
	return s.admit(ctx, campaign, token, usualCalls)
}

// AdmitForReader is Admit for a call that asks for a reader's link, which has a limit of its own.
func (s *Service) AdmitForReader(ctx context.Context, campaign *model.Campaign, token string) (Partner, error) {
	return s.admit(ctx, campaign, token, readerLinks)
}

func (s *Service) admit(ctx context.Context, campaign *model.Campaign, token string, limit rateLimit) (Partner, error) {
	if token == "" {
		return Partner{}, problem.New(problem.SignedOut, "partner_key_missing")
	}
	key, err := s.DB.WorkingPartnerKey(ctx, s.hashOf(token))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Partner{}, problem.New(problem.SignedOut, "partner_key_unknown")
	case err != nil:
		return Partner{}, err
	case key.CampaignID != campaign.ID:
		return Partner{}, problem.New(problem.Forbidden, "partner_other_campaign")
	case campaign.Draft:
		return Partner{}, problem.New(problem.Conflict, "campaign_draft")
	}
	limiter, _ := s.limiters.LoadOrStore(limiterKey{keyID: key.ID, limit: limit}, rate.NewLimiter(rate.Limit(limit.perSecond), limit.burst))
	if !limiter.(*rate.Limiter).AllowN(s.Now(), 1) {
		return Partner{}, problem.New(problem.TooMany, "partner_too_fast", "Max", limit.perSecond)
	}
	return Partner{key: key, campaign: campaign}, nil
}
