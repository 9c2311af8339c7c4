package tasks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"daka/services/core/campaigns"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// wholeTerm returns 149 days of true-or-false questions, whose options can't tell one from another.
func wholeTerm(questions int, subject string) string {
	var file strings.Builder
	file.WriteString("date,question,answer\n")
	for day := range 149 {
		date := time.Date(2026, time.August, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		for i := range questions {
			fmt.Fprintf(&file, "%s,第%d题：%s，这句话对吗？,对\n", date, i, strings.Repeat(subject, 4))
		}
	}
	return file.String()
}

// BenchmarkReplaceTasks replaces every question, and reports the longest that another writer waited meanwhile.
func BenchmarkReplaceTasks(b *testing.B) {
	for _, questions := range []int{50, 100, 200} {
		b.Run(fmt.Sprint("149x", questions), func(b *testing.B) {
			app := apptest.Open(b, apptest.Stores{})
			q := quiz{App: app, campaign: app.Campaign(campaigns.Form{"start": "2026-08-01"})}
			files := []string{wholeTerm(questions, "月亮绕着地球转"), wholeTerm(questions, "冰是水结成的呀")}
			q.Must(q.load(files[0], true))
			var longest time.Duration
			for round := 1; b.Loop(); round++ {
				done := make(chan error, 1)
				go func() { done <- q.load(files[round%2], true) }()
				for len(done) == 0 {
					began := time.Now()
					q.Must(q.DB.Write(q.Ctx, func(*store.Tx) error { return nil }))
					longest = max(longest, time.Since(began))
					time.Sleep(5 * time.Millisecond)
				}
				q.Must(<-done)
			}
			b.ReportMetric(float64(longest.Milliseconds()), "ms-longest-wait")
		})
	}
}
