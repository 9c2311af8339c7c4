package mailer_test

import (
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/sync/errgroup"

	"daka/services"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/school/onboarding"
	"daka/services/staff/mailer"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/mailbox"
)

type office struct {
	*apptest.App
	campaign *model.Campaign
	box      *mailbox.Server
}

func newOffice(t *testing.T, app *apptest.App) office { return officeWith(app, mailbox.Start(t)) }

func officeWith(app *apptest.App, box *mailbox.Server) office {
	o := office{app, app.Campaign(campaigns.Form{"start": "2027-03-01", "end": "2027-03-31"}), box}
	o.connect(app, o.box.URL())
	app.Launch(o.campaign, "一小,东区,周老师,zhou@example.com\n二小,东区,吴老师,wu@example.com\n三小,西区,郑老师,zheng@example.com\n")
	return o
}

func (o office) connect(app *apptest.App, address string, options ...gomail.Option) {
	server, err := mailer.NewServer(address, "晚报教育部 <daka@example.com>")
	o.Must(err)
	server.AddOptions(options...)
	app.Reopen(func(c *services.Config) {
		c.Mail = mailer.Config{Server: server, Origin: "https://daka.example.com", Render: render}
	})
}

func render(letter model.MailContent) (subject, body string) {
	return letter.Campaign, letter.Role + " at " + letter.Place + "\n" + letter.Address
}

func (o office) expect(want ...string) []mailbox.Mail {
	o.T.Helper()
	var got []string
	for _, mail := range o.box.Mails() {
		got = append(got, strings.TrimSuffix(mail.To, "@example.com"))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		o.T.Fatalf("mail went to %v, want %v", got, want)
	}
	return o.box.Mails()
}

func (o office) progress() onboarding.Progress {
	progress, err := o.Onboarding.Progress(o.Ctx, access.Operator(), o.campaign, nil)
	o.Must(err)
	return progress
}

func (o office) redeem(mail mailbox.Mail) error {
	_, err := o.Accounts.Redeem(o.Ctx, path.Base(mail.Link()), "", "plum kettle on the roof")
	return err
}

func TestEachInvitationIsMailedOnceByServersThatSendTogether(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		o, other := newOffice(t, app), app.Another(t)
		o.connect(other, o.box.URL())
		var group errgroup.Group
		group.Go(func() error { return app.Mailer.Send(app.Ctx) })
		group.Go(func() error { return other.Mailer.Send(app.Ctx) })
		app.Must(group.Wait())
		app.Clock.Advance(time.Hour)
		app.Must(app.Mailer.Send(app.Ctx))

		mails := o.expect("wu", "zheng", "zhou")
		mail := mails[slices.IndexFunc(mails, func(m mailbox.Mail) bool { return m.To == "zhou@example.com" })]
		if !strings.Contains(mail.Subject, "每日阅读") || !strings.Contains(mail.Body, "coordinator at 一小") ||
			!strings.HasPrefix(mail.Link(), "https://daka.example.com/admin/link/") {
			t.Errorf("got %+v", mail)
		}
		app.Must(o.redeem(mail))
		apptest.Refused(t, o.redeem(mail), "link_gone")
	})
}

func TestMailWaitsForAServerThatIsDown(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		o := newOffice(t, app)
		o.box.Stop()
		for range 12 {
			if err := app.Mailer.Send(app.Ctx); err == nil {
				t.Fatal("nothing was tried")
			}
			app.Must(app.Mailer.Send(app.Ctx)) // nothing is due
			app.Clock.Advance(10 * time.Minute)
		}
		if progress := o.progress(); progress.Waiting != 3 || !strings.Contains(progress.Fault, "refused") {
			t.Errorf("the launch page has %d waiting, for %q", progress.Waiting, progress.Fault)
		}
		o.box.Resume()
		restarted := app.Another(t)
		o.connect(restarted, o.box.URL())
		app.Must(restarted.Mailer.Send(app.Ctx))
		o.expect("wu", "zheng", "zhou")
	})
}

func TestMailWaitsUntilTheSitesAddressIsKnown(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		o := newOffice(t, app)
		o.Reopen(func(c *services.Config) { c.Mail.Origin = "" })
		o.Must(o.Mailer.Send(o.Ctx))
		o.expect()
		if backlog, err := o.Mailer.Backlog(o.Ctx, access.Operator()); err != nil || backlog.Waiting != 3 || !o.Mailer.LacksAddress() {
			t.Errorf("got %+v, %v", backlog, err)
		}
		o.connect(app, o.box.URL())
		o.Must(o.Mailer.Send(o.Ctx))
		o.expect("wu", "zheng", "zhou")
	})
}

func TestAWrongPasswordLosesNoMail(t *testing.T) {
	t.Parallel()
	o := newOffice(t, apptest.Open(t, apptest.Stores{}))
	o.connect(o.App, strings.Replace(o.box.URL(), "p%40ss", "wrong", 1))
	if err := o.Mailer.Send(o.Ctx); err == nil || !strings.Contains(o.progress().Fault, "535") {
		t.Fatalf("got %v, and the fault %q", err, o.progress().Fault)
	}
	o.connect(o.App, o.box.URL())
	o.Clock.Advance(time.Minute)
	o.Must(o.Mailer.Send(o.Ctx))
	o.expect("wu", "zheng", "zhou")
}

func TestARefusedAddressHoldsNoOtherBack(t *testing.T) {
	t.Parallel()
	o := newOffice(t, apptest.Open(t, apptest.Stores{}))
	o.box.Refuse("zhou@example.com", 550)
	o.box.Refuse("wu@example.com", 451)
	o.Must(o.Mailer.Send(o.Ctx))
	o.expect("zheng")
	if mail := o.progress().Schools[0].Coordinators[0].Mail; mail.State != model.DeliveryFailed || !strings.Contains(mail.Fault, "no such") {
		t.Errorf("the launch page has %+v", mail)
	}

	o.box.Refuse("zhou@example.com", 0)
	o.box.Refuse("wu@example.com", 0)
	o.Clock.Advance(time.Minute)
	o.Must(o.Mailer.Send(o.Ctx))
	o.expect("wu", "zheng")
}

func TestAMailThatIsCutOffComesAgainAsTheSameMail(t *testing.T) {
	t.Parallel()
	o := newOffice(t, apptest.Open(t, apptest.Stores{}))
	o.box.OnMail(o.box.Stop)
	if err := o.Mailer.Send(o.Ctx); err == nil {
		t.Fatal("the connection survived")
	}
	o.box.OnMail(nil)
	o.box.Resume()
	o.Clock.Advance(time.Minute)
	o.Must(o.Mailer.Send(o.Ctx))
	if mails := o.expect("wu", "zheng", "zhou", "zhou"); mails[0] != mails[3] {
		t.Errorf("the repeat differs: %+v", mails)
	}
}

func TestInvitingAgainReachesOnlyThoseWhoHaveNotAccepted(t *testing.T) {
	t.Parallel()
	o := newOffice(t, apptest.Open(t, apptest.Stores{}))
	o.Must(o.Mailer.Send(o.Ctx))
	first := o.box.Mails()
	o.Must(o.redeem(first[0]))
	east := onboarding.Audience{Filter: map[string]string{"district": "东区"}}
	count, err := o.Onboarding.InviteAgain(o.Ctx, access.Operator(), o.campaign, east)
	o.Must(err)
	o.Must(o.Mailer.Send(o.Ctx))
	if again := o.expect("wu", "wu", "zheng", "zhou")[3]; count != 1 || again.Link() != first[1].Link() || again.ID == first[1].ID {
		t.Errorf("%d were invited again, with %+v after %+v", count, again, first[1])
	}
}

func TestAWithdrawnInvitationIsNeverSent(t *testing.T) {
	t.Parallel()
	o := newOffice(t, apptest.Open(t, apptest.Stores{}))
	o.Launch(o.campaign, "一小,东区,周老师,zhou2@example.com\n")
	o.Must(o.Mailer.Send(o.Ctx))
	o.expect("wu", "zheng", "zhou2")
}

func TestStaffResetTheirOwnPasswordWithinTwoHours(t *testing.T) {
	t.Parallel()
	o := newOffice(t, apptest.Open(t, apptest.Stores{}))
	o.Must(o.Mailer.Send(o.Ctx))
	o.Must(o.redeem(o.box.Mails()[0]))
	reset := func() mailbox.Mail {
		o.Must(o.Accounts.MailReset(o.Ctx, " Zhou@Example.com", "192.0.2.1"))
		o.Must(o.Mailer.Send(o.Ctx))
		return o.box.Mails()[len(o.box.Mails())-1]
	}
	o.Must(o.Accounts.MailReset(o.Ctx, "nobody@example.com", "192.0.2.1"))
	late := reset()
	o.Clock.Advance(2 * time.Hour)
	apptest.Refused(t, o.redeem(late), "link_gone")
	o.Must(o.redeem(reset()))
	o.expect("wu", "zheng", "zhou", "zhou", "zhou")

	reset()
	reset()
	if err := o.Accounts.MailReset(o.Ctx, "zhou@example.com", "192.0.2.2"); !problem.Is(err, problem.TooMany) {
		t.Errorf("a fourth reset in an hour got %v", err)
	}
}

func TestAMalformedServerAddressIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"127.0.0.1:25", "http://a:secret@127.0.0.1", "smtp://a:secret/x@127.0.0.1", "smtp://127.0.0.1:99999"} {
		if _, err := mailer.NewServer(address, "daka@example.com"); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
