package tasks

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
)

// Offer is a task as one student may see it. Until its day has ended, it holds no right answers.
type Offer struct {
	store.Task
	Past bool
	// Made holds the student's attempts. A voided one still counts against the limit.
	Made []MadeAttempt
}

// MadeAttempt is what one attempt scored.
type MadeAttempt struct {
	Score  int64
	Voided bool
}

func offer(task store.Task, today scoring.Day, entries []store.Entry) Offer {
	o := Offer{Task: task, Past: task.Day < today}
	if !o.Past {
		o.Questions = slices.Clone(o.Questions) // other requests may share them
		for i := range o.Questions {
			o.Questions[i].Right = ""
		}
	}
	for _, entry := range entries {
		if entry.Day == task.Day && isTaskAttempt(entry) {
			o.Made = append(o.Made, MadeAttempt{entry.Score, entry.VoidedIn(store.Scored(entries))})
		}
	}
	return o
}

func isTaskAttempt(entry store.Entry) bool {
	return entry.Kind == scoring.Attempt && entry.Source == store.FromTask
}

// Counting returns the index of the attempt that counts, the first of the best, or -1.
func (o Offer) Counting() int {
	best := -1
	for i, made := range o.Made {
		if !made.Voided && (best < 0 || made.Score > o.Made[best].Score) {
			best = i
		}
	}
	return best
}

// Left returns how many more attempts the task allows.
func (o Offer) Left() int {
	if o.Past || len(o.Questions) == 0 {
		return 0
	}
	return max(0, o.Attempts-len(o.Made))
}

// Version changes when the questions or their options do.
func (o Offer) Version() string { return versionOf(o.Questions) }

// versionOf leaves out the right answers: they are so few that a hash of them would give them away.
func versionOf(questions []store.Question) string {
	var shown []byte
	for _, question := range questions {
		shown = fmt.Appendf(shown, "%q%q", question.Prompt, question.Options)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(shown))
}

// Latest returns today's task, or else the last one before it, or else an empty one.
// It makes one query, as the caller has the student's entries.
func (s *Service) Latest(ctx context.Context, campaign *store.Campaign, today scoring.Day, entries []store.Entry) (Offer, error) {
	task, err := s.DB.Shared.LatestTask(ctx, campaign.ID, campaign.First, min(today, campaign.Last))
	if err != nil || IsEmpty(task) {
		return Offer{}, err
	}
	return offer(task, today, entries), nil
}

// Show returns the task of a date, or of today if date is "". It is empty if the day has none.
// A day that is still to come isn't found, whether or not it has one.
func (s *Service) Show(ctx context.Context, campaign *store.Campaign, student store.Student, date string) (Offer, error) {
	today := campaign.Today(s.Now())
	day, ok := today, true
	if date != "" {
		day, ok = scoring.ParseDay(date)
	}
	if !ok || day > today {
		return Offer{}, problem.New(problem.NotFound, "task_not_yet")
	}
	task, err := taskOn(ctx, s.DB.Queries, campaign, day)
	if err != nil {
		return Offer{}, err
	}
	entries, err := s.DB.EntriesBetween(ctx, []int64{student.ID}, day, day)
	return offer(task, today, entries), err
}

// DaysSoFar returns the days up to today that have a task, the latest first.
func (s *Service) DaysSoFar(ctx context.Context, campaign *store.Campaign) ([]scoring.Day, error) {
	return s.DB.TaskDays(ctx, campaign.ID, campaign.First, min(campaign.Today(s.Now()), campaign.Last))
}
