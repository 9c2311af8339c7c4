package checkinfile

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/platform/sheet"
	"daka/services/school/rosters"
)

const timeKey, scoreKey, nameKey, recordKey = "time", "score", "name", "record"

func columns() []sheet.Column {
	identity := rosters.IdentityColumns()
	for i, column := range identity {
		identity[i].Required = column.Key == "school" || column.Key == "student_no"
	}
	return append(identity,
		sheet.Column{Key: nameKey, Aside: true, Names: strings.Fields("studentname 学生姓名 name 姓名")},
		sheet.Column{Key: recordKey, Aside: true, Names: []string{recordKey}},
		sheet.Column{Key: timeKey, Required: true, Telling: true, Names: strings.Fields(
			"time checkintime datetime timestamp 打卡时间 时间 签到时间 date 打卡日期 日期")},
		sheet.Column{Key: scoreKey, Required: true, Telling: true, Names: strings.Fields(
			"score credits points 得分 分数 积分 成绩")})
}

type fileReader struct {
	keys     *secret.Keys
	campaign *model.Campaign
	index    *rosters.Index
	today    civil.Day
}

func (r fileReader) read(sheets []sheet.Sheet) ([]model.Entry, error) {
	var entries []model.Entry
	const mostFaultySheets = 20
	var problems problem.List
	wanted := columns()
	sheets = slices.DeleteFunc(sheets, func(s sheet.Sheet) bool { return len(s.Rows) == 0 })
	if len(sheets) == 0 {
		return nil, problem.New(problem.Invalid, "no_rows")
	}
	for _, s := range sheets {
		header, fault := s.FindHeader(wanted)
		if problems.Add(fault); fault != nil && len(problems) > mostFaultySheets {
			break // looking for a header is slow, and the file is refused anyway
		}
		if fault != nil {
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

func (r fileReader) entry(record sheet.Record) (model.Entry, *problem.Problem) {
	person, fault := rosters.Identify(r.keys, record)
	if fault != nil {
		return model.Entry{}, fault
	}
	for _, key := range []string{"school", timeKey, scoreKey} {
		if record.Text(key) == "" {
			return model.Entry{}, record.Fault("cell_empty", key)
		}
	}
	if person.Name = normalize.Tidy(record.Text(nameKey)); person.Name+person.Number == "" {
		return model.Entry{}, record.Fault("checkin_of_nobody", "student_no")
	}
	id, _ := strconv.ParseInt(record.Unformatted(recordKey), 10, 64) // what isn't a number is nobody's
	students := r.index.FindRecord(person, id)
	madeAt, timeOK := parseTime(record.Text(timeKey), r.campaign.Zone)
	score, scoreOK := parseScore(record.Unformatted(scoreKey))
	switch {
	case len(students) == 0 && person.Number == "":
		fault = record.Fault("student_name_unknown", nameKey,
			"School", input.Excerpt(person.School+" "+person.Class), "Name", input.Excerpt(person.Name))
	case len(students) > 1 && person.Number == "":
		fault = record.Fault("student_name_ambiguous", nameKey, "School", person.School, "Name", person.Name)
	case len(students) == 0:
		fault = record.Fault("student_unknown", "student_no",
			"School", input.Excerpt(person.School+" "+person.Class), "Number", input.Excerpt(person.Number))
	case len(students) > 1:
		fault = record.Fault("student_ambiguous", "student_no", "School", person.School, "Number", person.Number)
	case !r.index.MayBe(person, students[0]):
		fault = record.Fault("checkin_of_another", nameKey, "Number", person.Number, "Name", students[0].Name)
	case !timeOK:
		fault = record.Fault("bad_time", timeKey)
	case r.campaign.Today(madeAt) > r.today:
		fault = record.Fault("time_in_future", timeKey)
	case !scoreOK:
		fault = record.Fault("bad_score", scoreKey, "Max", scoring.MaxScore)
	default:
		return ledger.Attempt(students[0].ID, r.campaign.Today(madeAt), score, madeAt, model.FromImport), nil
	}
	return model.Entry{}, fault
}

var (
	yearFirst   = regexp.MustCompile(`^(20\d\d)[-/.年](\d\d?)[-/.月](\d\d?)日?[T ]?(.*)$`)
	monthNamed  = regexp.MustCompile(`^(\d\d?[ -][A-Z]{3,9}[ -]20\d\d|[A-Z]{3,9} \d\d?,? 20\d\d),? ?(.*)$`)
	halfOfDay   = regexp.MustCompile(`^(AM|PM)(.+)$`)
	plainNumber = regexp.MustCompile(`^\+?(\d+(\.0{1,2})?|\d(\.\d+)?[Ee]\+?\d+)$`)
	clockForms  = []string{"15:04:05", "15:04:05Z07:00", "15:04", "", "15:04Z07:00", "15:04:05Z0700", "15:04:05Z07", "3:04:05PM", "3:04PM"}
)

// splitTime takes only dates that begin with the year or name the month: 01/02/2026 could be either of two days.
func splitTime(text string) (date, clock string) {
	if parts := yearFirst.FindStringSubmatch(text); parts != nil {
		return strings.Join(parts[1:4], "-"), parts[4]
	}
	if parts := monthNamed.FindStringSubmatch(text); parts != nil {
		words := strings.NewReplacer("-", " ", ",", "").Replace(parts[1])
		for _, form := range []string{"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"} {
			if day, err := time.Parse(form, words); err == nil {
				return day.Format(time.DateOnly), parts[2]
			}
		}
	}
	return "", ""
}

var clockSpelling = strings.NewReplacer(" ", "", "UTC", "Z", "上午", "AM", "下午", "PM")

func parseTime(text string, zone *time.Location) (time.Time, bool) {
	date, clock := splitTime(strings.ToUpper(input.Narrow(text)))
	clock = halfOfDay.ReplaceAllString(clockSpelling.Replace(clock), "$2$1")
	for _, form := range clockForms {
		instant, err := time.Parse("2006-1-2T"+form, date+"T"+clock)
		switch {
		case err != nil:
		case strings.Contains(form, "Z"):
			return instant, true
		default:
			return input.InZone(instant, zone), true
		}
	}
	return time.Time{}, false
}

// parseScore refuses 1.000 and 1,000, which are a thousand in one office and one in the next.
func parseScore(text string) (int64, bool) {
	text = input.Narrow(text)
	score, err := strconv.ParseFloat(text, 64)
	return int64(score), err == nil && plainNumber.MatchString(text) && score == math.Trunc(score) && score <= scoring.MaxScore
}
