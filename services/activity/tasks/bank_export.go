package tasks

import (
	"context"
	"fmt"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
)

func bankExportKeys() []string {
	keys := []string{divisionField, promptField, rightField}
	for i := range MaxOptions {
		keys = append(keys, optionColumn(i))
	}
	return append(keys, explanationField)
}

// BankExport is a bank as a table.
type BankExport struct {
	Rows     [][]any // the header first
	Struck   int     // the questions that were left out
	Pictures int     // the questions whose picture the table can't hold
}

// ExportBank returns the bank in the order added, with headers named by title. It leaves struck questions out, so that no import revives
// them. With allColumns, it adds the options that keep their place.
func (s *Service) ExportBank(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, allColumns bool, title func(string) string,
) (export BankExport, err error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return export, err
	}
	bank, err := s.DB.Bank(ctx, campaign.ID)
	if err != nil {
		return export, fmt.Errorf("loading the bank: %w", err)
	}
	keys := bankExportKeys()
	if allColumns {
		keys = append(keys, fixedField)
	}
	export.Rows = [][]any{rowOf(keys, func(column string) any { return title(column) })}
	for _, b := range bank {
		if b.Struck {
			export.Struck++
			continue
		}
		if b.Picture != "" {
			export.Pictures++
		}
		options, right := typedKeyOf(b.Question)
		cells := map[string]any{
			divisionField: b.Division, promptField: b.Prompt, rightField: right, explanationField: b.Explanation, fixedField: b.Fixed,
		}
		for at, option := range options {
			cells[optionColumn(at)] = option
		}
		export.Rows = append(export.Rows, rowOf(keys, func(column string) any { return cells[column] }))
	}
	return export, s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "bank_exported", campaign.ID, ""))
}

// Parts splits the export into files that can each be imported. Nearly always there is one.
func (e BankExport) Parts() [][][]any {
	return importableParts(e.Rows, func([]any) bool { return true })
}

// Parts splits an export of tasks likewise, and never within a task.
func Parts(rows [][]any) [][][]any {
	const creditsColumn = 3 // only a task's first row has credits
	return importableParts(rows, func(row []any) bool { return row[creditsColumn] != "" })
}

// importableParts repeats the header on each part. A part ends early enough that the largest task still fits into it.
func importableParts(rows [][]any, mayBegin func(row []any) bool) [][][]any {
	const largestTask = MaxPool * 4 * (maxPrompt + maxExplanation + MaxOptions*maxOption + maxText)
	parts, size := [][][]any{{rows[0]}}, 0
	for _, row := range rows[1:] {
		if (size > maxTextBytes-largestTask || len(parts[len(parts)-1]) > maxRows-10*MaxPool) && mayBegin(row) {
			parts, size = append(parts, [][]any{rows[0]}), 0
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], row)
		for _, cell := range row {
			text, _ := cell.(string)
			size += len(text) + strings.Count(text, `"`) + 1
		}
	}
	return parts
}
