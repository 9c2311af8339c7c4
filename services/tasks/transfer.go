package tasks

import (
	"context"
	"fmt"

	"daka/services/access"
	"daka/services/store"
)

// Import replaces the tasks of the days that a spreadsheet fills in. If any row is at fault, it changes nothing.
func (s *Service) Import(ctx context.Context, actor access.Actor, campaign *store.Campaign, file []byte, encoding string) error {
	if err := actor.RequireOffice(store.Editor, campaign.ID); err != nil {
		return err
	}
	tasks, err := readFile(ctx, campaign.Rules, file, encoding)
	if err != nil {
		return err
	}
	detail := fmt.Sprintf("%s – %s (%d)", tasks[0].Day, tasks[len(tasks)-1].Day, len(tasks))
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		for _, task := range tasks {
			if err := tx.SaveTask(ctx, campaign.ID, task); err != nil {
				return err
			}
		}
		return tx.Audit(ctx, actor.Did(s.Now(), "tasks_imported", campaign.ID, detail))
	})
}

// ExportColumns is at least as many columns as Export fills.
var ExportColumns = len(columns)

// Export returns the rows of a file that Import reads, with headers named by title.
// A day without a task has a row with only its date, so the file also serves as a template.
func (s *Service) Export(ctx context.Context, actor access.Actor, campaign *store.Campaign, title func(string) string) ([][]any, error) {
	days, err := s.Days(ctx, actor, campaign)
	if err != nil {
		return nil, err
	}
	var header []any
	for _, column := range columns {
		if column.Key != optionColumn(MaxOptions) {
			header = append(header, title(column.Key))
		}
	}
	rows := [][]any{header}
	for _, task := range days {
		rows = append(rows, rowsOf(task)...)
	}
	return rows, s.DB.Audit(ctx, actor.Did(s.Now(), "tasks_exported", campaign.ID, ""))
}

func rowsOf(task store.Task) [][]any {
	rows := make([][]any, max(1, len(task.Questions)))
	for i := range rows {
		rows[i] = []any{task.Day.String(), "", "", "", ""}
	}
	if !IsEmpty(task) {
		rows[0] = []any{task.Day.String(), task.Text, task.Link, task.Credits, task.Attempts}
	}
	for i, question := range task.Questions {
		rows[i] = append(rows[i], question.Prompt, question.Right)
		for _, option := range question.Options {
			rows[i] = append(rows[i], option)
		}
	}
	return rows
}
