package model

import (
	"slices"
	"strings"

	"daka/services/platform/civil"
)

// Endpoint is an address that is told of a campaign's events.
type Endpoint struct {
	ID          int64
	CampaignID  int64
	URL         string
	Events      string // types, separated by spaces
	Salt        string
	NextDay     civil.Day // the first day whose end it has yet to be told of
	Gone        bool      // it answered 410, and isn't called
	PausedUntil int64

	NextBulletin civil.Day // the first day whose bulletin it has yet to get
}

// Wants reports whether the endpoint asked for events of a type.
func (e Endpoint) Wants(event string) bool { return slices.Contains(strings.Fields(e.Events), event) }

// EndpointSummary is an endpoint, and how many of its deliveries haven't arrived.
type EndpointSummary struct {
	Endpoint
	Pending, Failed int64
}
