// Package webhooks manages a campaign's webhook endpoints, and delivers the events that package outbox queues for them.
// Start at Deliver.
package webhooks

import (
	"encoding/base64"
	"net/netip"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service manages endpoints and delivers their events.
type Service struct {
	DB     *store.DB
	Keys   *secret.Keys
	Editor *campaigns.Editor
	Now    func() time.Time

	// AllowedNetworks may be called although they aren't public.
	AllowedNetworks []netip.Prefix
}

// signingSecret derives an endpoint's secret from the installation's, so that a copy of the database can't sign anything.
func (s *Service) signingSecret(endpoint model.Endpoint) string {
	return "whsec_" + base64.StdEncoding.EncodeToString(s.Keys.Hash("webhook secret", endpoint.Salt))
}
