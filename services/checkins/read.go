package checkins

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"daka/services/input"
	"daka/services/problem"
	"daka/services/rosters"
	"daka/services/scoring"
	"daka/services/secret"
	"daka/services/sheet"
	"daka/services/store"
)

const timeKey, scoreKey = "time", "score"

func columns() []sheet.Column {
	identity := rosters.IdentityColumns()
	for i, column := range identity {
		identity[i].Required = column.Key == "school" || column.Key == "student_no"
	}
	return append(identity,
		sheet.Column{Key: timeKey, Required: true, Telling: true, Names: strings.Fields(
			"time checkintime datetime timestamp 打卡时间 时间 签到时间 date 打卡日期 日期")},
		sheet.Column{Key: scoreKey, Required: true, Telling: true, Names: strings.Fields(
			"score credits points 得分 分数 积分 成绩")})
}

type fileReader struct {
	keys     *secret.Keys
	campaign *store.Campaign
	index    *rosters.Index
	today    scoring.Day
}

func (r fileReader) read(sheets []sheet.Sheet) ([]store.Entry, error) {
	var entries []store.Entry
	var problems problem.List
	wanted := columns()
	sheets = slices.DeleteFunc(sheets, func(s sheet.Sheet) bool { return len(s.Rows) == 0 })
	if len(sheets) == 0 {
		return nil, problem.New(problem.Invalid, "no_rows")
	}
	for _, s := range sheets {
		header, fault := s.FindHeader(wanted)
		if problems.Add(fault); fault != nil {
			continue
		}
		for record := range s.Records(header, wanted) {
			entry, fault := r.entry(record)
			problems.Add(fault)
			entries = append(entries, entry)
		}
	}
	return entries, problems.Err()
}

func (r fileReader) entry(record sheet.Record) (store.Entry, *problem.Problem) {
	person, fault := rosters.Identify(r.keys, record)
	if fault != nil {
		return store.Entry{}, fault
	}
	students := r.index.Find(person)
	madeAt, timeOK := parseTime(record.Text(timeKey), r.campaign.Zone)
	score, scoreOK := parseScore(record.Text(scoreKey))
	switch {
	case len(students) == 0:
		fault = record.Fault("student_unknown", "student_no",
			"School", input.Excerpt(person.School+" "+person.Class), "Number", input.Excerpt(person.Number))
	case len(students) > 1:
		fault = record.Fault("student_ambiguous", "student_no", "School", person.School, "Number", person.Number)
	case !timeOK:
		fault = record.Fault("bad_time", timeKey)
	case r.campaign.Today(madeAt) > r.today:
		fault = record.Fault("time_in_future", timeKey)
	case !scoreOK:
		fault = record.Fault("bad_score", scoreKey, "Max", scoring.MaxScore)
	default:
		return attempt(students[0].ID, r.campaign.Today(madeAt), score, madeAt, store.FromImport), nil
	}
	return store.Entry{}, fault
}

var (
	yearFirst   = regexp.MustCompile(`^(20\d\d)[-/.年](\d\d?)[-/.月](\d\d?)日?[T ]?(.*)$`)
	wholeNumber = regexp.MustCompile(`^\+?\d+(\.0{1,2})?$`)
	clockForms  = []string{"15:04:05", "15:04:05Z07:00", "15:04", "", "15:04Z07:00", "15:04:05Z0700", "15:04:05Z07", "3:04:05PM", "3:04PM"}
)

// parseTime takes only dates that begin with the year: 01/02/2026 could be either of two days.
func parseTime(text string, zone *time.Location) (time.Time, bool) {
	parts := yearFirst.FindStringSubmatch(strings.ToUpper(input.Narrow(text)))
	if parts == nil {
		return time.Time{}, false
	}
	clock := strings.NewReplacer(" ", "", "UTC", "Z").Replace(parts[4])
	for _, form := range clockForms {
		instant, err := time.ParseInLocation("2006-1-2T"+form, strings.Join(parts[1:4], "-")+"T"+clock, zone)
		if err == nil {
			return instant, true
		}
	}
	return time.Time{}, false
}

// parseScore refuses 1.000 and 1,000, which are a thousand in one office and one in the next.
func parseScore(text string) (int64, bool) {
	text = input.Narrow(text)
	score, err := strconv.ParseFloat(text, 64)
	return int64(score), err == nil && wholeNumber.MatchString(text) && score <= scoring.MaxScore
}
