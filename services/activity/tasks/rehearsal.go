package tasks

import (
	"context"
	"math"
	"slices"
	"strings"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Rehearsal is what a Service uses in place of its database and its clock while staff rehearse.
type Rehearsal struct {
	Ledger *ledger.Memory
	// From HiddenFrom on, each task has Sample's text and questions in place of its own. It is math.MaxInt32 for those who may see all.
	HiddenFrom civil.Day
	Sample     model.Task

	stored *Service
}

// Rehearsing returns a Service for a student's use cases. It has no database, so it can store nothing.
func (s *Service) Rehearsing(r Rehearsal) *Service {
	r.stored = s
	return &Service{Keys: s.Keys, Catalog: s.Catalog, Queue: r.Ledger, Now: r.Ledger.Now, rehearsal: &r}
}

func (r *Rehearsal) tasks(ctx context.Context, key campaignDay) ([]model.Task, error) {
	tasks, err := r.stored.cached(ctx, key)
	if err != nil || key.day == 0 || r.HiddenFrom == math.MaxInt32 {
		return tasks, err
	}
	if key.day < r.HiddenFrom {
		return r.withoutComing(ctx, key.campaignID, tasks)
	}
	tasks = slices.Clone(tasks)
	for i, task := range tasks {
		tasks[i] = model.Task{
			Day: task.Day, Division: task.Division, Key: task.Key, Credits: task.Credits, Attempts: task.Attempts, Text: r.Sample.Text,
		}
		if paperSize(task) > 0 {
			tasks[i].Questions = r.Sample.Questions
		}
	}
	return tasks, nil
}

// withoutComing takes the questions that children will be asked again out of a past day's tasks. Hiding their keys wouldn't do, since a
// rehearsal can be repeated until the scores give the keys away.
func (r *Rehearsal) withoutComing(ctx context.Context, campaignID int64, tasks []model.Task) ([]model.Task, error) {
	coming, err := r.stored.Coming(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	narrowed, _ := coming.askedUntil(tasks, coming.today-1)
	for i, task := range narrowed {
		if paperSize(task) == 0 && paperSize(tasks[i]) > 0 {
			narrowed[i].Questions, narrowed[i].Draw = r.Sample.Questions, 0
		}
	}
	return narrowed, nil
}

// entriesOf returns a student's entries from one day to another, inclusive.
func (s *Service) entriesOf(ctx context.Context, studentID int64, first, last civil.Day) ([]model.Entry, error) {
	if s.rehearsal != nil {
		return s.rehearsal.Ledger.Between(first, last), nil
	}
	return s.DB.EntriesBetween(ctx, []int64{studentID}, first, last)
}

// RightAnswers returns the form of a faultless first attempt at today's task, or nil if that has no questions and isn't due.
func (s *Service) RightAnswers(ctx context.Context, campaign *model.Campaign, student model.Student) (Answers, error) {
	task, err := s.taskFor(ctx, campaign, divisionOf(campaign, student), campaign.Today(s.Now()))
	if err != nil || paperSize(task) == 0 && (IsEmpty(task) || campaign.CheckingIn != model.ByTask) {
		return nil, err
	}
	first := s.paperFor(task, student.ID, 1)
	answers := Answers{"day": task.Day.String(), "attempt": "1", "version": versionOf(first.shown())}
	for i, question := range first.asked {
		for shown, stored := range question.order {
			if strings.Contains(question.Right, Letter(stored)) {
				answers[AnswerField(i)] += Letter(shown)
			}
		}
	}
	return answers, nil
}
