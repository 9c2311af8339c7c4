package tasks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// Offer is a task as one student may see it. Until its day has ended, it holds the next attempt's questions without their answers.
// Afterwards it holds the questions that the student was asked.
type Offer struct {
	model.Task
	Past bool
	// Made holds the student's attempts. A voided one still counts against the limit.
	Made []MadeAttempt

	Size      int    // the number of questions in an attempt
	Several   []bool // for each question, whether it has several right options
	Review    []Given
	CheckedIn bool
	Perfect   bool // an attempt has full marks, so another could add nothing
	Faked     bool // the day was voided for faking, so it takes no attempt
}

// MadeAttempt is what one attempt scores, after any correction of the key.
type MadeAttempt struct {
	Score        int64
	Voided       bool
	RightAnswers int
	Regraded     bool
}

// outline returns an offer without its questions.
func outline(task model.Task, today civil.Day, entries []model.Entry) Offer {
	o := Offer{Task: task, Past: task.Day < today, Size: paperSize(task)}
	o.Questions = nil
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry model.Entry) bool { return entry.Day != task.Day })
	scored := model.ScoringEntries(entries)
	for _, entry := range entries {
		if isTaskAttempt(entry) {
			now := latestMarking(entry, entries)
			o.Made = append(o.Made, MadeAttempt{
				Score: now.Score, Voided: now.VoidedIn(scored), RightAnswers: now.RightAnswers, Regraded: now.Seq != entry.Seq,
			})
		}
	}
	o.Attempts += undoneAttempts(entries)
	o.CheckedIn, o.Faked = scoring.HasOwnCheckin(scored), ledger.Faked(entries, task.Day)
	return o
}

// hasFullMarks reports whether a valid attempt has every answer right, and the task as it is now would pay no more.
// It reads no answer sheets, since Today loads entries without them.
func hasFullMarks(campaign *model.Campaign, task model.Task, entries []model.Entry) bool {
	size, scored := min(len(task.Questions), cmp.Or(task.Draw, len(task.Questions))), model.ScoringEntries(entries)
	return size > 0 && slices.ContainsFunc(entries, func(entry model.Entry) bool {
		return entry.Day == task.Day && entry.Kind == scoring.Attempt && entry.RightAnswers >= size &&
			entry.Score >= campaign.BaseCredits+int64(size)*task.Credits && !entry.VoidedIn(scored)
	})
}

func isTaskAttempt(entry model.Entry) bool {
	return entry.Kind == scoring.Attempt && entry.Source == model.FromTask
}

// undoneAttempts counts a day's attempts by a phone whose approval was undone. They are given back, since the child didn't make them.
func undoneAttempts(day []model.Entry) (undone int) {
	for _, entry := range day {
		if entry.Source == model.FromUndoing && day[entry.Voids].Origin(day) == model.FromTask {
			undone++
		}
	}
	return undone
}

// latestMarking returns the day's entry that currently represents an attempt: its last regraded or restored copy, or the attempt itself.
func latestMarking(attempt model.Entry, day []model.Entry) model.Entry {
	for _, entry := range day {
		if entry.Source.Copies() && entry.Answers != "" && entry.MadeAt == attempt.MadeAt && entry.Sheet().Number == attempt.Sheet().Number {
			attempt = entry
		}
	}
	return attempt
}

func (s *Service) offer(task model.Task, today civil.Day, studentID int64, entries []model.Entry) Offer {
	o := outline(task, today, entries)
	if !o.Past {
		next := s.paperFor(task, studentID, len(o.Made)+1)
		o.Questions = next.shown()
		for _, question := range next.asked {
			o.Several = append(o.Several, len(question.Right) > 1)
		}
		return o
	}
	// A pool may be reused on other days, so nobody is shown all of it.
	o.Review = reviewOf(task, entries, o.Counting())
	if len(o.Review) == 0 {
		for _, question := range s.paperFor(task, studentID, 1).asked {
			o.Review = append(o.Review, Given{Day: task.Day, Question: question.Question})
		}
	}
	return o
}

// Counting returns the index of the attempt that counts, which is the first with the best score, or -1 if there is none.
func (o Offer) Counting() int {
	best := -1
	for i, made := range o.Made {
		if !made.Voided && (best < 0 || made.Score > o.Made[best].Score) {
			best = i
		}
	}
	return best
}

// Left returns how many more attempts the task offers.
func (o Offer) Left() int {
	if o.Past || o.Faked || o.Perfect || o.Size+len(o.Questions) == 0 {
		return 0
	}
	return max(0, o.Attempts-len(o.Made))
}

// Version changes when the questions or their options do.
func (o Offer) Version() string { return versionOf(o.Questions) }

// Current returns the student's latest task up to today, without its questions. The offer is empty if there is no such task.
func (s *Service) Current(ctx context.Context, campaign *model.Campaign, student model.Student, entries []model.Entry) (Offer, error) {
	days, err := s.DaysOf(ctx, campaign, student)
	if err != nil {
		return Offer{}, err
	}
	if len(days) == 0 {
		return Offer{}, nil
	}
	task, err := s.taskFor(ctx, campaign, divisionOf(campaign, student), days[0])
	if err != nil {
		return Offer{}, err
	}
	o := outline(task, campaign.Today(s.Now()), entries)
	o.Perfect = hasFullMarks(campaign, task, entries)
	return o, nil
}

// Show returns the task of a date, or of today if date is "". The offer is empty if the day has no task.
// A future day is not found, whether or not it has a task.
func (s *Service) Show(ctx context.Context, campaign *model.Campaign, student model.Student, date string) (Offer, error) {
	today := campaign.Today(s.Now())
	day, ok := today, true
	if date != "" {
		day, ok = civil.ParseDay(date)
	}
	if !ok || day > today || day == 0 {
		return Offer{}, problem.New(problem.NotFound, "task_not_yet")
	}
	task, err := s.taskFor(ctx, campaign, divisionOf(campaign, student), day)
	if err != nil {
		return Offer{}, err
	}
	entries, err := s.entriesOf(ctx, student.ID, day, day)
	if err != nil {
		return Offer{}, fmt.Errorf("loading the day's entries: %w", err)
	}
	if day < today { // the student may have been in another division then
		tasks, err := s.cached(ctx, campaignDay{campaignID: campaign.ID, day: day})
		if err != nil {
			return Offer{}, err
		}
		if answered, found := lastAnswered(tasks, entries); found {
			task = answered
		}
	}
	offer := s.offer(task, today, student.ID, entries)
	offer.Perfect = hasFullMarks(campaign, task, entries)
	if len(offer.Review) == 0 {
		return offer, nil
	}
	coming, err := s.Coming(ctx, campaign.ID)
	if err != nil {
		return Offer{}, err
	}
	for _, given := range coming.hide(offer.Review) {
		offer.Questions = append(offer.Questions, given.Question)
	}
	return offer, nil
}

// lastAnswered returns the task, among a day's tasks, that a student last attempted.
func lastAnswered(tasks []model.Task, entries []model.Entry) (model.Task, bool) {
	for _, entry := range slices.Backward(entries) {
		if !isTaskAttempt(entry) || entry.Answers == "" {
			continue
		}
		if at := indexOfAnswered(tasks, entry.Sheet()); at >= 0 {
			return tasks[at], true
		}
	}
	return model.Task{}, false
}
