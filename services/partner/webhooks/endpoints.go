package webhooks

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	maxEndpoints = 10 // per campaign: each adds a row to the transaction of every claim
	maxURL       = 500
)

// List lists a campaign's endpoints.
func (s *Service) List(ctx context.Context, actor access.Actor, campaignID int64) ([]model.EndpointSummary, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	return s.DB.EndpointSummaries(ctx, campaignID)
}

// Register adds an endpoint, and returns its ID. The endpoint gets only events that happen from now on.
func (s *Service) Register(
	ctx context.Context, actor access.Actor, campaignID int64, address string, events ...outbox.Event,
) (int64, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return 0, err
	}
	var check input.Checker
	endpoint := model.Endpoint{
		CampaignID: campaignID, URL: s.readURL(&check, address), Events: readEvents(&check, events), Salt: rand.Text(),
	}
	if err := check.Problems.Err(); err != nil {
		return 0, err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "add_webhook", AfterFinal: true, KeepRevision: true}
	err := s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		others, err := tx.HoldEndpoints(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("locking the campaign's endpoints: %w", err)
		}
		if len(others) >= maxEndpoints {
			return problem.New(problem.Conflict, "webhook_too_many", "Max", maxEndpoints)
		}
		endpoint.NextDay = tx.Campaign.Today(s.Now())
		if endpoint.ID, err = tx.AddEndpoint(ctx, endpoint); err != nil {
			return err
		}
		tx.Detail = auditName(endpoint) + " " + endpoint.Events
		return nil
	})
	if errors.Is(err, store.ErrDuplicate) {
		return 0, problem.InField("url", "webhook_url_taken")
	}
	return endpoint.ID, err
}

func (s *Service) readURL(check *input.Checker, text string) string {
	text = check.Optional("url", text, maxURL)
	address, err := url.Parse(text)
	if err != nil || !isWebAddress(address) || strings.ContainsAny(text, " #") {
		check.Fail("url", "webhook_bad_url")
		return text
	}
	if address.User != nil {
		check.Fail("url", "webhook_url_password")
	}
	// This check only gives early feedback on a literal IP address. The client checks every address again when it connects.
	if ip, err := netip.ParseAddr(address.Hostname()); err == nil && guard(s.AllowedNetworks).SafeAddr(ip) != nil {
		check.Fail("url", "webhook_private_url")
	}
	return text
}

func isWebAddress(address *url.URL) bool {
	if address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "" {
		return false
	}
	if address.Port() == "" {
		return true
	}
	port, err := strconv.ParseUint(address.Port(), 10, 16)
	return err == nil && port > 0
}

func readEvents(check *input.Checker, chosen []outbox.Event) string {
	var names []string
	for _, event := range outbox.Events() {
		if slices.Contains(chosen, event) {
			names = append(names, string(event))
		}
	}
	if len(names) == 0 {
		check.Fail("events", "webhook_no_events")
	}
	return strings.Join(names, " ")
}

// auditName names an endpoint for the audit log, without its path and query, which may hold a token.
func auditName(endpoint model.Endpoint) string {
	name := "#" + strconv.FormatInt(endpoint.ID, 10)
	if address, err := url.Parse(endpoint.URL); err == nil {
		name += " " + address.Host
	}
	return name
}

// Remove deletes an endpoint and its deliveries.
func (s *Service) Remove(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	return s.change(ctx, actor, campaignID, id, "remove_webhook", func(tx *store.Tx, _ model.Endpoint, _ time.Time) error {
		return tx.DeleteEndpoint(ctx, id)
	})
}

type endpointWork func(*store.Tx, model.Endpoint, time.Time) error

// change runs an administrator's audited action on one of a campaign's endpoints.
func (s *Service) change(ctx context.Context, actor access.Actor, campaignID, id int64, action string, work endpointWork) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		endpoint, err := tx.LockEndpoint(ctx, campaignID, id)
		if errors.Is(err, store.ErrNotFound) {
			return noEndpoint()
		}
		if err != nil {
			return err
		}
		now := s.Now()
		if err := work(tx, endpoint, now); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(now, action, campaignID, auditName(endpoint)))
	})
}

func noEndpoint() error { return problem.New(problem.NotFound, "webhook_gone") }
