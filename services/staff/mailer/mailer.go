// Package mailer sends staff the invitations and password resets that package accounts puts in the mail outbox. Start at Send.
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
	// lease is how long a server reserves a mail, which is longer than one attempt. After a crash, that mail waits this long.
	lease           = time.Minute
	firstRetryDelay = 5 * time.Second
	maxRetryDelay   = 10 * time.Minute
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

// LacksAddress reports whether mail is held back because the site's public address is unknown.
// The address never comes from a request, whose sender could then point a reset link at their own site.
func (s *Service) LacksAddress() bool { return s.Config.Server != nil && s.Config.Origin == "" }

// Backlog describes the mail that is waiting to be sent.
func (s *Service) Backlog(ctx context.Context, actor access.Actor) (model.MailBacklog, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return model.MailBacklog{}, err
	}
	return s.DB.MailBacklog(ctx, s.Now())
}

// Send sends all mail that is due. A failure that isn't specific to one recipient pauses the queue and ends the run.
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

// sendOverOneConnection sends mail until none is due or one is refused: the RSET after a refusal may leave stray bytes behind.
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
		if err != nil {
			return model.Mail{}, err
		}
		if leased {
			return next, nil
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
	const maxDoublings = 10
	dueAt := s.Now() // after a server's fault, pause sets the time
	if result == busyRecipient {
		dueAt = dueAt.Add(min(firstRetryDelay<<min(queued.Failures, maxDoublings), maxRetryDelay))
	}
	if result == delivered {
		queued.State = model.DeliveryDelivered
		queued.Fault = ""
	} else {
		queued.Failures++
		queued.Fault = faultOf(failure)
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
	until := now.Add(min(firstRetryDelay+now.Sub(s.failingSince), maxRetryDelay))
	err := s.DB.Write(ctx, func(tx *store.Tx) error { return tx.PostponeMails(ctx, faultOf(failure), until.UnixMilli()) })
	if err != nil {
		return fmt.Errorf("pausing the mail queue: %w", err)
	}
	return fmt.Errorf("the mail server: %s", faultOf(failure))
}

func (s *Service) compose(ctx context.Context, queued model.Mail) (*mail.Msg, error) {
	content := model.MailContent{
		Site: s.Catalog.Site().Name, Role: queued.Role, Place: queued.Place, Address: s.Config.Origin + paths.AdminSignIn,
		SetsPassword: queued.Seed != "", Until: time.UnixMilli(queued.ExpiresAt).UTC(),
	}
	if content.SetsPassword {
		content.Address = accounts.LinkAt(s.Config.Origin, s.Accounts.TokenOf(queued.Seed))
	}
	if all := s.Catalog.All(); len(all) > 0 {
		content.Until = content.Until.In(all[0].Zone)
	}
	if queued.CampaignID != 0 {
		if campaign, err := s.Catalog.ByID(ctx, queued.CampaignID); err == nil {
			content.Campaign = campaign.Title
			content.Until = content.Until.In(campaign.Zone)
		}
	}
	subject, body := s.Config.Render(content)
	message := mail.NewMsg(mail.WithNoDefaultUserAgent(), mail.WithEncoding(mail.EncodingQP))
	message.FromMailAddress(s.Config.Server.from)
	message.Subject(subject)
	message.SetBodyString(mail.TypeTextPlain, body)
	// A mail that is sent again after a crash has the same Message-ID, so that mail programs can drop the duplicate.
	from := s.Config.Server.from.Address
	message.SetMessageIDWithValue(fmt.Sprintf("daka.%d.%d%s", queued.ID, queued.CreatedAt, from[strings.LastIndex(from, "@"):]))
	return message, message.To(queued.Email)
}
