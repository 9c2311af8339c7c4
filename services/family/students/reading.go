package students

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const maxBookTitle = 60

// NoteReading stores the "book" and the "minutes" of today, which must be the form's "day" and be checked in.
// It replaces the day's earlier note, and removes that if both are empty.
func (s *Service) NoteReading(ctx context.Context, campaign *model.Campaign, student model.Student, form map[string]string) error {
	today := campaign.Today(s.Now())
	switch err := ledger.MayTakePart(student); {
	case err != nil:
		return err
	case campaign.ReadingCap == 0 || !campaign.Includes(today):
		return problem.New(problem.Conflict, "reading_closed")
	case form["day"] != "" && form["day"] != today.String():
		return problem.New(problem.Conflict, "reading_other_day")
	}
	var check input.Checker
	reading := model.Reading{
		StudentID: student.ID, Day: today, Title: check.Optional("book", bareTitle(form["book"]), maxBookTitle),
		Minutes: check.Number("minutes", cmp.Or(input.Tidy(form["minutes"]), "0"), 0, campaign.ReadingCap),
	}
	if err := check.Problems.Err(); err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		_, lockErr := tx.LockStudents(ctx, student.ID)
		entries, err := tx.EntriesBetween(ctx, []int64{student.ID}, today, today)
		if err := errors.Join(lockErr, err); err != nil {
			return err
		}
		if !scoring.HasCheckin(model.ScoringEntries(entries)) {
			return problem.New(problem.Conflict, "reading_unchecked")
		}
		return tx.SaveReadings(ctx, reading)
	})
}

// bareTitle takes off the marks around a whole title, so that it is one book with or without them.
func bareTitle(typed string) string {
	title := input.Tidy(typed)
	if inner, marked := strings.CutPrefix(title, "《"); marked && strings.Index(inner, "》") == len(inner)-len("》") {
		return strings.TrimSuffix(inner, "》")
	}
	return title
}

// Book is one title on a student's shelf. That of the minutes without a title is empty.
type Book struct {
	Title         string
	Days, Minutes int
}

// Shelf lists the books of the days that are checked in, the one that was read last first.
func (p Progress) Shelf() (books []Book) {
	for _, reading := range slices.Backward(p.Readings) {
		if day, _ := p.History.On(reading.Day); day.Status != scoring.CheckedIn {
			continue
		}
		at := slices.IndexFunc(books, func(book Book) bool { return strings.EqualFold(book.Title, reading.Title) })
		if at < 0 {
			at, books = len(books), append(books, Book{Title: reading.Title})
		}
		books[at].Days++
		books[at].Minutes += reading.Minutes
	}
	return books
}
