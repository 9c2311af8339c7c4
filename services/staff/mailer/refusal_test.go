package mailer_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"daka/services/domain/model"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/mailbox"
)

// inviteUpTo adds schools until so many invitations are queued.
func (f fixture) inviteUpTo(count int) {
	var rows strings.Builder
	for number := 4; number <= count; number++ {
		fmt.Fprintf(&rows, "第%d小学,东区,老师,school%[1]d@example.com\n", number)
	}
	f.Launch(f.campaign, rows.String())
}

// secondsToSend runs the job once a second until so many mails have arrived, and returns how long that took.
func (f fixture) secondsToSend(count int) int {
	f.T.Helper()
	for second := range 200 {
		_ = f.Mailer.Send(f.Ctx) // each pause is an error
		if len(f.box.Mails()) == count {
			return second
		}
		f.Clock.Advance(time.Second)
	}
	f.T.Fatalf("%d of %d mails arrived: %s", len(f.box.Mails()), count, f.progress().Fault)
	return 0
}

func TestARateLimitPausesTheQueueAndLosesNothing(t *testing.T) {
	t.Parallel()
	for _, step := range []mailbox.Step{mailbox.AtSender, mailbox.AtRecipient, mailbox.AtEnd} {
		t.Run(string(step), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, apptest.Open(t, apptest.Stores{}))
			f.inviteUpTo(40)
			f.box.Answer(step, "", 550, "frequency limited")
			for range 2 {
				_ = f.Mailer.Send(f.Ctx) // the pause is an error
				f.Clock.Advance(time.Second)
			}
			if progress := f.progress(); f.box.Refused() != 1 || progress.Waiting != 40 || !strings.Contains(progress.Fault, "frequency") {
				t.Errorf("after %d refusals, %d wait for %q", f.box.Refused(), progress.Waiting, progress.Fault)
			}
			f.box.Answer(step, "", 0, "")
			if seconds := f.secondsToSend(40); seconds != 3 {
				t.Errorf("the mail went out %d s after the limit ended", seconds)
			}
		})
	}
}

func TestTheWaitStaysShortWhileMailGetsThrough(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := fixtureWith(app, mailbox.StartWith(t, mailbox.Habits{PerConnection: 5}))
		f.inviteUpTo(40)
		if seconds := f.secondsToSend(40); seconds != 7*5 {
			t.Errorf("eight connections took %d s", seconds)
		}
	})
}

func TestTheWaitDoublesWhileNothingGetsThrough(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Open(t, apptest.Stores{}))
	f.box.Answer(mailbox.AtEnd, "", 554, "DT:SPM")
	for range 76 {
		_ = f.Mailer.Send(f.Ctx) // each pause is an error
		f.Clock.Advance(time.Second)
	}
	if tries := f.box.Refused(); tries != 5 {
		t.Errorf("%d tries, want those at 0, 5, 15, 35 and 75 s", tries)
	}
}

func TestMailThatTheServerNeverTakesHoldsNoOtherBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Open(t, apptest.Stores{}))
	f.box.Answer(mailbox.AtEnd, "zhou@example.com", 554, "no")
	f.box.Answer(mailbox.AtRecipient, "wu@example.com", 550, "no")
	f.Must(f.Accounts.MailReset(f.Ctx, "zhou@example.com", "192.0.2.1"))
	f.secondsToSend(1)
	f.expect("zheng")
}

func TestOnlyARefusalOfTheRecipientIsFinal(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status        int
		text          string
		final, pauses bool
		step          mailbox.Step
	}{
		{status: 550, text: "Mailbox not found or access denied", final: true},
		{status: 550, text: "5.4.1 Recipient address rejected: Access denied", final: true},
		{status: 550, text: "No such user here", step: mailbox.AtEnd, final: true},
		{status: 554, text: "5.7.1 Recipient address rejected: Access denied", pauses: true},
		{status: 550, text: "5.1.0 Sender address rejected: User unknown", pauses: true},
		{status: 550, text: "Domain example.org has exceeded the max emails per hour", pauses: true},
		{status: 554, text: "5.7.0 Your account is closed", step: mailbox.AtEnd, pauses: true},
		{status: 554, text: "Message rejected: Email address is not verified", step: mailbox.AtEnd, pauses: true},
		{status: 550, text: "User not found: rate.limit@example.com", final: true},
		{status: 550, text: "Mailbox not found. http://mail.example/help?topic=spam", final: true},
		{status: 550, text: "5.1.1 <zhou@example.com>: Recipient address rejected: User unknown in relay recipient table", final: true},
		{status: 550, text: "5.1.1 Unknown", final: true},
		{status: 501, text: "Bad address syntax", final: true},
		{status: 552, text: "5.2.2 Over quota", final: true},
		{status: 550, text: "收件人不存在", final: true},
		{status: 450, text: "4.2.0 Recipient address rejected: Greylisted"},
		{status: 550, text: "Sender frequency limited", pauses: true},
		{status: 550, text: "Too many recipients today", pauses: true},
		{status: 550, text: "5.4.5 Daily user sending quota exceeded", pauses: true},
		{status: 550, text: "User has no permission", pauses: true},
		{status: 550, text: "用户发送频率过高", pauses: true},
		{status: 550, text: "RP:TRC", pauses: true},
		{status: 553, text: "5.7.1 <daka@example.com>: Sender address rejected: not owned by user", pauses: true},
		{status: 554, text: "5.7.1 <user@example.com>: Relay access denied", pauses: true},
		{status: 451, text: "Try again later", pauses: true},
		{status: 421, text: "Closing this user's connection", pauses: true},
	} {
		t.Run(c.text, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, apptest.Open(t, apptest.Stores{}))
			f.box.Answer(cmp.Or(c.step, mailbox.AtRecipient), "zhou@example.com", c.status, c.text)
			err := f.Mailer.Send(f.Ctx)
			mail := f.progress().Schools[0].Coordinators[0].Mail
			paused := len(f.box.Mails()) == 0
			if (mail.State == model.DeliveryFailed) != c.final || paused != c.pauses || (err != nil) != c.pauses {
				t.Errorf("the mail is %s, %d others arrived, and the job returned %v", mail.State, len(f.box.Mails()), err)
			}
		})
	}
}

func TestStrayBytesAfterAResetDelayNoMail(t *testing.T) {
	t.Parallel()
	f := fixtureWith(apptest.Open(t, apptest.Stores{}), mailbox.StartWith(t, mailbox.Habits{StrayBytes: true}))
	f.box.Refuse("zhou@example.com", 550)
	f.Must(f.Mailer.Send(f.Ctx))
	f.expect("wu", "zheng")
}
