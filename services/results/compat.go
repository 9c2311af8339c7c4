package results

import (
	"context"

	"daka/services/store"
)

// Certificate returns a student's highest certificate.
//
// Deprecated: Use OwnCertificates.
func (s *Service) Certificate(ctx context.Context, campaign *store.Campaign, student store.Student) (Honour, error) {
	honours, err := s.OwnCertificates(ctx, campaign, student)
	if err != nil {
		return Honour{}, err
	}
	return honours[0], nil
}
