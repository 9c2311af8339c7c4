package bulletin

import (
	"context"
	"crypto/hmac"
	"encoding/base64"
	"fmt"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// Proof is the figures that an editor reads. The form carries them, signed, so that what is published is what was read, however
// many make-ups arrive meanwhile.
type Proof struct {
	Bulletin
	Token string
	seen  model.BulletinState
}

const proofFormat = "%d %d %t" // the campaign, and the bulletin's editions and whether it was withdrawn

func (s *Service) newProof(c *model.Campaign, state model.BulletinState, b Bulletin) *Proof {
	body := fmt.Sprintf(proofFormat, c.ID, state.Editions, state.Withdrawn) + "\n" + b.encode()
	encode := base64.RawURLEncoding.EncodeToString
	return &Proof{Bulletin: b, Token: encode([]byte(body)) + "." + encode(s.signProof(body)), seen: state}
}

func (s *Service) signProof(body string) []byte { return s.Keys.Hash("bulletin proofs", body) }

// OpenProof returns the proof whose Token a form sent.
func (s *Service) OpenProof(actor access.Actor, c *model.Campaign, token string) (proof Proof, err error) {
	if err := actor.RequireCampaignRole(model.Editor, c.ID); err != nil {
		return proof, err
	}
	refusal := problem.New(problem.Invalid, "bad_proof")
	encoded, signed, _ := strings.Cut(token, ".")
	body, _ := base64.RawURLEncoding.DecodeString(encoded) // what doesn't decode fails the signature
	signature, _ := base64.RawURLEncoding.DecodeString(signed)
	if !hmac.Equal(signature, s.signProof(string(body))) {
		return proof, refusal
	}
	head, stored, _ := strings.Cut(string(body), "\n")
	var campaignID int64
	if _, err := fmt.Sscanf(head, proofFormat, &campaignID, &proof.seen.Editions, &proof.seen.Withdrawn); err != nil || campaignID != c.ID {
		return proof, refusal
	}
	proof.Token = token
	proof.Bulletin, err = decode(stored)
	return proof, err
}

// Publish publishes a proof as the next edition. Standard holds the proof's own wording and typed the editor's, by part.
func (s *Service) Publish(
	ctx context.Context, actor access.Actor, c *model.Campaign, proof Proof, standard, typed map[string]string,
) error {
	if err := actor.RequireCampaignRole(model.Editor, c.ID); err != nil {
		return err
	}
	h, err := s.historyOfProof(ctx, c, proof)
	if err != nil {
		return err
	}
	b := proof.Bulletin
	if b.Words, err = s.readWords(ctx, h.public, standard, typed); err != nil {
		return err
	}
	if len(h.editions) > 0 && len(corrections(h.last(), b)) == 0 && !h.last().Edition.WordsSetAside {
		return problem.New(problem.Invalid, "bulletin_unchanged")
	}
	return s.edit(ctx, actor, c, "bulletin_publish", b.Name, func(tx *campaigns.EditTx) error {
		return s.addEdition(ctx, tx.Tx, c, proof.seen, b, false)
	})
}

// ErrProofOutdated means that a proof says what is no longer public.
var ErrProofOutdated = problem.New(problem.Conflict, "proof_outdated")

// historyOfProof returns the history that a proof would continue. It refuses a proof that couldn't be read as it stands.
func (s *Service) historyOfProof(ctx context.Context, c *model.Campaign, proof Proof) (*history, error) {
	view, err := s.Rankings.AwaitView(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.Draft || proof.Last > view.LastEnded() {
		return nil, ErrNotYet
	}
	states, err := s.DB.Bulletins(ctx, c.ID)
	if err != nil {
		return nil, fmt.Errorf("listing the bulletins: %w", err)
	}
	h, err := s.history(ctx, c, view, proof.Period, states[proof.Name])
	if err != nil {
		return nil, err
	}
	if h.state.Editions != proof.seen.Editions || h.state.Withdrawn != proof.seen.Withdrawn {
		return nil, ErrOvertaken
	}
	if delayed, err := h.emptyByDelay(ctx, proof.Bulletin); err != nil {
		return nil, err
	} else if delayed || h.ahead {
		return nil, ErrHeld
	}
	public, err := decode(proof.encode()) // a copy, for withhold to cut
	if err != nil {
		return nil, err
	}
	_, shownAt := c.PublishedCutoff(s.Now())
	if h.public.withhold(&public); len(figureChanges(proof.Bulletin, public)) > 0 || h.public.narrowerThan(proof.boards) ||
		c.FrozenBy(s.Now()) && proof.asOf > max(shownAt.UnixMilli(), view.AsOf().UnixMilli()) {
		return nil, ErrProofOutdated
	}
	return h, nil
}

// Withdraw takes a bulletin off the site with all its editions, or keeps one that waits from being published.
func (s *Service) Withdraw(ctx context.Context, actor access.Actor, c *model.Campaign, name string) error {
	if err := actor.RequireCampaignRole(model.Editor, c.ID); err != nil {
		return err
	}
	period, err := Parse(c, name)
	if err != nil {
		return err
	}
	if _, last := daysOf(c, period); c.Draft || isAlias(name, period) || last >= c.Today(s.Now()) {
		return ErrNotYet
	}
	return s.edit(ctx, actor, c, "bulletin_withdraw", period.String(), func(tx *campaigns.EditTx) error {
		changed, err := tx.WithdrawBulletin(ctx, c.ID, period.String())
		tx.SkipAudit = !changed
		return err
	})
}

// Keep leaves a bulletin as it was published, in spite of a proof's newer figures. It is outdated again if those change.
func (s *Service) Keep(ctx context.Context, actor access.Actor, c *model.Campaign, proof Proof) error {
	if err := actor.RequireCampaignRole(model.Editor, c.ID); err != nil {
		return err
	}
	return s.edit(ctx, actor, c, "bulletin_keep", proof.Name, func(tx *campaigns.EditTx) error {
		state, err := lock(ctx, tx.Tx, c.ID, proof.Name, proof.seen)
		if err != nil {
			return err
		}
		return tx.AcceptBulletin(ctx, state.ID, proof.ownFigures())
	})
}

// edit leaves the campaign's revision alone, since bulletins have one of their own.
func (s *Service) edit(
	ctx context.Context, actor access.Actor, c *model.Campaign, action, period string, change func(*campaigns.EditTx) error,
) error {
	edit := campaigns.Edit{CampaignID: c.ID, Actor: actor, Action: action, AfterFinal: true, KeepRevision: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		tx.Detail = period
		return change(tx)
	})
}
