package rosters_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/school/rosters"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func sample(t *testing.T, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	testenv.Must(t, err)
	return data
}

func TestEverySampleGivesTheSameSix(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	want := strings.Fields(string(sample(t, "clean.csv")))[1:]
	for name, options := range map[string]rosters.ReadOptions{
		"clean.csv": {}, "excel-utf8.csv": {}, "excel-unicode-text.txt": {}, "semicolons.csv": {}, "office-form.xlsx": {},
		"sheet-per-class.xlsx": {School: "东湖小学"}, "excel-gb18030.csv": {Encoding: "gb18030"},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := app.Rosters.Plan(app.Ctx, access.Operator(), campaign.ID, sample(t, name), options)
			var got []string
			for _, row := range plan.New {
				got = append(got, fmt.Sprintf("%s,%s,%s,%s", row.School, row.Class, row.Number, row.Name))
			}
			if err != nil || len(plan.Problems) > 0 || !slices.Equal(got, want) {
				t.Errorf("got %v, with %v and %v", got, err, plan.Problems)
			}
		})
	}
}

func TestBadSamplesAreRefusedWithPlaceAndCause(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	for name, wants := range map[string][]string{
		"excel-gb18030.csv":          {"bad_encoding", "Cell B1"},
		"bad-long-numbers.xlsx":      {"row 2: number_cut", "Cell C2", "row 3: number_cut", "Cell C3"},
		"bad-class-became-date.xlsx": {"cell_became_date", "Cell B2"},
		"bad-repeated-number.csv":    {"row 4: number_repeated", "Other 3"},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := app.Rosters.Plan(app.Ctx, access.Operator(), campaign.ID, sample(t, name), rosters.ReadOptions{})
			if err == nil {
				err = app.Rosters.Apply(app.Ctx, access.Operator(), plan, confirm.Anything(), nil)
			}
			var messages []string
			for _, fault := range problem.All(err) {
				messages = append(messages, fmt.Sprintf("row %d: %s %v", fault.Row, fault.Key, fault.Args))
			}
			for _, want := range wants {
				if !strings.Contains(strings.Join(messages, "\n"), want) {
					t.Errorf("got %q, want %q in it", messages, want)
				}
			}
		})
	}
	ids, err := app.DB.StudentIDs(app.Ctx, campaign.ID)
	if err != nil || len(ids) > 0 {
		t.Errorf("got students %v, %v", ids, err)
	}
}

func TestANumberedSchoolIsNotTakenForAComment(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	students := app.Enrol(app.Campaign(nil), "#1 Primary,3A,1,Ann\n# checked,by,Ms,Li\n")
	if len(students) != 1 || students[0].School != "#1 Primary" {
		t.Errorf("got %v", students)
	}
}

func TestANationalIDIsStoredMaskedAndHashed(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		before := app.Enrol(campaign, "东湖小学,1班,99010120170307123X,周宁\n东湖小学,1班,99010120170408123X,吴桐\n")
		for _, student := range before {
			if student.Number != "****123X" || student.NumberHash == "" || strings.Contains(fmt.Sprint(student), "9901012017") {
				t.Errorf("stored %+v", student)
			}
		}
		after := app.Enrol(campaign, "南沙小学,2班,990101 20170307 123x,周宁\n")
		if len(after) != 2 || after[0].ID != before[0].ID || after[0].School != "南沙小学" || after[1].School != "东湖小学" {
			t.Errorf("the ID didn't find its student again: %+v", after)
		}
	})
}
