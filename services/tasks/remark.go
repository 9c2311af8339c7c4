package tasks

import (
	"context"
	"errors"
	"slices"
	"time"

	"daka/services/ledger"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
)

const (
	studentsAtOnce = 400
	// stragglers is how long after a correction an attempt that was marked by the old key could still be stored.
	stragglers = 30 * time.Second
)

// Effect is what a correction does to the attempts that were made.
type Effect struct {
	Attempts   int // that are marked otherwise
	Gain, Lose int // students, by the day's best score
	Detached   int // attempts that keep their mark for a question that is removed or rewritten
}

// Unconfirmed refuses a correction until its effect has been seen.
type Unconfirmed struct{ Effect }

func (u *Unconfirmed) Error() string { return u.Unwrap().Error() }

// Unwrap makes it a problem like any other.
func (u *Unconfirmed) Unwrap() error {
	return problem.New(problem.Conflict, "task_remarks", "Count", u.Attempts, "Gain", u.Gain, "Lose", u.Lose, "Detached", u.Detached)
}

// standingSheets returns those of a student's entries of one day that hold answers and aren't voided.
func standingSheets(day []store.Entry) []store.Entry {
	scored := store.Scored(day)
	return slices.DeleteFunc(slices.Clone(day), func(entry store.Entry) bool { return entry.Answers == "" || entry.VoidedIn(scored) })
}

// markedBy returns an attempt as its day's tasks would now mark it, and how many of its questions they still have.
func markedBy(tasks []store.Task, attempt store.Entry) (marked store.Entry, known int) {
	sheet := attempt.Sheet()
	for i, answer := range sheet.Answers {
		if question, found := questionOf(tasks, sheet, answer); found {
			sheet.Answers[i].Right, known = earns(question, answer.Chosen), known+1
		}
	}
	return attempt.Answered(sheet), known
}

func byStudent(entries []store.Entry, visit func([]store.Entry)) {
	for len(entries) > 0 {
		count := 1
		for count < len(entries) && entries[count].StudentID == entries[0].StudentID {
			count++
		}
		visit(entries[:count])
		entries = entries[count:]
	}
}

// eachLedger visits the entries that each student has on a day.
func (s *Service) eachLedger(ctx context.Context, campaignID int64, day scoring.Day, visit func([]store.Entry)) error {
	arrived, err := s.DB.Arrived(ctx, campaignID, day)
	for ids := range slices.Chunk(arrived, studentsAtOnce) {
		entries, err := s.DB.EntriesBetween(ctx, ids, day, day)
		if err != nil {
			return err
		}
		byStudent(entries, visit)
	}
	return err
}

// add counts what replacing a day's tasks does to one student.
func (e *Effect) add(stored, tasks []store.Task, day []store.Entry) {
	var before, after int64
	scored := store.Scored(day)
	for _, attempt := range day {
		if attempt.Kind != scoring.Attempt || attempt.VoidedIn(scored) {
			continue
		}
		marked := attempt
		if attempt.Answers != "" {
			var known int
			_, wereKnown := markedBy(stored, attempt)
			if marked, known = markedBy(tasks, attempt); known < wereKnown {
				e.Detached++
			}
		}
		if before, after = max(before, attempt.Score), max(after, marked.Score); marked != attempt {
			e.Attempts++
		}
	}
	if after > before {
		e.Gain++
	} else if after < before {
		e.Lose++
	}
}

// remark replaces each of a day's attempts that its tasks would now mark otherwise. Doing so again changes nothing.
func (s *Service) remark(ctx context.Context, asked store.Remarking) error {
	arrived, err := s.DB.Arrived(ctx, asked.CampaignID, asked.Day)
	pacer := s.DB.Pacer()
	for ids := range slices.Chunk(arrived, studentsAtOnce) {
		if err := pacer.Write(ctx, func(tx *store.Tx) error { return s.remarkSome(ctx, tx, asked, ids) }); err != nil {
			return err
		}
	}
	return err
}

func (s *Service) remarkSome(ctx context.Context, tx *store.Tx, asked store.Remarking, studentIDs []int64) error {
	campaign, err := tx.LockCampaign(ctx, asked.CampaignID)
	if err != nil || campaign.Final() {
		return err
	}
	tasks, tasksErr := storedOn(ctx, tx.Queries, &campaign, asked.Day)
	_, lockErr := tx.LockStudents(ctx, studentIDs...)
	entries, err := tx.EntriesBetween(ctx, studentIDs, asked.Day, asked.Day)
	var drafts []ledger.Draft
	byStudent(entries, func(day []store.Entry) {
		for _, attempt := range standingSheets(day) {
			if marked, _ := markedBy(tasks, attempt); marked != attempt {
				marked.Source, marked.StaffID, marked.Arrival = store.FromRemarking, asked.StaffID, 0
				void := store.Entry{
					Entry:     scoring.Entry{Day: asked.Day, Kind: scoring.Void, Voids: attempt.Seq},
					StudentID: attempt.StudentID, MadeAt: s.Now().UnixMilli(), Source: store.FromRemarking, StaffID: asked.StaffID,
				}
				drafts = append(drafts, ledger.Draft{Entry: marked}, ledger.Draft{Entry: void}) // so that the day stays checked in
			}
		}
	})
	if err := errors.Join(tasksErr, lockErr, err); err != nil || len(drafts) == 0 {
		return err
	}
	_, err = ledger.Append(ctx, tx, campaign.ID, s.Now(), drafts...)
	return errors.Join(err, tx.Edited(ctx, campaign.ID, store.ContentEdit()))
}

// FinishRemarking goes over each corrected day once more, for the attempts that were on their way, and for a server that died.
func (s *Service) FinishRemarking(ctx context.Context) error {
	due, err := s.DB.Remarkings(ctx, s.Now().UnixMilli())
	for i := 0; i < len(due) && err == nil; i++ {
		if err = s.remark(ctx, due[i]); err == nil {
			err = s.DB.Write(ctx, func(tx *store.Tx) error { return tx.EndRemarking(ctx, due[i]) })
		}
	}
	return err
}
