package readers

import (
	"context"
	"crypto/cipher"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"daka/services/domain/model"
	"daka/services/partner/partners"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	ticketLifetime = 2 * time.Minute
	maxReaderBytes = 200
)

// ticket is the encrypted content of a reader's one-time link. Nothing is stored about a reader who never opens it or never agrees.
type ticket struct {
	KeyID     int64  `json:"k"`
	Scope     string `json:"s"`
	ReaderID  []byte `json:"r"`
	ExpiresAt int64  `json:"e"`
}

func (s *Service) ticketCipher() cipher.AEAD { return s.Keys.Cipher("reader tickets", "") }

// Issue returns the token of a link for one of a partner's readers.
func (s *Service) Issue(partner partners.Partner, readerID string) (token string, expiresAt time.Time, err error) {
	if strings.TrimSpace(readerID) == "" || len(readerID) > maxReaderBytes || strings.ContainsFunc(readerID, unicode.IsControl) {
		return "", expiresAt, problem.InField("reader", "reader_id", "Max", maxReaderBytes)
	}
	expiresAt = s.Now().Add(ticketLifetime).Truncate(time.Second)
	plain, err := json.Marshal(ticket{
		KeyID: partner.Key().ID, Scope: partner.Key().Partner.ReaderScope, ReaderID: []byte(readerID), ExpiresAt: expiresAt.UnixMilli(),
	})
	if err != nil {
		return "", time.Time{}, err
	}
	return base64.RawURLEncoding.EncodeToString(s.ticketCipher().Seal(nil, nil, plain, nil)), expiresAt, nil
}

// openTicket returns a token's ticket with its encrypted bytes. It reports false for a token that Issue didn't make.
func (s *Service) openTicket(token string) (t ticket, encrypted []byte, ok bool) {
	encrypted, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil {
		return t, nil, false
	}
	plain, err := s.ticketCipher().Open(nil, nil, encrypted, nil)
	if err != nil {
		return t, nil, false
	}
	err = json.Unmarshal(plain, &t)
	return t, encrypted, err == nil
}

// IssuedTo returns the reader of a token, even of a used or expired one. It is zero for a token that Issue didn't make.
func (s *Service) IssuedTo(token string) Reader {
	t, _, _ := s.openTicket(token)
	return Reader{Scope: t.Scope, ID: string(t.ReaderID)}
}

// Arrival is a reader who has just come from the app.
type Arrival struct {
	Reader
	PartnerName string
	CampaignID  int64 // the campaign of the key that issued the link
	Links       []model.ReaderLink
}

// Arrive redeems a reader's one-time link.
func (s *Service) Arrive(ctx context.Context, token string) (arrival Arrival, err error) {
	gone := problem.New(problem.NotFound, "reader_link_gone")
	t, encrypted, ok := s.openTicket(token)
	if !ok || s.Now().UnixMilli() >= t.ExpiresAt {
		return arrival, gone
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		key, err := tx.WorkingPartnerKeyByID(ctx, t.KeyID)
		if errors.Is(err, store.ErrNotFound) {
			return gone
		}
		if err != nil {
			return err
		}
		first, err := tx.UseTicket(ctx, s.Keys.Hash("used tickets", string(encrypted)), t.ExpiresAt)
		if err != nil {
			return fmt.Errorf("marking the ticket as used: %w", err)
		}
		if !first {
			return gone
		}
		reader := Reader{Scope: key.Partner.ReaderScope, ID: string(t.ReaderID)}
		arrival = Arrival{Reader: reader, PartnerName: key.Partner.Name, CampaignID: key.CampaignID}
		if arrival.Links, err = tx.LinksOfReader(ctx, s.hashOf(reader)); err != nil {
			return fmt.Errorf("listing the reader's links: %w", err)
		}
		return tx.CompleteReminders(ctx, s.hashOf(arrival.Reader), s.encrypt(arrival.Reader))
	})
	return arrival, err
}
