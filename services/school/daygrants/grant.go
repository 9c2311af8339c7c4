package daygrants

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
)

// Plan is what a grant would do. Each student of the area is in Receivers or in one of the counts that are left out.
type Plan struct {
	// Grant is new, or has an ID if one stands for that day and area. A repeat keeps its reason and credits.
	Grant     model.DayGrant
	Receivers int
	MadeUp    int // of Receivers, those who get a make-up back, and no more credits

	CheckedIn, AlreadyGranted, Voided, Disqualified, NotYetEnrolled int

	DayEnded bool
	ids      []int64
	passed   []int64 // the students who have the day from another grant
	seen     []model.DayGrant
}

// Digest leaves out the number of receivers while check-ins still lower it.
func (p Plan) Digest() confirm.Digest {
	receivers := min(p.Receivers, 1)
	if p.DayEnded {
		receivers = p.Receivers
	}
	return confirm.DigestOf(p.Grant.ID, p.Grant.Day, p.Grant.Area, p.Grant.Credits, p.Grant.Made.Reason, receivers)
}

// Preview says what Grant would do, or why it would refuse.
func (s *Service) Preview(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form) (p Plan, err error) {
	if p.Grant, err = s.read(ctx, actor, campaign, form); err != nil {
		return p, err
	}
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return p, err
	}
	day := p.Grant.Day
	if p.seen, err = s.settledGrants(ctx, campaign.ID, day); err != nil {
		return p, err
	}
	p.Grant.Mark, p.DayEnded = nextMark(campaign, day, p.seen), day < campaign.Today(s.Now())
	if standing, found := standingFor(p.seen, p.Grant.Area); found {
		p.Grant = standing
	}
	students, err := s.DB.StudentsIn(ctx, campaign.ID, p.Grant.Area)
	if err != nil {
		return p, fmt.Errorf("listing the students: %w", err)
	}
	err = s.eachDay(ctx, students, day, p.add)
	return p, err
}

func (p *Plan) add(student model.Grantee, day []model.Entry) {
	switch outcome := ledger.Grantable(day); {
	case student.Disqualified:
		p.Disqualified++
	case outcome == ledger.Already:
		p.CheckedIn++
	case outcome == ledger.AlreadyGranted:
		p.AlreadyGranted++
		if !p.Grant.IsCity() && !slices.ContainsFunc(day, p.Grant.Gave) {
			p.passed = append(p.passed, student.ID)
		}
	case outcome == ledger.VoidedByStaff:
		p.Voided++
	case scoring.HasCheckin(model.ScoringEntries(day)):
		p.MadeUp++
		p.receive(student)
	case student.CountsFrom > p.Grant.Day:
		p.NotYetEnrolled++
	default:
		p.receive(student)
	}
}

func (p *Plan) receive(student model.Grantee) {
	p.Receivers++
	p.ids = append(p.ids, student.ID)
}

// Grant makes the form's day good for everyone in its area who didn't check in. If there is nobody, it writes nothing.
func (s *Service) Grant(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form, answer confirm.Answer, progress ledger.Progress,
) (p Plan, err error) {
	err = replanning(func() error {
		if p, err = s.Preview(ctx, actor, campaign, form); err != nil {
			return err
		}
		if err := answer.Check(p.Digest()); err != nil || p.Receivers == 0 {
			return err
		}
		return s.write(ctx, actor, p.change(ctx), progress)
	})
	return p, err
}

func (p Plan) change(ctx context.Context) change {
	c := change{grant: p.Grant, seen: p.seen, action: "grant_day", reason: p.Grant.Made.Reason, count: p.Receivers}
	for ids := range slices.Chunk(p.ids, studentsAtOnce) {
		c.chunks = append(c.chunks, bulk.DayGrants{Given: []bulk.Grantees{{Mark: p.Grant.Mark, StudentIDs: ids}}})
	}
	c.inStore = func(tx *store.Tx) (err error) {
		id := p.Grant.ID
		if id != 0 {
			err = tx.RepeatDayGrant(ctx, id)
		} else {
			id, err = tx.AddDayGrant(ctx, p.Grant)
		}
		if err != nil {
			return err
		}
		return tx.PassOver(ctx, id, p.passed)
	}
	return c
}
