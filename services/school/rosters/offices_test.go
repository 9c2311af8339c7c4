package rosters_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/rosters"
	"daka/services/testkit/testenv"
)

func TestEveryOfficesFilesGiveTheRightClasses(t *testing.T) {
	t.Parallel()
	var cases map[string]struct {
		Files   []string
		Classes [][]string
		MayAsk  bool `json:"may_ask"`
	}
	testenv.Must(t, json.Unmarshal(sample(t, "offices/cases.json"), &cases))
	s := newSchool(t)
	for name, c := range cases {
		s.Case(t, name, func(t *testing.T) {
			campaign, owners := s.Campaign(campaigns.Form{"slug": name}), map[string]string{}
			var classes map[string][]string
			for _, file := range c.Files {
				plan, err := s.Rosters.Plan(s.Ctx, access.Operator(), campaign.ID, sample(t, "offices/"+file), rosters.ReadOptions{School: "青禾小学"})
				if s.Must(err); c.MayAsk {
					plan.Resolve(func(rosters.Match) rosters.Answer { return rosters.OtherChild })
				}
				if err := s.Rosters.Apply(s.Ctx, access.Operator(), plan, confirm.Anything(), nil); err != nil {
					t.Errorf("%s: %v", file, err)
				}
				classes = map[string][]string{}
				s.Must(s.DB.EachStudent(s.Ctx, campaign.ID, func(student model.Student) error {
					if owner := owners[s.Code(student)]; owner != "" && owner != student.Name {
						t.Errorf("%s: the code of %s passed to %s", file, owner, student.Name)
					}
					owners[s.Code(student)], classes[student.Class] = student.Name, append(classes[student.Class], student.Name)
					return nil
				}))
			}
			if got, want := sorted(slices.Collect(maps.Values(classes))), sorted(c.Classes); got != want {
				t.Errorf("got %v, want %s", classes, want)
			}
		})
	}
}

func sorted(classes [][]string) string {
	for _, names := range classes {
		slices.Sort(names)
	}
	slices.SortFunc(classes, slices.Compare)
	return fmt.Sprint(classes)
}
