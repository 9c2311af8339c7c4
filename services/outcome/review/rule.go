package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daka/services/boards/rankings"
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
	// maxVoids keeps a ruling's single transaction short, since check-ins wait for it.
	maxVoids = 10_000
)

// Proposal is a ruling that staff are considering.
type Proposal struct {
	SchoolID, ClassID int64
	// Form holds the "kind". A voiding also has the days "from" and "to", and "flagged" limits it to the flagged days. Carrying a proposal
	// out needs a "reason".
	Form     map[string]string
	Students []int64        // the IDs of the students to disqualify
	Answer   confirm.Answer // confirms the previewed Effect
}

// Effect is what a ruling would do.
type Effect struct {
	Place
	Kind      model.RulingKind
	Signals   []Signal    // the signals of the flags that the ruling settles
	Days      []civil.Day // the days that lose an entry
	Students  int
	Checkins  int   // check-ins that would no longer count
	Credits   int64 // credits that the overall boards would lose
	Finishers int   // students who would no longer be finishers

	touched []model.Student
	voids   []model.Entry
}

// Names lists the names of the affected students.
func (e Effect) Names() (names []string) {
	for _, student := range e.touched {
		names = append(names, student.Name)
	}
	return names
}

// Digest covers everything that staff saw of the effect.
func (e Effect) Digest() confirm.Digest {
	return confirm.DigestOf(e.SchoolID, e.ClassID, e.Kind, e.Signals, e.Days, idsOf(e.touched), e.Checkins, e.Credits, e.Finishers)
}

// dismissalOf returns the effect that all rulings share: settling the flags on their place.
func dismissalOf(queue Queue, place Place) Effect {
	e := Effect{Place: place, Kind: model.Dismissal}
	for _, flag := range queue.flagsOn(place) {
		e.Signals = append(e.Signals, flag.Signal)
	}
	return e
}

// Preview says what Rule would do, or why it would refuse.
func (s *Service) Preview(ctx context.Context, actor access.Actor, campaign *model.Campaign, p Proposal) (Effect, error) {
	queue, err := s.Queue(ctx, actor, campaign)
	if err != nil {
		return Effect{}, err
	}
	return s.plan(ctx, s.DB.Queries, actor, campaign, queue, p)
}

func (s *Service) plan(
	ctx context.Context, q store.Queries, actor access.Actor, c *model.Campaign, queue Queue, p Proposal,
) (e Effect, err error) {
	place, students, err := findPlace(ctx, q, actor, c.ID, p.SchoolID, p.ClassID)
	if err != nil {
		return e, err
	}
	var check input.Checker
	e = dismissalOf(queue, place)
	e.Kind = input.OneOf(&check, "kind", p.Form["kind"], model.Dismissal, model.Voiding, model.Disqualification, model.Barring)
	if err := check.Problems.Err(); err != nil {
		return e, err
	}
	if err := refuseIfClosed(c, e.Kind); err != nil {
		return e, err
	}
	switch e.Kind {
	case model.Voiding:
		from, to := check.Day("from", p.Form["from"]), check.Day("to", p.Form["to"])
		if len(check.Problems) == 0 && to < from {
			check.Fail("to", "end_before_start")
		}
		if err := check.Problems.Err(); err != nil {
			return e, err
		}
		var flagged []civil.Day
		for _, flag := range queue.flagsOn(place) {
			flagged = append(flagged, flag.Days...)
		}
		chosen := func(day civil.Day) bool {
			return from <= day && day <= to && (p.Form["flagged"] == "" || slices.Contains(flagged, day))
		}
		err = s.planVoids(ctx, q, c, &e, students, chosen)
	case model.Disqualification:
		students = slices.DeleteFunc(students, func(student model.Student) bool { return !slices.Contains(p.Students, student.ID) })
		err = s.planDisqualification(ctx, q, c, &e, students)
	case model.Barring:
		err = refuseIfBarred(ctx, q, c.ID, e.SchoolID)
	}
	return e, err
}

func refuseIfBarred(ctx context.Context, q store.Queries, campaignID, schoolID int64) error {
	barred, err := q.BarredSchools(ctx, campaignID)
	if err != nil {
		return fmt.Errorf("loading the barred schools: %w", err)
	}
	if slices.Contains(barred, schoolID) {
		return problem.New(problem.Conflict, "review_barred_already")
	}
	return nil
}

// refuseIfClosed refuses rulings after a purge or final results. A dismissal is allowed after final results, since it changes no score.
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
	if err != nil {
		return fmt.Errorf("loading the ledgers: %w", err)
	}
	for _, student := range students {
		before := model.ScoringEntries(ledgers[student.ID])
		// A granted day isn't the child's doing, so it stays.
		after := slices.DeleteFunc(slices.Clone(before), func(entry scoring.Entry) bool {
			return chosen(entry.Day) && (!entry.Granted || entry.VoidedIn(before))
		})
		voided := len(e.voids)
		for _, entry := range before {
			if chosen(entry.Day) && entry.Kind != scoring.Void && !entry.Granted && !entry.VoidedIn(before) {
				void := scoring.Entry{Day: entry.Day, Kind: scoring.Void, Voids: entry.Seq}
				e.voids = append(e.voids, model.Entry{Entry: void, StudentID: student.ID})
				e.Days = append(e.Days, entry.Day)
			}
		}
		if len(e.voids) > maxVoids {
			return problem.InField("to", "review_too_many", "Max", maxVoids)
		}
		if len(e.voids) > voided {
			e.count(c, student, before, after, c.LiveCutoff(s.Now()))
		}
	}
	e.Days = slices.Compact(slices.Sorted(slices.Values(e.Days)))
	if len(e.voids) == 0 {
		return problem.InField("from", "review_nothing_to_void")
	}
	return nil
}

func (s *Service) planDisqualification(ctx context.Context, q store.Queries, c *model.Campaign, e *Effect, students []model.Student) error {
	if len(students) == 0 {
		return problem.New(problem.Invalid, "review_nobody_ticked")
	}
	ledgers, err := q.TimedEntries(ctx, idsOf(students))
	if err != nil {
		return fmt.Errorf("loading the ledgers: %w", err)
	}
	for _, student := range students {
		e.count(c, student, model.ScoringEntries(ledgers[student.ID]), nil, c.LiveCutoff(s.Now()))
	}
	return nil
}

func (e *Effect) count(c *model.Campaign, student model.Student, before, after []scoring.Entry, cutoff scoring.Cutoff) {
	was, will := scoring.Evaluate(c.Rules, before, cutoff), scoring.Evaluate(c.Rules, after, cutoff)
	e.touched = append(e.touched, student)
	e.Students++
	e.Checkins += was.CheckedDays - will.CheckedDays
	e.Credits += was.Overall - will.Overall
	if was.CheckedDays >= c.FinisherDays() && will.CheckedDays < c.FinisherDays() {
		e.Finishers++
	}
}

// Rule carries out a proposal, if its effect still matches the preview.
func (s *Service) Rule(ctx context.Context, actor access.Actor, campaign *model.Campaign, p Proposal) error {
	queue, err := s.Queue(ctx, actor, campaign)
	if err != nil {
		return err
	}
	return s.decide(ctx, actor, campaign.ID, p.Form["reason"], func(tx *store.Tx, c *model.Campaign, attribution model.Attribution) error {
		_, students, err := findPlace(ctx, tx.Queries, actor, c.ID, p.SchoolID, p.ClassID)
		if err != nil {
			return err
		}
		if _, err := tx.LockStudents(ctx, idsOf(students)...); err != nil {
			return fmt.Errorf("locking the students: %w", err)
		}
		e, err := s.plan(ctx, tx.Queries, actor, c, queue, p)
		if err != nil {
			return err
		}
		if err := p.Answer.Check(e.Digest()); err != nil {
			return err
		}
		ruling, err := e.ruling(ctx, tx, c.ID, attribution)
		if err != nil {
			return err
		}
		for i := range e.voids {
			e.voids[i].MadeAt = ruling.Made.At
		}
		change := change{Ruling: ruling, action: "review_" + string(e.Kind), attribution: attribution, students: e.touched, entries: e.voids}
		if err := tx.AddRuling(ctx, ruling, idsOf(e.touched)); err != nil {
			return fmt.Errorf("storing the ruling: %w", err)
		}
		return s.apply(ctx, tx, actor, campaign, change)
	})
}

// ruling builds the ruling to store. Its time is unique in the campaign, because a reversal finds its voids by that time, even after a
// merge.
func (e Effect) ruling(ctx context.Context, tx *store.Tx, campaignID int64, attribution model.Attribution) (model.Ruling, error) {
	earlier, err := tx.Rulings(ctx, campaignID)
	if err != nil {
		return model.Ruling{}, fmt.Errorf("loading the rulings: %w", err)
	}
	if len(earlier) > 0 {
		attribution.At = max(attribution.At, earlier[0].Made.At+1)
	}
	ruling := model.Ruling{
		CampaignID: campaignID, SchoolID: e.SchoolID, ClassID: e.ClassID, School: e.School, Class: e.Class,
		Kind: e.Kind, Extent: e.Students, Made: attribution,
	}
	if e.Kind == model.Voiding {
		ruling.Extent = e.Checkins
	}
	for _, signal := range e.Signals {
		ruling.Signals = append(ruling.Signals, string(signal))
	}
	return ruling, nil
}

// decide checks the actor and the reason, and runs work under the campaign's lock.
func (s *Service) decide(
	ctx context.Context, actor access.Actor, campaignID int64, reason string, work func(*store.Tx, *model.Campaign, model.Attribution) error,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	attribution := model.Attribution{At: s.Now().UnixMilli(), By: actor.Signature(), Reason: check.Required("reason", reason, maxReason)}
	if err := check.Problems.Err(); err != nil {
		return err
	}
	// Only a dismissal is allowed after final results and keeps the revision, so refuseIfClosed and apply decide both by the ruling's kind.
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, AfterFinal: true, KeepRevision: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		tx.SkipAudit = true // apply writes an entry for each student
		return work(tx.Tx, tx.Campaign, attribution)
	})
}

// change is what making or reversing a ruling writes.
type change struct {
	model.Ruling
	action      string
	attribution model.Attribution
	students    []model.Student
	entries     []model.Entry
	refunds     ledger.Refunds // only of a reversal
}

func (s *Service) apply(ctx context.Context, tx *store.Tx, actor access.Actor, campaign *model.Campaign, c change) error {
	now := s.Now()
	if c.Kind == model.Disqualification {
		if err := rankings.HoldClasses(ctx, tx, campaign, now, c.students...); err != nil {
			return err
		}
	}
	drafts := make([]ledger.Draft, len(c.entries))
	for i, entry := range c.entries {
		entry.Source, entry.StaffID, entry.Reason, entry.Arrival = model.FromRuling, actor.ID, c.attribution.Reason, 0
		drafts[i].Entry = entry
	}
	if _, err := ledger.Append(ctx, tx, c.CampaignID, now, drafts...); err != nil {
		return fmt.Errorf("appending to the ledger: %w", err)
	}
	detail := strings.TrimSpace(c.School + " " + c.Class)
	if c.Kind == model.Barring {
		detail = c.School
	}
	for _, student := range c.students {
		if c.Kind == model.Disqualification {
			if err := tx.SetDisqualified(ctx, student.ID, c.Stands()); err != nil {
				return fmt.Errorf("storing the disqualification: %w", err)
			}
			if err := tx.Edited(ctx, c.CampaignID, store.ScoresEdit(now.UnixMilli(), student.ID)); err != nil {
				return fmt.Errorf("adding the change marker: %w", err)
			}
		}
		if err := tx.AuditWithReason(ctx, actor.StudentAuditEntry(now, c.action, student, detail), c.attribution.Reason); err != nil {
			return fmt.Errorf("auditing the ruling: %w", err)
		}
	}
	if len(c.students) == 0 {
		if err := tx.AuditWithReason(ctx, actor.AuditEntry(now, c.action, c.CampaignID, detail), c.attribution.Reason); err != nil {
			return fmt.Errorf("auditing the ruling: %w", err)
		}
	}
	if c.Kind == model.Dismissal {
		return nil
	}
	return tx.Edited(ctx, c.CampaignID, store.ContentEdit())
}
