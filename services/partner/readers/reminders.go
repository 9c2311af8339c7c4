package readers

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/partner/partners"
	"daka/services/platform/civil"
	"daka/services/platform/input"
)

const maxPageSize = 1000

// Reminders is one page of the readers to remind.
type Reminders struct {
	Day     civil.Day
	Readers []string
	Next    string // the cursor of the following page; empty on the last
}

// Reminders lists the partner's readers who opted in, and who have a child yet to check in today. Each is listed once.
// There are none on an excused day, or once check-ins have closed.
func (s *Service) Reminders(
	ctx context.Context, partner partners.Partner, campaign *model.Campaign, after, limit string,
) (Reminders, error) {
	var check input.Checker
	size := check.Number("limit", cmp.Or(limit, strconv.Itoa(maxPageSize)), 1, maxPageSize)
	cursor, err := hex.DecodeString(after)
	if err != nil || len(cursor) > sha256.Size {
		check.Fail("after", "reminders_cursor")
	}
	now := s.Now()
	page := Reminders{Day: campaign.Today(now), Readers: []string{}}
	if err := check.Problems.Err(); err != nil {
		return page, err
	}
	if phase := campaign.PhaseAt(now); phase != scoring.Open && phase != scoring.BeforeHours || slices.Contains(campaign.Excused, page.Day) {
		return page, nil
	}
	// A reader has one link per child, so this many links are enough to fill a page and to tell whether another follows.
	links, err := s.DB.LinksToRemind(ctx, campaign.ID, page.Day, partner.Key().Partner.ID, append([]byte{}, cursor...), size*maxChildren+1)
	if err != nil {
		return page, fmt.Errorf("listing the links to remind: %w", err)
	}
	more := len(links) > size*maxChildren
	links = slices.CompactFunc(links, func(a, b model.ReaderLink) bool { return bytes.Equal(a.ReaderHash, b.ReaderHash) })
	if more || len(links) > size {
		links = links[:min(len(links), size)]
		page.Next = hex.EncodeToString(links[len(links)-1].ReaderHash)
	}
	page.Readers = make([]string, len(links))
	for i, link := range links {
		if page.Readers[i], err = Decrypt(s.Keys, link); err != nil {
			return page, fmt.Errorf("decrypting a reader's ID: %w", err)
		}
	}
	return page, nil
}
