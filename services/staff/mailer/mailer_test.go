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

type fixture struct {
	*apptest.App
	campaign *model.Campaign
	box      *mailbox.Server
}

func newFixture(t *testing.T, app *apptest.App) fixture { return fixtureWith(app, mailbox.Start(t)) }

func fixtureWith(app *apptest.App, box *mailbox.Server) fixture {
	f := fixture{App: app, campaign: app.Campaign(campaigns.Form{"start": "2027-03-01", "end": "2027-03-31"}), box: box}
	f.connect(app, f.box.URL())
	app.Launch(f.campaign, "一小,东区,周老师,zhou@example.com\n二小,东区,吴老师,wu@example.com\n三小,西区,郑老师,zheng@example.com\n")
	return f
}

func (f fixture) connect(app *apptest.App, address string, options ...gomail.Option) {
	server, err := mailer.NewServer(address, "晚报教育部 <daka@example.com>")
	f.Must(err)
	server.AddOptions(options...)
	app.Reopen(func(c *services.Config) {
		c.Mail = mailer.Config{Server: server, Origin: "https://daka.example.com", Render: render}
	})
}

func render(content model.MailContent) (subject, body string) {
	return content.Campaign, content.Role + " at " + content.Place + "\n" + content.Address
}

func (f fixture) expect(want ...string) []mailbox.Mail {
	f.T.Helper()
	var got []string
	for _, mail := range f.box.Mails() {
		got = append(got, strings.TrimSuffix(mail.To, "@example.com"))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		f.T.Fatalf("mail went to %v, want %v", got, want)
	}
	return f.box.Mails()
}

func (f fixture) progress() onboarding.Progress {
	progress, err := f.Onboarding.Progress(f.Ctx, access.Operator(), f.campaign, nil)
	f.Must(err)
	return progress
}

func (f fixture) redeem(mail mailbox.Mail) error {
	_, err := f.Accounts.Redeem(f.Ctx, path.Base(mail.Link()), "", "plum kettle on the roof")
	return err
}

func TestEachInvitationIsMailedOnceByServersThatSendTogether(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f, other := newFixture(t, app), app.Another(t)
		f.connect(other, f.box.URL())
		var group errgroup.Group
		group.Go(func() error { return app.Mailer.Send(app.Ctx) })
		group.Go(func() error { return other.Mailer.Send(app.Ctx) })
		app.Must(group.Wait())
		app.Clock.Advance(time.Hour)
		app.Must(app.Mailer.Send(app.Ctx))

		mails := f.expect("wu", "zheng", "zhou")
		mail := mails[slices.IndexFunc(mails, func(m mailbox.Mail) bool { return m.To == "zhou@example.com" })]
		if !strings.Contains(mail.Subject, "每日阅读") || !strings.Contains(mail.Body, "coordinator at 一小") ||
			!strings.HasPrefix(mail.Link(), "https://daka.example.com/admin/link/") {
			t.Errorf("got %+v", mail)
		}
		app.Must(f.redeem(mail))
		apptest.Refused(t, f.redeem(mail), "link_gone")
	})
}

func TestMailWaitsForAServerThatIsDown(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(t, app)
		f.box.Stop()
		for range 12 {
			if err := app.Mailer.Send(app.Ctx); err == nil {
				t.Fatal("nothing was tried")
			}
			app.Must(app.Mailer.Send(app.Ctx)) // nothing is due
			app.Clock.Advance(10 * time.Minute)
		}
		if progress := f.progress(); progress.Waiting != 3 || !strings.Contains(progress.Fault, "refused") {
			t.Errorf("the launch page has %d waiting, for %q", progress.Waiting, progress.Fault)
		}
		f.box.Resume()
		restarted := app.Another(t)
		f.connect(restarted, f.box.URL())
		app.Must(restarted.Mailer.Send(app.Ctx))
		f.expect("wu", "zheng", "zhou")
	})
}

func TestMailWaitsUntilTheSitesAddressIsKnown(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(t, app)
		f.Reopen(func(c *services.Config) { c.Mail.Origin = "" })
		f.Must(f.Mailer.Send(f.Ctx))
		f.expect()
		if backlog, err := f.Mailer.Backlog(f.Ctx, access.Operator()); err != nil || backlog.Waiting != 3 || !f.Mailer.LacksAddress() {
			t.Errorf("got %+v, %v", backlog, err)
		}
		f.connect(app, f.box.URL())
		f.Must(f.Mailer.Send(f.Ctx))
		f.expect("wu", "zheng", "zhou")
	})
}

func TestAWrongPasswordLosesNoMail(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Open(t, apptest.Stores{}))
	f.connect(f.App, strings.Replace(f.box.URL(), "p%40ss", "wrong", 1))
	if err := f.Mailer.Send(f.Ctx); err == nil || !strings.Contains(f.progress().Fault, "535") {
		t.Fatalf("got %v, and the fault %q", err, f.progress().Fault)
	}
	f.connect(f.App, f.box.URL())
	f.Clock.Advance(time.Minute)
	f.Must(f.Mailer.Send(f.Ctx))
	f.expect("wu", "zheng", "zhou")
}

func TestARefusedAddressHoldsNoOtherBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Open(t, apptest.Stores{}))
	f.box.Refuse("zhou@example.com", 550)
	f.box.Refuse("wu@example.com", 451)
	f.Must(f.Mailer.Send(f.Ctx))
	f.expect("zheng")
	if mail := f.progress().Schools[0].Coordinators[0].Mail; mail.State != model.DeliveryFailed || !strings.Contains(mail.Fault, "no such") {
		t.Errorf("the launch page has %+v", mail)
	}

	f.box.Refuse("zhou@example.com", 0)
	f.box.Refuse("wu@example.com", 0)
	f.Clock.Advance(time.Minute)
	f.Must(f.Mailer.Send(f.Ctx))
	f.expect("wu", "zheng")
}

func TestAMailThatIsCutOffComesAgainAsTheSameMail(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Open(t, apptest.Stores{}))
	f.box.OnMail(f.box.Stop)
	if err := f.Mailer.Send(f.Ctx); err == nil {
		t.Fatal("the connection survived")
	}
	f.box.OnMail(nil)
	f.box.Resume()
	f.Clock.Advance(time.Minute)
	f.Must(f.Mailer.Send(f.Ctx))
	if mails := f.expect("wu", "zheng", "zhou", "zhou"); mails[0] != mails[3] {
		t.Errorf("the repeat differs: %+v", mails)
	}
}

func TestInvitingAgainReachesOnlyThoseWhoHaveNotAccepted(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Open(t, apptest.Stores{}))
	f.Must(f.Mailer.Send(f.Ctx))
	first := f.box.Mails()
	f.Must(f.redeem(first[0]))
	east := onboarding.Audience{Filter: map[string]string{"district": "东区"}}
	count, err := f.Onboarding.InviteAgain(f.Ctx, access.Operator(), f.campaign, east)
	f.Must(err)
	f.Must(f.Mailer.Send(f.Ctx))
	if again := f.expect("wu", "wu", "zheng", "zhou")[3]; count != 1 || again.Link() != first[1].Link() || again.ID == first[1].ID {
		t.Errorf("%d were invited again, with %+v after %+v", count, again, first[1])
	}
}

func TestAWithdrawnInvitationIsNeverSent(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Open(t, apptest.Stores{}))
	f.Launch(f.campaign, "一小,东区,周老师,zhou2@example.com\n")
	f.Must(f.Mailer.Send(f.Ctx))
	f.expect("wu", "zheng", "zhou2")
}

func TestAnInvitationOutlastsTheLossOfARoleInAnotherCampaign(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(t, app)
		other := f.Campaign(campaigns.Form{"slug": "other", "start": "2027-04-01", "end": "2027-04-30"})
		f.Launch(other, "一小,东区,周老师,zhou@example.com\n")
		f.Launch(f.campaign, "一小,东区,周老师,zhou2@example.com\n")
		f.Must(f.Mailer.Send(f.Ctx))
		for _, mail := range f.expect("wu", "zheng", "zhou", "zhou2") {
			f.Must(f.redeem(mail))
		}
	})
}

func TestStaffResetTheirOwnPasswordWithinTwoHours(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Open(t, apptest.Stores{}))
	f.Must(f.Mailer.Send(f.Ctx))
	f.Must(f.redeem(f.box.Mails()[0]))
	reset := func() mailbox.Mail {
		f.Must(f.Accounts.MailReset(f.Ctx, " Zhou@Example.com", "192.0.2.1"))
		f.Must(f.Mailer.Send(f.Ctx))
		return f.box.Mails()[len(f.box.Mails())-1]
	}
	f.Must(f.Accounts.MailReset(f.Ctx, "nobody@example.com", "192.0.2.1"))
	f.Case(t, "a link ends after two hours", func(t *testing.T) {
		late := reset()
		f.Clock.Advance(2 * time.Hour)
		apptest.Refused(t, f.redeem(late), "link_gone")
	})
	f.Case(t, "a fresh link works, and a stranger gets none", func(*testing.T) {
		f.Must(f.redeem(reset()))
		f.expect("wu", "zheng", "zhou", "zhou", "zhou")
	})
	f.Case(t, "a fourth reset in an hour is refused", func(t *testing.T) {
		reset()
		reset()
		if err := f.Accounts.MailReset(f.Ctx, "zhou@example.com", "192.0.2.2"); !problem.Is(err, problem.TooMany) {
			t.Errorf("a fourth reset in an hour got %v", err)
		}
	})
}

func TestAMalformedServerAddressIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	for name, address := range map[string]string{
		"no scheme":               "127.0.0.1:25",
		"another scheme":          "http://a:secret@127.0.0.1",
		"a slash in the password": "smtp://a:secret/x@127.0.0.1",
		"a port out of range":     "smtp://127.0.0.1:99999",
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := mailer.NewServer(address, "daka@example.com"); err == nil || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v", err)
			}
		})
	}
}
