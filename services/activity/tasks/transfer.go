package tasks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/skipped"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
)

// File is a spreadsheet of tasks.
type File struct {
	Content  []byte
	Encoding string
	Answer   confirm.Answer // confirms the regrade
}

// Imported is the result of an import.
type Imported struct {
	Tasks   int
	Taken   problem.List    // what the changed rows were taken for
	Skipped []skipped.Entry // the sheets, columns and rows that were skipped
}

// ImportFile replaces the tasks that a spreadsheet fills in. If the file has any error, it changes nothing.
// If the change affects existing attempts and isn't confirmed, or if the answer confirms another change, it returns *Unconfirmed.
func (s *Service) ImportFile(ctx context.Context, actor access.Actor, campaign *model.Campaign, file File) (Imported, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return Imported{}, err
	}
	found, err := readFile(ctx, campaign, file.Content, file.Encoding)
	if err != nil {
		return Imported{}, err
	}
	imported := Imported{Tasks: len(found.tasks), Skipped: found.skipped}
	r := replacement{
		tasks: found.tasks, corrections: found.corrections, taken: &imported.Taken, answer: file.Answer, actor: actor, action: "tasks_imported",
	}
	first, last := r.days()
	r.detail = fmt.Sprintf("%s – %s (%d)", first, last, len(r.tasks))
	if err := s.replace(ctx, campaign, r); err != nil {
		return Imported{}, err
	}
	return imported, nil
}

// ExportColumns is an upper bound on the number of columns in an export.
var ExportColumns = len(columns)

// Export is ExportAll with only the tasks for everyone, and without the columns from the division on.
func (s *Service) Export(ctx context.Context, actor access.Actor, campaign *model.Campaign, title func(string) string) ([][]any, error) {
	all, err := s.ExportAll(ctx, actor, campaign, title)
	if err != nil {
		return nil, err
	}
	var rows [][]any
	for i, row := range all {
		if last := len(row) - len(laterColumns); i == 0 || row[last] == "" {
			rows = append(rows, withoutEmptyEnd(row[:last]))
		}
	}
	return rows, nil
}

func withoutEmptyEnd(row []any) []any {
	const dayColumns = 5
	for len(row) > dayColumns && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

// ExportAll returns the rows of a file that ImportFile reads, with headers named by title.
// A day without a task has a row with only its date, so the file also serves as a template.
func (s *Service) ExportAll(ctx context.Context, actor access.Actor, campaign *model.Campaign, title func(string) string) ([][]any, error) {
	days, err := s.Calendar(ctx, actor, campaign)
	if err != nil {
		return nil, err
	}
	keys := exportedColumns(slices.Concat(days...))
	rows := [][]any{rowOf(keys, func(column string) any { return title(column) })}
	for _, tasks := range days {
		for _, task := range tasks {
			if task.Division == "" || !IsEmpty(task) {
				rows = append(rows, rowsOf(keys, task)...)
			}
		}
	}
	return rows, s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "tasks_exported", campaign.ID, ""))
}

// exportedColumns returns the keys of an export's columns. Options after F have columns only if a question needs them.
func exportedColumns(tasks []model.Task) (keys []string) {
	options := 6
	for _, task := range tasks {
		for _, question := range task.Questions {
			options = max(options, len(question.Options))
		}
	}
	for _, column := range columns {
		if column.Key != optionsField {
			keys = append(keys, column.Key)
		}
	}
	return slices.Delete(keys, slices.Index(keys, optionColumn(options)), slices.Index(keys, optionColumn(MaxOptions))+1)
}

func rowOf(keys []string, cell func(column string) any) (row []any) {
	for _, key := range keys {
		row = append(row, cmp.Or(cell(key), any("")))
	}
	return row
}

func rowsOf(keys []string, task model.Task) (rows [][]any) {
	assignIDs(task.Questions)
	for i := range max(1, len(task.Questions)) {
		cells := map[string]any{dayField: task.Day.String(), divisionField: task.Division}
		if i == 0 && !IsEmpty(task) {
			cells[textField], cells[linkField], cells[drawField] = task.Text, task.Link, drawText(task)
			cells[creditsField], cells[attemptsField] = task.Credits, task.Attempts
		}
		if i < len(task.Questions) {
			question := task.Questions[i]
			options, right := typedKeyOf(question)
			cells[promptField], cells[rightField] = question.Prompt, right
			cells[explanationField], cells[fixedField] = question.Explanation, question.Fixed
			cells[idField] = idPrefix + question.ID
			if question.Struck {
				cells[struckField] = truthOptions[0]
			}
			for at, option := range options {
				cells[optionColumn(at)] = option
			}
		}
		rows = append(rows, rowOf(keys, func(column string) any { return cells[column] }))
	}
	return rows
}
