package rosters

import (
	"context"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"daka/services/core/access"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	uploadPartBytes = 2 << 20 // small enough that storing one doesn't delay check-ins
	uploadsPerStaff = 5
)

// planning limits how many uploads are unpacked in memory at once.
var planning = semaphore.NewWeighted(2)

// Ticket is the random secret that finds and decrypts an upload. It is never stored, since a school's file may hold phone numbers and
// national IDs.
type Ticket string

// envelope is the storage ID and the cipher of one upload. The same ticket gives a different envelope for another account or campaign.
type envelope struct {
	id     string
	cipher cipher.AEAD
}

func (s *Service) envelopeOf(actor access.Actor, campaignID int64, ticket Ticket) envelope {
	bound := fmt.Sprintf("%d %d %s", actor.ID, campaignID, ticket)
	return envelope{id: hex.EncodeToString(s.Keys.Hash("upload id", bound)), cipher: s.Keys.Cipher("upload key", bound)}
}

// Upload keeps a file, encrypted, until it is imported or an hour has passed.
func (s *Service) Upload(ctx context.Context, actor access.Actor, campaignID int64, file []byte) (Ticket, error) {
	if _, err := actor.Require(access.Teacher, campaignID); err != nil {
		return "", err
	}
	if len(file) == 0 {
		return "", problem.InField("file", "roster_nothing_sent")
	}
	ticket := Ticket(rand.Text())
	envelope := s.envelopeOf(actor, campaignID, ticket)
	pacer := s.DB.Pacer()
	if err := pacer.Write(ctx, func(tx *store.Tx) error { return tx.TrimUploads(ctx, actor.ID, uploadsPerStaff-1) }); err != nil {
		return "", err
	}
	part := store.UploadPart{UploadID: envelope.id, StaffID: actor.ID, CreatedAt: s.Now().UnixMilli()}
	for plain := range slices.Chunk(file, uploadPartBytes) {
		part.Body = envelope.cipher.Seal(nil, nil, plain, nil)
		if err := pacer.Write(ctx, func(tx *store.Tx) error { return tx.AddUploadPart(ctx, part) }); err != nil {
			return "", err
		}
		part.Position++
	}
	return ticket, nil
}

// Discard deletes an upload that has been used, or turned out to be unreadable.
func (s *Service) Discard(ctx context.Context, actor access.Actor, campaignID int64, ticket Ticket) error {
	envelope := s.envelopeOf(actor, campaignID, ticket)
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.DeleteUpload(ctx, envelope.id) })
}

// PlanUpload is Plan for an uploaded file. Applying the plan deletes the upload.
func (s *Service) PlanUpload(
	ctx context.Context, actor access.Actor, campaignID int64, ticket Ticket, options ReadOptions,
) (plan Plan, err error) {
	err = s.WithUpload(ctx, actor, campaignID, ticket, func(file []byte) (err error) {
		plan, err = s.Plan(ctx, actor, campaignID, file, options)
		return err
	})
	if err != nil {
		return Plan{}, err
	}
	plan.uploadID = s.envelopeOf(actor, campaignID, ticket).id
	plan.Digest = plan.digest()
	return plan, nil
}

// WithUpload decrypts an uploaded file, and passes it to read.
func (s *Service) WithUpload(ctx context.Context, actor access.Actor, campaignID int64, ticket Ticket, read func(file []byte) error) error {
	if _, err := actor.Require(access.Teacher, campaignID); err != nil {
		return err
	}
	envelope := s.envelopeOf(actor, campaignID, ticket)
	if err := planning.Acquire(ctx, 1); err != nil {
		return err
	}
	defer planning.Release(1)
	parts, err := s.DB.UploadParts(ctx, envelope.id, s.Now())
	if err != nil {
		return err
	}
	if len(parts) == 0 {
		return problem.New(problem.Conflict, "roster_upload_gone")
	}
	var file []byte
	for _, part := range parts {
		if file, err = envelope.cipher.Open(slices.Grow(file, len(part)), nil, part, nil); err != nil {
			return fmt.Errorf("decrypting the upload: %w", err)
		}
	}
	return read(file)
}
