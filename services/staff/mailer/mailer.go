// Package mailer sends the queued mail to staff.
package mailer

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

const (
	replyTimeout = 20 * time.Second
	// lease outlasts an attempt. After a crash, the mail that was being sent waits this long.
	lease      = time.Minute
	firstRetry = 5 * time.Second
	lastRetry  = 10 * time.Minute
)

// Config says how mail is sent. The zero value sends none.
type Config struct {
	Server *Server
	// Origin is the site's public address, which links in mail start with. While it is empty, mail is queued but not sent.
	Origin string
	// Render returns the text of a mail.
	Render func(model.MailContent) (subject, body string)
}

// Service sends the queued mail, if its Config has a server.
type Service struct {
	DB       *store.DB
	Accounts *accounts.Service
	Catalog  *campaigns.Catalog
	Now      func() time.Time
	Config   Config

	// failingSince is when the queue first paused after the last delivery, or zero. Only Send uses it, one call at a time.
	failingSince time.Time
}

// LacksAddress reports whether mail is held because its links would lead nowhere.
// The address never comes from a request, whose sender could then point a reset link at their own site.
func (s *Service) LacksAddress() bool { return s.Config.Server != nil && s.Config.Origin == "" }

// Backlog returns what is waiting to go out.
func (s *Service) Backlog(ctx context.Context, actor access.Actor) (model.MailBacklog, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return model.MailBacklog{}, err
	}
	return s.DB.MailBacklog(ctx, s.Now())
}

// Send sends all that is due, until a failure that isn't about one recipient pauses the queue.
func (s *Service) Send(ctx context.Context) error {
	if s.Config.Server == nil || s.LacksAddress() {
		return nil
	}
	for {
		_, err := s.DB.NextMail(ctx, s.Now())
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("looking for mail: %w", err)
		}
		if err := s.sendOverOneConnection(ctx); err != nil {
			return err
		}
	}
}

// sendOverOneConnection ends at the first refusal, since the RSET that follows one may leave stray bytes behind.
func (s *Service) sendOverOneConnection(ctx context.Context) error {
	server, err := s.Config.Server.connect(ctx, s.Config.Origin)
	if err != nil {
		return s.pause(ctx, err)
	}
	defer server.close()
	for {
		queued, err := s.leaseNext(ctx)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("leasing a mail: %w", err)
		}
		result, failure := s.attempt(ctx, server, queued)
		if err := s.record(ctx, queued, result, failure); err != nil {
			return fmt.Errorf("recording a mail's outcome: %w", err)
		}
		if result == serverFault {
			return s.pause(ctx, failure)
		}
		if result != delivered {
			return nil
		}
		s.failingSince = time.Time{}
	}
}

// leaseNext returns a due mail that no other server is sending, or store.ErrNotFound.
func (s *Service) leaseNext(ctx context.Context) (model.Mail, error) {
	for {
		next, err := s.DB.NextMail(ctx, s.Now())
		if err != nil {
			return next, err
		}
		var leased bool
		err = s.DB.Write(ctx, func(tx *store.Tx) (err error) {
			leased, err = tx.LeaseMail(ctx, next.ID, s.Now().UnixMilli(), s.Now().Add(lease).UnixMilli())
			return err
		})
		if err != nil || leased {
			return next, err
		}
	}
}

func (s *Service) attempt(ctx context.Context, server *connection, queued model.Mail) (outcome, error) {
	message, err := s.compose(ctx, queued)
	if err != nil {
		return badRecipient, err // only the address can be malformed
	}
	err = server.client.SendWithSMTPClient(server.session, message)
	return classify(err), err
}

func (s *Service) record(ctx context.Context, queued model.Mail, result outcome, failure error) error {
	const mostDoublings = 10
	dueAt := s.Now() // after a server's fault, pause sets the time
	if result == busyRecipient {
		dueAt = dueAt.Add(min(firstRetry<<min(queued.Failures, mostDoublings), lastRetry))
	}
	if result == delivered {
		queued.State, queued.Fault = model.DeliveryDelivered, ""
	} else {
		queued.Failures, queued.Fault = queued.Failures+1, faultOf(failure)
	}
	if result == badRecipient {
		queued.State = model.DeliveryFailed
	}
	// A mail that went out must be recorded, even while the process is stopping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyTimeout)
	defer cancel()
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.SettleMail(ctx, queued, dueAt.UnixMilli()) })
}

// pause postpones the queue for as long as it has been failing, so that the wait doubles only while nothing gets through.
func (s *Service) pause(ctx context.Context, failure error) error {
	now := s.Now()
	if s.failingSince.IsZero() {
		s.failingSince = now
	}
	until := now.Add(min(firstRetry+now.Sub(s.failingSince), lastRetry))
	err := s.DB.Write(ctx, func(tx *store.Tx) error { return tx.PostponeMails(ctx, faultOf(failure), until.UnixMilli()) })
	if err != nil {
		return fmt.Errorf("pausing the mail queue: %w", err)
	}
	return fmt.Errorf("the mail server: %s", faultOf(failure))
}

func (s *Service) compose(ctx context.Context, queued model.Mail) (*mail.Msg, error) {
	letter := model.MailContent{
		Site: s.Catalog.Site().Name, Role: queued.Role, Place: queued.Place, Address: s.Config.Origin + paths.AdminSignIn,
		SetsPassword: queued.Seed != "", Until: time.UnixMilli(queued.ExpiresAt).UTC(),
	}
	if letter.SetsPassword {
		letter.Address = accounts.LinkAt(s.Config.Origin, s.Accounts.TokenOf(queued.Seed))
	}
	if all := s.Catalog.All(); len(all) > 0 {
		letter.Until = letter.Until.In(all[0].Zone)
	}
	if queued.CampaignID != 0 {
		if campaign, err := s.Catalog.ByID(ctx, queued.CampaignID); err == nil {
			letter.Campaign, letter.Until = campaign.Title, letter.Until.In(campaign.Zone)
		}
	}
	subject, body := s.Config.Render(letter)
	message := mail.NewMsg(mail.WithNoDefaultUserAgent(), mail.WithEncoding(mail.EncodingQP))
	message.FromMailAddress(s.Config.Server.from)
	message.Subject(subject)
	message.SetBodyString(mail.TypeTextPlain, body)
	// A repeat after a crash has the same id, by which mail programs know it.
	from := s.Config.Server.from.Address
	message.SetMessageIDWithValue(fmt.Sprintf("daka.%d.%d%s", queued.ID, queued.CreatedAt, from[strings.LastIndex(from, "@"):]))
	return message, message.To(queued.Email)
}
