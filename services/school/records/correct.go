package records

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// MaxReason is the longest reason, in characters.
const MaxReason = 200

// The audit log's names for corrections.
const (
	actionAdjust     = "correct_credits"
	actionGrant      = "correct_grant"
	actionVoid       = "correct_void"
	actionRestore    = "correct_restore"
	actionMove       = "correct_move"
	actionDisqualify = "correct_disqualify"
	actionReinstate  = "correct_reinstate"
)

// Correction is a form that staff submitted to correct one student's record.
type Correction struct {
	Actor     access.Actor
	Campaign  *model.Campaign
	StudentID int64
	// Form holds "reason", and the fields of the particular correction.
	Form map[string]string
}

// LedgerState is the edit-conflict state of a form that adds a ledger entry. It stops two people from making the same correction
// twice.
func LedgerState(entries int) editconflict.Values {
	return editconflict.Values{"entries": strconv.Itoa(entries)}
}

func (c Correction) student(ctx context.Context, q store.Queries, least access.Role) (model.Student, error) {
	return c.Actor.Student(ctx, q, least, c.Campaign.ID, c.StudentID)
}

// lockedStudent locks the student against other moves and corrections, and then reads them.
func (c Correction) lockedStudent(ctx context.Context, tx *store.Tx, least access.Role) (model.Student, error) {
	if _, err := tx.LockStudents(ctx, c.StudentID); err != nil {
		return model.Student{}, err
	}
	return c.student(ctx, tx.Queries, least)
}

func (c Correction) reason(check *input.Checker) string {
	return check.Required("reason", c.Form["reason"], MaxReason)
}

// ledgerChange is a ledger entry to add, with its action and detail for the audit log.
type ledgerChange struct {
	ledger.Draft
	action, detail string
	field          string // the form field beside which a refusal by Admit is shown
	// restores is the sequence number of the day's voided check-in that the entry copies, if its Source is model.FromRestore.
	restores int
}

// refunds lists the credits that staff added since the check-in was voided which this change grants again.
func (change ledgerChange) refunds(student model.Student, entries []model.Entry) ledger.Refunds {
	day := slices.DeleteFunc(slices.Clone(entries), func(entry model.Entry) bool { return entry.Day != change.Day })
	restoring := change.Source == model.FromRestore
	if change.Kind != scoring.Attempt || !restoring && ledger.Once(day) == ledger.Already {
		return nil
	}
	voids := slices.DeleteFunc(slices.Clone(day), func(void model.Entry) bool {
		if restoring && void.Voids != change.restores {
			return true
		}
		return void.Kind != scoring.Void || void.Source == model.FromRegrade || day[void.Voids].Kind != scoring.Attempt
	})
	return ledger.RefundsAfter(student, entries, voids)
}

// Adjust adds or removes the form's "credits" on its "day".
func (s *Service) Adjust(ctx context.Context, c Correction) error {
	return s.correct(ctx, c, func(check *input.Checker) ledgerChange {
		change := ledgerChange{action: actionAdjust}
		change.Kind = scoring.Adjustment
		change.Day = CorrectableDay(check, c.Campaign, c.Form["day"], s.Now())
		typed := strings.ReplaceAll(c.Form["credits"], "−", "-") // the minus that the page itself prints
		credits, err := strconv.ParseInt(input.Narrow(typed), 10, 64)
		if err != nil || credits == 0 || credits < -scoring.MaxScore || credits > scoring.MaxScore {
			check.Fail("credits", "correction_credits", "Max", scoring.MaxScore)
		}
		change.Score = credits
		change.detail = fmt.Sprintf("%s %+d", change.Day, credits)
		return change
	})
}

// Grant checks the student in on the form's "day", with that day's base credits. That undoes a void of the day, so it may return
// ledger.Refunds.
func (s *Service) Grant(ctx context.Context, c Correction) error {
	return s.correct(ctx, c, func(check *input.Checker) ledgerChange {
		change := ledgerChange{action: actionGrant, field: "day"}
		change.Kind = scoring.Attempt
		change.Day = CorrectableDay(check, c.Campaign, c.Form["day"], s.Now())
		change.Score = c.Campaign.CreditsOn(change.Day)
		change.Admit = func(held []model.Entry) ledger.Outcome {
			if scoring.HasCheckin(model.ScoringEntries(held)) { // a granted day too
				return ledger.Already
			}
			return ledger.Accepted
		}
		change.detail = fmt.Sprintf("%s %+d", change.Day, change.Score)
		return change
	})
}

const notVoidable ledger.Outcome = "not_voidable"

// Name identifies the entry in forms and in the audit log, by its date and its position within that day.
func (l Line) Name() string { return entryName(l.Day, l.Seq) }

func entryName(day civil.Day, seq int) string { return fmt.Sprintf("%s #%d", day, seq+1) }

func parseEntryName(name string) (day civil.Day, seq int, ok bool) {
	date, position, _ := strings.Cut(name, " #")
	day, isDay := civil.ParseDay(date)
	number, err := strconv.Atoi(position)
	return day, number - 1, isDay && err == nil && number >= 1
}

// Void cancels the entry whose Line.Name is the form's "entry". The entry may lie outside the campaign's dates.
// With "faked", the family can't check that day in again.
func (s *Service) Void(ctx context.Context, c Correction) error {
	return s.correct(ctx, c, func(check *input.Checker) ledgerChange {
		day, seq, isName := parseEntryName(c.Form["entry"])
		if !isName {
			check.Fail("entry", "correction_no_entry")
		}
		change := ledgerChange{action: actionVoid, detail: entryName(day, seq), field: "entry"}
		change.Kind, change.Day, change.Voids = scoring.Void, day, seq
		if c.Form["faked"] != "" {
			change.Source = model.FromFakeVoid
		}
		change.Admit = func(held []model.Entry) ledger.Outcome {
			if seq >= len(held) || held[seq].Kind == scoring.Void || held[seq].VoidedIn(model.ScoringEntries(held)) {
				return notVoidable
			}
			return ledger.Accepted
		}
		return change
	})
}

// CorrectableDay reads the field "day", which must be within the campaign's dates and not in the future.
func CorrectableDay(check *input.Checker, campaign *model.Campaign, typed string, now time.Time) civil.Day {
	before := len(check.Problems)
	day := check.Day("day", typed)
	switch {
	case len(check.Problems) > before:
	case !campaign.Includes(day):
		check.Fail("day", "correction_outside", "First", campaign.First.String(), "Last", campaign.Last.String())
	case day > campaign.Today(now):
		check.Fail("day", "correction_future")
	}
	return day
}

// correct validates the form through read, and appends the resulting entry to the ledger.
func (s *Service) correct(ctx context.Context, c Correction, read func(*input.Checker) ledgerChange) error {
	if _, err := c.student(ctx, s.DB.Queries, access.Coordinator); err != nil {
		return err
	}
	var check input.Checker
	change := read(&check)
	now := s.Now()
	change.StudentID, change.Source, change.StaffID = c.StudentID, cmp.Or(change.Source, model.FromCorrection), c.Actor.ID
	change.Reason = c.reason(&check)
	change.MadeAt = now.UnixMilli()
	if change.Day != c.Campaign.Today(now) {
		change.MadeAt = change.Day.Start(c.Campaign.Zone).UnixMilli()
	}
	if err := check.Problems.Err(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: c.Campaign.ID, Actor: c.Actor, Action: change.action}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		student, err := c.lockedStudent(ctx, tx.Tx, access.Coordinator)
		if err != nil {
			return err
		}
		entries, err := tx.Entries(ctx, student.ID)
		if err != nil {
			return fmt.Errorf("reading the ledger: %w", err)
		}
		if editconflict.Check(ctx, LedgerState(len(entries))) != nil {
			return problem.New(problem.Conflict, "correction_stale")
		}
		if change.Source == model.FromRestore {
			if err := change.copyVoided(ctx, tx, entries, now); err != nil {
				return err
			}
		}
		takenBack, err := change.refunds(student, entries).TakeBack(c.Form, c.Actor.ID, change.Reason, now)
		if err != nil {
			return err
		}
		outcomes, err := ledger.Append(ctx, tx.Tx, c.Campaign.ID, now, append([]ledger.Draft{change.Draft}, takenBack...)...)
		switch {
		case err != nil:
			return err
		case outcomes[0] == ledger.Already:
			return problem.InField(change.field, "correction_checked_in")
		case outcomes[0] == ledger.UnknownStudent: // the approval of the phone that made it was undone
			return problem.InField("entry", "correction_not_restorable")
		case outcomes[0] == notVoidable:
			return problem.InField(change.field, "correction_no_entry")
		}
		tx.StudentID, tx.Detail, tx.Reason = student.ID, change.detail, change.Reason
		return ledger.AuditTakenBack(ctx, tx.Tx, c.Actor, c.Campaign.ID, now, takenBack)
	})
}
