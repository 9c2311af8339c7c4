package rosters

import (
	"context"

	"daka/services/core/access"
	"daka/services/core/uploads"
)

func (s *Service) shelf() uploads.Shelf { return uploads.Shelf{DB: s.DB, Keys: s.Keys, Now: s.Now} }

// Upload keeps a file, encrypted, until it is imported or an hour has passed.
func (s *Service) Upload(ctx context.Context, actor access.Actor, campaignID int64, file []byte) (uploads.Ticket, error) {
	if _, err := actor.Require(access.Teacher, campaignID); err != nil {
		return "", err
	}
	return s.shelf().Keep(ctx, actor, campaignID, file)
}

// Discard deletes an upload that has been used, or turned out to be unreadable.
func (s *Service) Discard(ctx context.Context, actor access.Actor, campaignID int64, ticket uploads.Ticket) error {
	return s.shelf().Discard(ctx, actor, campaignID, ticket)
}

// PlanUpload is Plan for an uploaded file. Applying the plan deletes the upload.
func (s *Service) PlanUpload(
	ctx context.Context, actor access.Actor, campaignID int64, ticket uploads.Ticket, options ReadOptions,
) (plan Plan, err error) {
	err = s.WithUpload(ctx, actor, campaignID, ticket, func(file []byte) (err error) {
		plan, err = s.Plan(ctx, actor, campaignID, file, options)
		return err
	})
	if err != nil {
		return Plan{}, err
	}
	plan.uploadID = s.shelf().ID(actor, campaignID, ticket)
	plan.Digest = plan.digest()
	return plan, nil
}

// WithUpload decrypts an uploaded file, and passes it to read.
func (s *Service) WithUpload(
	ctx context.Context, actor access.Actor, campaignID int64, ticket uploads.Ticket, read func(file []byte) error,
) error {
	if _, err := actor.Require(access.Teacher, campaignID); err != nil {
		return err
	}
	return s.shelf().With(ctx, actor, campaignID, ticket, "roster_upload_gone", read)
}
