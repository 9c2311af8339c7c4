// Package uploads keeps a file between the preview of its import and the import itself.
package uploads

import (
	"context"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"daka/services/core/access"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const (
	uploadPartBytes = 2 << 20 // small enough that storing one doesn't delay check-ins
	uploadsPerStaff = 5
)

// planning limits how many uploads are unpacked in memory at once.
var planning = semaphore.NewWeighted(2)

// Shelf holds the uploads. It checks no permissions; each use case does that.
type Shelf struct {
	DB   *store.DB
	Keys *secret.Keys
	Now  func() time.Time
}

// Ticket is the random secret that finds and decrypts an upload. It is never stored, since a school's file may hold phone numbers and
// national IDs.
type Ticket string

// envelope is the storage ID and the cipher of one upload. The same ticket gives a different envelope for another account or campaign.
type envelope struct {
	id     string
	cipher cipher.AEAD
}

func (s Shelf) envelopeOf(actor access.Actor, campaignID int64, ticket Ticket) envelope {
	bound := fmt.Sprintf("%d %d %s", actor.ID, campaignID, ticket)
	return envelope{id: hex.EncodeToString(s.Keys.Hash("upload id", bound)), cipher: s.Keys.Cipher("upload key", bound)}
}

// Keep stores a file, encrypted, until it is imported or an hour has passed.
func (s Shelf) Keep(ctx context.Context, actor access.Actor, campaignID int64, file []byte) (Ticket, error) {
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
func (s Shelf) Discard(ctx context.Context, actor access.Actor, campaignID int64, ticket Ticket) error {
	envelope := s.envelopeOf(actor, campaignID, ticket)
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.DeleteUpload(ctx, envelope.id) })
}

// ID returns the ID under which an upload is stored.
func (s Shelf) ID(actor access.Actor, campaignID int64, ticket Ticket) string {
	return s.envelopeOf(actor, campaignID, ticket).id
}

// With decrypts an uploaded file, and passes it to read. goneKey is the message for an upload that is no longer there.
func (s Shelf) With(
	ctx context.Context, actor access.Actor, campaignID int64, ticket Ticket, goneKey string, read func(file []byte) error,
) error {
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
		return problem.New(problem.Conflict, goneKey)
	}
	var file []byte
	for _, part := range parts {
		if file, err = envelope.cipher.Open(slices.Grow(file, len(part)), nil, part, nil); err != nil {
			return fmt.Errorf("decrypting the upload: %w", err)
		}
	}
	return read(file)
}
