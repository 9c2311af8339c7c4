package demo

import (
	"bytes"
	"context"
	"encoding/csv"
	"slices"
	"strings"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/picture"
	"daka/services/storage/store"
)

// ensureTasks gives each division a story on the days up to today without one, deals the bank over the rest, and returns the calendar.
func (s *Service) ensureTasks(ctx context.Context, campaign *model.Campaign) ([][]model.Task, error) {
	calendar, err := s.Tasks.AskedCalendar(ctx, access.Operator(), campaign)
	if err != nil {
		return nil, err
	}
	// Blank lines separate the stories. Each has a line of text, and then one line per question: prompt|answer|explanation|options.
	stories := strings.Split(strings.TrimSpace(string(contentFile("stories.txt"))), "\n\n")
	rows := [][]string{{"date", "division", "text", "draw", "question", "answer", "explanation", "A", "B", "C", "D"}}
	var slots []tasks.Slot
	undealt := false
	for _, day := range calendar {
		if day[0].Day > campaign.Today(s.Now()) {
			undealt = undealt || !campaign.Excuses(day[0].Day) && !slices.ContainsFunc(day, func(t model.Task) bool { return !tasks.IsEmpty(t) })
			continue
		}
		for division := 1; division < len(day) && tasks.IsEmpty(day[0]) && tasks.IsEmpty(day[division]); division++ {
			slot := tasks.Slot{Date: day[0].Day.String(), Division: campaign.Divisions.Name(division)}
			text, questions, _ := strings.Cut(stories[(2*int(day[0].Day)+division-1)%len(stories)], "\n")
			for question := range strings.Lines(questions) {
				row := []string{slot.Date, slot.Division, strings.ReplaceAll(text, "|", "\n"), "3"}
				rows = append(rows, append(row, strings.Split(strings.TrimSpace(question), "|")...))
			}
			slots = append(slots, slot)
		}
	}
	if len(slots) > 0 {
		if err := s.addStories(ctx, campaign, rows, slots); err != nil {
			return nil, err
		}
	}
	if undealt {
		if err := s.dealBank(ctx, campaign); err != nil {
			return nil, err
		}
	}
	return s.Tasks.AskedCalendar(ctx, access.Operator(), campaign)
}

// addStories imports the rows that fill some slots, and gives today's a picture.
func (s *Service) addStories(ctx context.Context, campaign *model.Campaign, rows [][]string, slots []tasks.Slot) error {
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return err
	}
	if _, err := s.Tasks.ImportFile(ctx, access.Operator(), campaign, tasks.File{Content: file.Bytes()}); err != nil {
		return err
	}
	for _, slot := range slots {
		if slot.Date != campaign.Today(s.Now()).String() {
			continue
		}
		task, err := s.Tasks.Open(ctx, access.Operator(), campaign, slot)
		if err != nil {
			return err
		}
		edit := tasks.Edit{Form: tasks.FormOf(task), Picture: picture.Change{File: contentFile("cover.jpg")}}
		if err := s.Tasks.Set(ctx, access.Operator(), campaign, slot, edit); err != nil {
			return err
		}
	}
	return nil
}

var books = strings.Fields("月亮邮递员 会走路的山 小镇的雨 蜗牛去远方 外婆的灯笼 纸船历险记 星星修理铺 海底图书馆")

// addReadings logs a book for every student on each past day since the last call.
func (s *Service) addReadings(ctx context.Context, campaign *model.Campaign, students []model.Student) error {
	const daysPerBook = 5
	if campaign.ReadingCap == 0 {
		return nil
	}
	noted, err := s.DB.Shared.Readings(ctx, students[len(students)-1].ID)
	if err != nil {
		return err
	}
	first := campaign.First
	if len(noted) > 0 {
		first = max(first, noted[len(noted)-1].Day+1)
	}
	var readings []model.Reading
	for index, student := range students {
		for day := first; day < min(campaign.Today(s.Now()), campaign.Last+1); day++ {
			readings = append(readings, model.Reading{
				StudentID: student.ID, Day: day, Title: books[(index+int(day)/daysPerBook)%len(books)],
				Minutes: min(campaign.ReadingCap, 5+5*seededRand(index, uint64(day)+1).IntN(3)),
			})
		}
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.SaveReadings(ctx, campaign.LiveCutoff(s.Now()), readings...) })
}
