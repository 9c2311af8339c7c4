// Package mending lets staff put a roster right: records that are mistaken or doubled, and classes that are misnamed or split.
package mending

import (
	"context"
	"strings"
	"time"

	"daka/services/campaigns"
	"daka/services/imports"
	"daka/services/store"
)

// Service mends rosters.
type Service struct {
	DB      *store.DB
	Catalog *campaigns.Catalog
	Imports *imports.Service
	Now     func() time.Time
}

// change runs work under the campaign's lock, while no import is half written and the results aren't final.
func (s *Service) change(ctx context.Context, campaignID int64, work func(*store.Tx, *store.Campaign) error) error {
	if err := s.Imports.Finish(ctx); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		campaign, err := campaigns.Amend(ctx, tx, campaignID)
		if err != nil {
			return err
		}
		if err := imports.LockRoster(ctx, tx, campaignID); err != nil {
			return err
		}
		return work(tx, &campaign)
	})
}

func place(student store.Student) string {
	return strings.TrimSpace(student.School + " " + student.Class)
}
