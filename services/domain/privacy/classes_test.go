package privacy

import (
	"maps"
	"slices"
	"testing"

	"daka/services/domain/model"
)

func TestAClassIsLeftOutOnlyWhereSubtractionWouldLeaveAFewChildren(t *testing.T) {
	t.Parallel()
	class := func(id int64, label string, grade int, enrolled int64) model.ClassSize {
		return model.ClassSize{ID: id, SchoolID: 1, Label: label, Grade: grade, Enrolled: enrolled}
	}
	big, small := class(1, "a", 1, 40), class(2, "b", 1, 12)
	for name, c := range map[string]struct {
		minimum int
		classes []model.ClassSize
		want    []int64
	}{
		"all are listed":          {5, []model.ClassSize{big, small, class(3, "c", 1, 0)}, nil},
		"one child has no class":  {5, []model.ClassSize{big, small, class(3, "", 0, 1)}, []int64{2}},
		"four in a class":         {5, []model.ClassSize{big, small, class(3, "c", 1, 4)}, []int64{2}},
		"five are left":           {5, []model.ClassSize{big, small, class(3, "c", 1, 4), class(4, "d", 1, 1)}, nil},
		"every school is named":   {1, []model.ClassSize{big, small, class(3, "c", 1, 1)}, nil},
		"no class is listed":      {5, []model.ClassSize{class(3, "c", 1, 1)}, nil},
		"a few in their division": {5, []model.ClassSize{small, class(3, "c", 1, 7), class(4, "d", 5, 30), class(5, "e", 5, 2)}, []int64{4}},
		"one class covers both":   {5, []model.ClassSize{small, class(4, "d", 5, 30), class(5, "e", 5, 2)}, []int64{4}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			campaign := &model.Campaign{MinNamedSchool: c.minimum}
			campaign.Divisions = model.Divisions{{Name: "low", From: 1, To: 3}, {Name: "high", From: 4, To: 6}}
			if got := slices.Sorted(maps.Keys(New(campaign, c.classes).LeftOutClasses(c.classes))); !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestAFewStraysDontHideADivisionsOnlyClass(t *testing.T) {
	t.Parallel()
	campaign := &model.Campaign{MinNamedSchool: 5}
	campaign.Divisions = model.Divisions{{Name: "low", From: 1, To: 3}, {Name: "high", From: 4, To: 6}}
	for strays, withheld := range map[int64]bool{0: true, 1: true, 4: true, 5: false} {
		rule := New(campaign, []model.ClassSize{
			{SchoolID: 1, Label: "a", Grade: 1, Enrolled: 30}, {SchoolID: 1, Label: "b", Grade: 4, Enrolled: 14},
			{SchoolID: 1, Label: "c", Grade: 5, Enrolled: strays},
		})
		if got := rule.Withheld(Child{SchoolID: 1, Division: 2}).Name; got != withheld {
			t.Errorf("beside %d strays, withheld is %v", strays, got)
		}
	}
}

func TestASmallSchoolsChildrenAreUnnamedWhileSignUpListsEverySchool(t *testing.T) {
	t.Parallel()
	classes := []model.ClassSize{{SchoolID: 1, Label: "a", Enrolled: 4}, {SchoolID: 2, Label: "a", Enrolled: 5}}
	for signUp, want := range map[bool][]string{false: {"张*", "张*"}, true: {"", "张*"}} {
		rule := New(&model.Campaign{MinNamedSchool: 5, SignUp: signUp}, classes)
		small, _ := rule.Show(Child{Name: "张三", PublicName: true, SchoolID: 1})
		named, _ := rule.Show(Child{Name: "张三", PublicName: true, SchoolID: 2})
		if got := []string{small, named}; !slices.Equal(got, want) || len(rule.Extent().LoneClass) != 0 {
			t.Errorf("with sign-up %v, the names are %q, want %q, and the extent is %v", signUp, got, want, rule.Extent())
		}
	}
}
