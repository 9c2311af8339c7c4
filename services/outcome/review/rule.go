package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	maxReason = 200
	// mostVoids keeps a ruling's one transaction short enough for check-ins to wait for.
	mostVoids = 10_000
)

// Proposal is a ruling that staff have in mind.
type Proposal struct {
	SchoolID, ClassID int64
	// Form holds the "kind". To void, it holds the days "from" and "to", and may limit them to the "flagged".
	// To be carried out, it needs a "reason".
	Form     map[string]string
	Students []int64        // to disqualify
	Answer   confirm.Answer // to its Effect
}

// Effect is what a ruling would do.
type Effect struct {
	Place
	Kind      model.RulingKind
	Signals   []Signal    // of the flags that it settles
	Days      []civil.Day // that lose an entry
	Students  int
	Checkins  int   // that no longer count
	Credits   int64 // that the overall boards lose
	Finishers int   // who no longer are

	touched []model.Student
	voids   []model.Entry
}

// Names lists the students whom it touches.
func (e Effect) Names() (names []string) {
	for _, student := range e.touched {
		names = append(names, student.Name)
	}
	return names
}

// Digest stands for all that staff saw of the effect.
func (e Effect) Digest() confirm.Digest {
	return confirm.DigestOf(e.SchoolID, e.ClassID, e.Kind, e.Signals, e.Days, idsOf(e.touched), e.Checkins, e.Credits, e.Finishers)
}

// dismissalOf is what every ruling does: it settles the flags on its place.
func dismissalOf(reviewQueue Queue, place Place) Effect {
	e := Effect{Place: place, Kind: model.Dismissal}
	for _, flag := range reviewQueue.flagsOn(place) {
		e.Signals = append(e.Signals, flag.Signal)
	}
	return e
}

// Preview says what Rule would do, or why it would refuse.
func (s *Service) Preview(ctx context.Context, actor access.Actor, campaign *model.Campaign, p Proposal) (Effect, error) {
	reviewQueue, err := s.Queue(ctx, actor, campaign)
	if err != nil {
		return Effect{}, err
	}
	return s.plan(ctx, s.DB.Queries, actor, campaign, reviewQueue, p)
}

func (s *Service) plan(
	ctx context.Context, q store.Queries, actor access.Actor, c *model.Campaign, reviewQueue Queue, p Proposal,
) (e Effect, err error) {
	place, students, err := findPlace(ctx, q, actor, c.ID, p.SchoolID, p.ClassID)
	if err != nil {
		return e, err
	}
	var check input.Checker
	e = dismissalOf(reviewQueue, place)
	e.Kind = input.OneOf(&check, "kind", p.Form["kind"], model.Dismissal, model.Voiding, model.Disqualification, model.Barring)
	if err := cmp.Or(check.Problems.Err(), refuseIfClosed(c, e.Kind)); err != nil {
		return e, err
	}
	switch e.Kind {
	case model.Voiding:
		from, to := check.Day("from", p.Form["from"]), check.Day("to", p.Form["to"])
		if len(check.Problems) == 0 && to < from {
			check.Fail("to", "end_before_start")
		}
		var flagged []civil.Day
		for _, flag := range reviewQueue.flagsOn(place) {
			flagged = append(flagged, flag.Days...)
		}
		chosen := func(day civil.Day) bool {
			return from <= day && day <= to && (p.Form["flagged"] == "" || slices.Contains(flagged, day))
		}
		if err = check.Problems.Err(); err == nil {
			err = s.planVoids(ctx, q, c, &e, students, chosen)
		}
	case model.Disqualification:
		students = slices.DeleteFunc(students, func(student model.Student) bool { return !slices.Contains(p.Students, student.ID) })
		err = s.planDisqualification(ctx, q, c, &e, students)
	case model.Barring:
		var barred []int64
		if barred, err = q.BarredSchools(ctx, c.ID); slices.Contains(barred, e.SchoolID) {
			err = problem.New(problem.Conflict, "review_barred_already")
		}
	}
	return e, err
}

// refuseIfClosed lets flags be dismissed even when results are final, since that moves nothing.
func refuseIfClosed(c *model.Campaign, kind model.RulingKind) error {
	switch {
	case c.Purged():
		return problem.New(problem.Conflict, "results_purged")
	case kind == model.Dismissal:
		return nil
	default:
		return campaigns.RefuseIfFinal(c)
	}
}

func (s *Service) planVoids(
	ctx context.Context, q store.Queries, c *model.Campaign, e *Effect, students []model.Student, chosen func(civil.Day) bool,
) error {
	ledgers, err := q.TimedEntries(ctx, idsOf(students))
	for _, student := range students {
		before := model.ScoringEntries(ledgers[student.ID])
		after := slices.DeleteFunc(slices.Clone(before), func(entry scoring.Entry) bool { return chosen(entry.Day) })
		voided := len(e.voids)
		for _, entry := range before {
			if chosen(entry.Day) && entry.Kind != scoring.Void && !entry.VoidedIn(before) {
				void := scoring.Entry{Day: entry.Day, Kind: scoring.Void, Voids: entry.Seq}
				e.voids, e.Days = append(e.voids, model.Entry{Entry: void, StudentID: student.ID}), append(e.Days, entry.Day)
			}
		}
		if len(e.voids) > mostVoids {
			return problem.InField("to", "review_too_many", "Max", mostVoids)
		}
		if len(e.voids) > voided {
			e.count(c, student, before, after, c.LiveCutoff(s.Now()))
		}
	}
	if e.Days = slices.Compact(slices.Sorted(slices.Values(e.Days))); err == nil && len(e.voids) == 0 {
		return problem.InField("from", "review_nothing_to_void")
	}
	return err
}

func (s *Service) planDisqualification(ctx context.Context, q store.Queries, c *model.Campaign, e *Effect, students []model.Student) error {
	if len(students) == 0 {
		return problem.New(problem.Invalid, "review_nobody_ticked")
	}
	ledgers, err := q.TimedEntries(ctx, idsOf(students))
	for _, student := range students {
		e.count(c, student, model.ScoringEntries(ledgers[student.ID]), nil, c.LiveCutoff(s.Now()))
	}
	return err
}

func (e *Effect) count(c *model.Campaign, student model.Student, before, after []scoring.Entry, cutoff scoring.Cutoff) {
	was, will := scoring.Evaluate(c.Rules, before, cutoff), scoring.Evaluate(c.Rules, after, cutoff)
	e.touched, e.Students = append(e.touched, student), e.Students+1
	e.Checkins, e.Credits = e.Checkins+was.CheckedDays-will.CheckedDays, e.Credits+was.Overall-will.Overall
	if was.CheckedDays >= c.FinisherDays() && will.CheckedDays < c.FinisherDays() {
		e.Finishers++
	}
}

// Rule carries a proposal out, if its effect is still the one that was seen.
func (s *Service) Rule(ctx context.Context, actor access.Actor, campaign *model.Campaign, p Proposal) error {
	reviewQueue, err := s.Queue(ctx, actor, campaign)
	if err != nil {
		return err
	}
	return s.decide(ctx, actor, campaign.ID, p.Form["reason"], func(tx *store.Tx, c *model.Campaign, deed model.Attribution) error {
		_, students, err := findPlace(ctx, tx.Queries, actor, c.ID, p.SchoolID, p.ClassID)
		if err == nil {
			_, err = tx.LockStudents(ctx, idsOf(students)...)
		}
		if err != nil {
			return err
		}
		e, err := s.plan(ctx, tx.Queries, actor, c, reviewQueue, p)
		if err != nil {
			return err
		}
		if err := p.Answer.Check(e.Digest()); err != nil {
			return err
		}
		ruling, err := e.ruling(ctx, tx, c.ID, deed)
		if err != nil {
			return err
		}
		for i := range e.voids {
			e.voids[i].MadeAt = ruling.Made.At
		}
		change := change{Ruling: ruling, action: "review_" + string(e.Kind), deed: deed, students: e.touched, entries: e.voids}
		return errors.Join(tx.AddRuling(ctx, ruling, idsOf(e.touched)), s.apply(ctx, tx, actor, change))
	})
}

// ruling gets a time that no other has, by which its voids are found again, even in a record that was merged since.
func (e Effect) ruling(ctx context.Context, tx *store.Tx, campaignID int64, deed model.Attribution) (model.Ruling, error) {
	earlier, err := tx.Rulings(ctx, campaignID)
	if len(earlier) > 0 {
		deed.At = max(deed.At, earlier[0].Made.At+1)
	}
	ruling := model.Ruling{
		CampaignID: campaignID, SchoolID: e.SchoolID, ClassID: e.ClassID, School: e.School, Class: e.Class,
		Kind: e.Kind, Extent: e.Students, Made: deed,
	}
	if e.Kind == model.Voiding {
		ruling.Extent = e.Checkins
	}
	for _, signal := range e.Signals {
		ruling.Signals = append(ruling.Signals, string(signal))
	}
	return ruling, err
}

// decide runs work on the locked campaign, if there is a reason for it.
func (s *Service) decide(
	ctx context.Context, actor access.Actor, campaignID int64, reason string, work func(*store.Tx, *model.Campaign, model.Attribution) error,
) error {
	var check input.Checker
	deed := model.Attribution{At: s.Now().UnixMilli(), By: actor.Email, Reason: check.Required("reason", reason, maxReason)}
	if err := cmp.Or(actor.RequireAdministrator(), check.Problems.Err()); err != nil {
		return err
	}
	// Only a dismissal is allowed after final results, and keeps the revision: refuseIfClosed and apply go by the ruling's kind.
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, AfterFinal: true, KeepRevision: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		tx.SkipAudit = true // apply writes an entry for each student
		return work(tx.Tx, tx.Campaign, deed)
	})
}

// change is what making or reversing a ruling writes.
type change struct {
	model.Ruling
	action   string
	deed     model.Attribution
	students []model.Student
	entries  []model.Entry
}

func (s *Service) apply(ctx context.Context, tx *store.Tx, actor access.Actor, c change) (err error) {
	now, drafts := s.Now(), make([]ledger.Draft, len(c.entries))
	for i, entry := range c.entries {
		entry.Source, entry.StaffID, entry.Reason, entry.Arrival = model.FromRuling, actor.ID, c.deed.Reason, 0
		drafts[i].Entry = entry
	}
	if _, err := ledger.Append(ctx, tx, c.CampaignID, now, drafts...); err != nil {
		return err
	}
	detail := strings.TrimSpace(c.School + " " + c.Class)
	if c.Kind == model.Barring {
		detail = c.School
	}
	for _, student := range c.students {
		if c.Kind == model.Disqualification {
			err = errors.Join(err, tx.SetDisqualified(ctx, student.ID, c.Stands()),
				tx.Edited(ctx, c.CampaignID, store.ScoresEdit(now.UnixMilli(), student.ID)))
		}
		err = errors.Join(err, tx.AuditWithReason(ctx, actor.StudentAuditEntry(now, c.action, student, detail), c.deed.Reason))
	}
	if len(c.students) == 0 {
		err = tx.AuditWithReason(ctx, actor.AuditEntry(now, c.action, c.CampaignID, detail), c.deed.Reason)
	}
	if err != nil || c.Kind == model.Dismissal {
		return err
	}
	return tx.Edited(ctx, c.CampaignID, store.ContentEdit())
}
