package students

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const maxBookTitle = 60

// NoteReading stores today's "book" and "minutes". The form's "day", if given, must be today, and the student must have checked in. It
// replaces the day's earlier note, or removes that note if both fields are empty.
func (s *Service) NoteReading(ctx context.Context, campaign *model.Campaign, student model.Student, form map[string]string) error {
	reading, err := ParseReading(campaign, student, form, s.Now())
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.LockStudents(ctx, student.ID); err != nil {
			return fmt.Errorf("locking the student: %w", err)
		}
		if err := ledger.RequireAdmitted(ctx, tx, student.Phone); err != nil {
			return err
		}
		entries, err := tx.EntriesBetween(ctx, []int64{student.ID}, reading.Day, reading.Day)
		if err != nil {
			return fmt.Errorf("loading today's entries: %w", err)
		}
		if !scoring.HasOwnCheckin(model.ScoringEntries(entries)) {
			return problem.New(problem.Conflict, "reading_unchecked")
		}
		if err := refuseToReplace(ctx, tx, student.Phone, reading); err != nil {
			return err
		}
		published, _ := campaign.PublishedCutoff(s.Now())
		return tx.SaveReadings(ctx, published, reading)
	})
}

// refuseToReplace keeps a guarded phone from replacing another phone's note, which undoing its approval couldn't bring back.
func refuseToReplace(ctx context.Context, tx *store.Tx, phone model.Phone, reading model.Reading) error {
	if !phone.Guarded() {
		return nil
	}
	taken, err := tx.NotedByAnother(ctx, reading)
	if err != nil {
		return fmt.Errorf("looking for today's note: %w", err)
	}
	if taken {
		return phone.RefuseIfGuarded()
	}
	return nil
}

// ParseReading checks the form of NoteReading, and returns its note.
func ParseReading(campaign *model.Campaign, student model.Student, form map[string]string, now time.Time) (model.Reading, error) {
	today := campaign.Today(now)
	if err := ledger.MayTakePart(student); err != nil {
		return model.Reading{}, err
	}
	switch {
	case campaign.ReadingCap == 0 || !campaign.Includes(today):
		return model.Reading{}, problem.New(problem.Conflict, "reading_closed")
	case form["day"] != "" && form["day"] != today.String():
		return model.Reading{}, problem.New(problem.Conflict, "reading_other_day")
	}
	var check input.Checker
	reading := model.Reading{
		StudentID: student.ID, Day: today, Title: check.Optional("book", bareTitle(form["book"]), maxBookTitle),
		Minutes: check.Number("minutes", cmp.Or(input.Tidy(form["minutes"]), "0"), 0, campaign.ReadingCap),
		NotedAt: now.UnixMilli(), AdmissionID: student.Phone.AdmissionID,
	}
	return reading, check.Problems.Err()
}

// bareTitle strips the marks 《》 around a whole title, so that a title counts as one book with or without them.
func bareTitle(typed string) string {
	title := input.Tidy(typed)
	if inner, marked := strings.CutPrefix(title, "《"); marked && strings.Index(inner, "》") == len(inner)-len("》") {
		return strings.TrimSuffix(inner, "》")
	}
	return title
}

// Book is one title on a student's shelf. Minutes noted without a title are summed under an empty one.
type Book struct {
	Title         string
	Days, Minutes int
}

// Shelf lists the books read on checked-in days, the most recently read first.
func (p Progress) Shelf() (books []Book) {
	for _, reading := range slices.Backward(p.Readings) {
		if day, _ := p.History.On(reading.Day); !day.Attended() {
			continue
		}
		at := slices.IndexFunc(books, func(book Book) bool { return strings.EqualFold(book.Title, reading.Title) })
		if at < 0 {
			at = len(books)
			books = append(books, Book{Title: reading.Title})
		}
		books[at].Days++
		books[at].Minutes += reading.Minutes
	}
	return books
}
