// Package mailer sends the queued mail to staff.
package mailer

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"daka/services/accounts"
	"daka/services/campaigns"
	"daka/services/input"
	"daka/services/store"
)

const (
	replyTimeout = 20 * time.Second
	// lease outlasts an attempt. After a crash, the mail that was being sent waits this long.
	lease      = time.Minute
	firstRetry = 5 * time.Second
	lastRetry  = 10 * time.Minute
)

// Letter is what one mail must say.
type Letter struct {
	Site, Campaign string
	Role, Place    string // empty for a reset
	Address        string // that sets the password, or else the sign-in page
	Until          time.Time
	SetsPassword   bool
}

// Service sends the queued mail, if it has a server.
type Service struct {
	DB       *store.DB
	Accounts *accounts.Service
	Catalog  *campaigns.Catalog
	Now      func() time.Time

	server *Server
	origin string
	word   func(Letter) (subject, body string)
}

// Use has this process send through a server, with links to the site at origin. Call it before the jobs start.
func (s *Service) Use(server *Server, origin string, word func(Letter) (subject, body string)) {
	s.server, s.origin, s.word, s.Accounts.Mails = server, origin, word, true
}

// Send sends all that is due over one connection. While the server is away, everything waits, longer each time.
func (s *Service) Send(ctx context.Context) error {
	if s.server == nil {
		return nil
	}
	var connection *smtp.Client
	for {
		next, err := s.DB.NextMail(ctx, s.Now())
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		if connection == nil {
			if connection, err = s.server.client.DialToSMTPClientWithContext(ctx); err != nil {
				return s.postponeAll(ctx, next, err)
			}
			defer connection.Close()
			defer s.server.client.CloseWithSMTPClient(connection) //nolint:errcheck // what was sent is recorded
		}
		if err := s.sendOne(ctx, connection, next); err != nil {
			return err
		}
	}
}

func (s *Service) retryAt(failures int) int64 {
	const mostDoublings = 10
	return s.Now().Add(min(firstRetry<<min(failures, mostDoublings), lastRetry)).UnixMilli()
}

func (s *Service) postponeAll(ctx context.Context, first store.Mail, failure error) error {
	return errors.Join(fmt.Errorf("the mail server: %w", failure), s.DB.Write(ctx, func(tx *store.Tx) error {
		return tx.PostponeMails(ctx, faultOf(failure), s.Now().UnixMilli(), s.retryAt(first.Failures))
	}))
}

// sendOne returns an error only if the connection is of no further use.
func (s *Service) sendOne(ctx context.Context, connection *smtp.Client, queued store.Mail) error {
	var leased bool
	err := s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		leased, err = tx.LeaseMail(ctx, queued.ID, s.Now().UnixMilli(), s.Now().Add(lease).UnixMilli())
		return err
	})
	if err != nil || !leased {
		return err
	}
	message, failure := s.compose(ctx, queued)
	code := 550 // an address that the library refuses is as good as one that the server does
	if failure == nil {
		failure = s.server.client.SendWithSMTPClient(connection, message)
		code = refusalCode(failure)
	}
	dueAt := s.retryAt(queued.Failures)
	switch {
	case message.IsDelivered():
		queued.State, queued.Fault = store.DeliveryDelivered, ""
	case code >= 500:
		queued.State = store.DeliveryFailed
		fallthrough
	default:
		queued.Failures, queued.Fault = queued.Failures+1, faultOf(failure)
	}
	// A mail that went out must be recorded, even while the process is stopping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyTimeout)
	defer cancel()
	err = s.DB.Write(ctx, func(tx *store.Tx) error { return tx.SettleMail(ctx, queued, dueAt) })
	if err == nil && failure != nil && code == 0 {
		return s.postponeAll(ctx, queued, failure)
	}
	return err
}

// refusalCode returns the status with which the server refused this one mail, or 0 for a fault that others would share.
func refusalCode(failure error) int {
	refusal, ok := errors.AsType[*mail.SendError](failure)
	if ok && (refusal.Reason == mail.ErrSMTPRcptTo || refusal.Reason == mail.ErrSMTPDataClose) {
		return refusal.ErrorCode()
	}
	return 0
}

func faultOf(failure error) string {
	const longest = 200
	reason, _, _ := strings.Cut(failure.Error(), ", affected ") // the library goes on to repeat the mail's address and id
	text := []rune(input.Tidy(strings.ToValidUTF8(reason, "")))
	return string(text[:min(len(text), longest)])
}

func (s *Service) compose(ctx context.Context, queued store.Mail) (*mail.Msg, error) {
	letter := Letter{
		Site: s.Catalog.Site().Name, Role: queued.Role, Place: queued.Place, Address: s.origin + "/admin/signin",
		SetsPassword: queued.Seed != "", Until: time.UnixMilli(queued.ExpiresAt).UTC(),
	}
	if letter.SetsPassword {
		letter.Address = accounts.LinkAt(s.origin, s.Accounts.TokenOf(queued.Seed))
	}
	if all := s.Catalog.All(); len(all) > 0 {
		letter.Until = letter.Until.In(all[0].Zone)
	}
	if queued.CampaignID != 0 {
		if campaign, err := s.Catalog.ByID(ctx, queued.CampaignID); err == nil {
			letter.Campaign, letter.Until = campaign.Title, letter.Until.In(campaign.Zone)
		}
	}
	subject, body := s.word(letter)
	message := mail.NewMsg(mail.WithNoDefaultUserAgent(), mail.WithEncoding(mail.EncodingQP))
	message.FromMailAddress(s.server.from)
	message.Subject(subject)
	message.SetBodyString(mail.TypeTextPlain, body)
	// A repeat after a crash has the same id, by which mail programs know it.
	from := s.server.from.Address
	message.SetMessageIDWithValue(fmt.Sprintf("daka.%d.%d%s", queued.ID, queued.CreatedAt, from[strings.LastIndex(from, "@"):]))
	return message, message.To(queued.Email)
}
