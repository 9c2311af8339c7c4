package checkinfile

import (
	"slices"
	"strconv"
	"strings"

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

// fileReader turns the rows of a check-in file into ledger entries.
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
		if fault != nil {
			problems.Add(fault)
			if len(problems) > mostFaultySheets {
				break // looking for a header is slow, and the file is refused anyway
			}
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
	person.Name = normalize.Tidy(record.Text(nameKey))
	if person.Name+person.Number == "" {
		return model.Entry{}, record.Fault("checkin_of_nobody", "student_no")
	}
	id, _ := strconv.ParseInt(record.Unformatted(recordKey), 10, 64) // an invalid ID is 0, which no student has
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
