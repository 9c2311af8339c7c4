package tasks

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/picture"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Slot identifies one task by its date and division. An empty division means the task for everyone without their own.
type Slot struct {
	Date, Division string
}

// Calendar returns the tasks of each day of the campaign: first the task for everyone, then one per division. Empty tasks are included.
func (s *Service) Calendar(ctx context.Context, actor access.Actor, campaign *model.Campaign) ([][]model.Task, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return nil, err
	}
	stored, err := s.DB.Tasks(ctx, campaign.ID, campaign.First, campaign.Last)
	if err != nil {
		return nil, err
	}
	byDay := map[civil.Day][]model.Task{}
	for _, task := range stored {
		byDay[task.Day] = append(byDay[task.Day], task)
	}
	days := make([][]model.Task, campaign.Last-campaign.First+1)
	for i := range days {
		day := campaign.First + civil.Day(i)
		for division := range len(campaign.Divisions) + 1 {
			task, _ := ownTask(byDay[day], day, campaign.Divisions.Name(division))
			days[i] = append(days[i], task)
		}
	}
	return days, nil
}

// SetAside counts the stored tasks of each division that the campaign no longer has.
func (s *Service) SetAside(ctx context.Context, actor access.Actor, campaign *model.Campaign) (map[string]int, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return nil, err
	}
	counts, err := s.DB.CountTasks(ctx, campaign.ID)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(counts, func(name string, _ int) bool { return hasDivision(campaign, name) })
	return counts, nil
}

// Open returns a slot's own task with its answers, or an empty one.
func (s *Service) Open(ctx context.Context, actor access.Actor, campaign *model.Campaign, slot Slot) (model.Task, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return model.Task{}, err
	}
	return taskIn(ctx, s.DB.Queries, campaign, slot)
}

// OfDivisions returns each division's own task for a day. It is empty for a division that has none.
func (s *Service) OfDivisions(ctx context.Context, actor access.Actor, campaign *model.Campaign, date string) ([]model.Task, error) {
	var own []model.Task
	for _, name := range campaign.Divisions.Names() {
		task, err := s.Open(ctx, actor, campaign, Slot{Date: date, Division: name})
		if err != nil {
			return nil, err
		}
		own = append(own, task)
	}
	return own, nil
}

func taskIn(ctx context.Context, q store.Queries, campaign *model.Campaign, slot Slot) (model.Task, error) {
	day, ok := civil.ParseDay(slot.Date)
	if !ok || !campaign.Includes(day) {
		return model.Task{}, problem.New(problem.NotFound, "task_no_day", "First", campaign.First.String(), "Last", campaign.Last.String())
	}
	if !hasDivision(campaign, slot.Division) {
		return model.Task{}, problem.New(problem.NotFound, "no_division")
	}
	tasks, err := readOwn(ctx, q, campaign.ID, day)
	if err != nil {
		return model.Task{}, err
	}
	task, _ := ownTask(tasks, day, slot.Division)
	return task, nil
}

// hasDivision reports whether name is one of the campaign's divisions. The empty name, for everyone, always is.
func hasDivision(campaign *model.Campaign, name string) bool {
	return name == "" || campaign.Divisions.Named(name) != 0
}

// refuseIfStale returns an edit conflict if a slot's task has changed since the request's form showed it.
func refuseIfStale(ctx context.Context, q store.Queries, campaign *model.Campaign, slot Slot) error {
	stored, err := taskIn(ctx, q, campaign, slot)
	if err != nil {
		return err
	}
	return editconflict.Check(ctx, FormOf(stored))
}

func (s Slot) String() string { return strings.TrimSpace(s.Date + " " + s.Division) }

// Edit is what staff send to save one task.
type Edit struct {
	Form    Form
	Picture picture.Change
	Answer  confirm.Answer // confirms the regrade
}

// Set stores a slot's task. If the change affects existing attempts and isn't confirmed, it returns *Unconfirmed.
func (s *Service) Set(ctx context.Context, actor access.Actor, campaign *model.Campaign, slot Slot, edit Edit) error {
	stored, err := s.Open(ctx, actor, campaign, slot)
	if err != nil {
		return err
	}
	var check input.Checker
	task, said := edit.Form.parse(&check), edit.Form.statements(&check)
	fitted := edit.Picture.Fit(&check, "task_picture", picture.Wide)
	if err := check.Problems.Err(); err != nil {
		return err
	}
	task.Day, task.Division = stored.Day, stored.Division
	r := replacement{
		tasks: []model.Task{task}, said: said, answer: edit.Answer, actor: actor, action: "task_saved", detail: slot.String(),
		guard: func() error { return refuseIfStale(ctx, s.DB.Queries, campaign, slot) },
	}
	if edit.Picture.Wanted() {
		r.picture = &fitted
	}
	return s.replace(ctx, campaign, r)
}

// Clear removes a slot's task, if it has one. Existing attempts keep their scores.
func (s *Service) Clear(ctx context.Context, actor access.Actor, campaign *model.Campaign, slot Slot) error {
	stored, err := s.Open(ctx, actor, campaign, slot)
	if err != nil {
		return err
	}
	if IsEmpty(stored) {
		return editconflict.Check(ctx, FormOf(stored))
	}
	if err := s.catchUpOn(ctx, campaign.ID, stored.Day, stored.Day); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "task_removed"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		if err := refuseIfStale(ctx, tx.Queries, tx.Campaign, slot); err != nil {
			return err
		}
		if err := tx.RemoveTask(ctx, campaign.ID, stored.Day, stored.Division); err != nil {
			return fmt.Errorf("removing the task: %w", err)
		}
		if err := tx.DropIndexedQuestions(ctx, store.TaskRef{CampaignID: campaign.ID, Day: stored.Day, Key: stored.Key}); err != nil {
			return fmt.Errorf("removing the task's questions: %w", err)
		}
		tx.Detail = slot.String()
		return tx.DropUnusedPictures(ctx, campaign.ID)
	})
}
