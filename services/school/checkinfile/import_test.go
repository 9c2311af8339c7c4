package checkinfile_test

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/testkit/apptest"
)

// attempts returns the rows of one student's attempts on a day of December, with the scores from 1 to count.
func attempts(number, day, count int) string {
	var rows strings.Builder
	for score := 1; score <= count; score++ {
		fmt.Fprintf(&rows, "一小,%d,2026-12-%02d 08:00,%d\n", number, day, score)
	}
	return rows.String()
}

func TestFilesAddFiftyAttemptsToAStudentsDay(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		earlier, rows string
		added         int
		refused       bool
	}{
		"a full day":              {rows: attempts(1, 10, 50), added: 50},
		"one too many":            {rows: attempts(2, 9, 1) + attempts(1, 10, 51), refused: true},
		"tens of thousands":       {rows: attempts(1, 10, 20_000), refused: true},
		"other days and pupils":   {rows: attempts(1, 9, 50) + attempts(1, 10, 50) + attempts(2, 10, 50), added: 150},
		"repeated rows":           {rows: attempts(1, 10, 50) + attempts(1, 10, 50), added: 50},
		"the same file again":     {earlier: attempts(1, 10, 50), rows: attempts(1, 10, 50)},
		"the rest of a day":       {earlier: attempts(1, 10, 20), rows: attempts(1, 10, 50), added: 30},
		"too many over two files": {earlier: attempts(1, 10, 50), rows: "一小,1,2026-12-10 09:00,1\n", refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Open(t, apptest.Stores{})
			campaign := app.Campaign(nil)
			students := app.Enrol(campaign, "一小,1班,1,张三\n一小,1班,2,李四\n")
			_, err := app.Checkins.Tap(app.Ctx, campaign, app.Consenting(students[0])) // a tap doesn't count towards the limit
			app.Must(err)
			app.History(campaign, c.earlier)

			_, err = app.CheckinFiles.Import(app.Ctx, access.Operator(), campaign, []byte("school,student_no,time,score\n"+c.rows), "", nil)
			if c.refused {
				apptest.Refused(t, err, "checkins_too_many")
			} else {
				app.Must(err)
			}
			entries, err := app.DB.Entries(app.Ctx, students[0].ID, students[1].ID)
			app.Must(err)
			if added := len(entries) - 1 - strings.Count(c.earlier, "\n"); added != c.added {
				t.Errorf("added %d attempts, want %d", added, c.added)
			}
		})
	}
}
