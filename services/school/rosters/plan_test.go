package rosters_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/rosters"
	"daka/services/testkit/apptest"
)

type school struct {
	*apptest.App
	campaign *model.Campaign
}

func newSchool(t *testing.T) school {
	app := apptest.Open(t, apptest.Stores{})
	return school{app, app.Campaign(nil)}
}

func lines(rows string) string { return strings.ReplaceAll(rows, " / ", "\n") }

func (s school) plan(rows string) rosters.Plan {
	file := []byte("school,class,student_no,name\n" + lines(rows))
	plan, err := s.Rosters.Plan(s.Ctx, access.Operator(), s.campaign.ID, file, rosters.ReadOptions{})
	s.Must(err)
	return plan
}

// outcome says which stored student, counting from first, each row is.
func outcome(p rosters.Plan, first int64) string {
	var words []string
	for _, fault := range p.Problems {
		words = append(words, fault.Key)
	}
	for range p.New {
		words = append(words, "new")
	}
	for kind, matches := range [][]rosters.Match{p.Unchanged, p.Changed, p.Moved, p.Proposed, p.Doubts} {
		for _, match := range matches {
			word := []string{"same", "changed", "moved", "proposed", "doubt"}[kind]
			if match.Likely {
				word = "ticked"
			}
			words = append(words, fmt.Sprint(word, match.Was.ID-first+1))
		}
	}
	for _, student := range p.Unseated {
		words = append(words, fmt.Sprint("unseated", student.ID-first+1))
	}
	return strings.Join(words, " ")
}

func TestPlanMatchesRowsWithStudents(t *testing.T) {
	t.Parallel()
	const id, otherID = "11010120150101001X", "110101201501010028"
	const three = "一小,1,1,林小满 / 一小,1,2,苏念 / 一小,1,3,唐一诺"
	const twins = "一小,1,1,林小满 / 一小,1,2,苏念 / 一小,1,3,张伟 / 一小,1,4,张伟 / 一小,1,5,唐一诺"
	s := newSchool(t)
	for name, c := range map[string]struct{ stored, file, want string }{
		"the same again":                   {"一小,1,01,张三 / 一小,2,01,李四", "一小,2,01,李四 / 一小,1,01,张三", "same2 same1"},
		"another spelling":                 {"No 1 School,3A,s1,Ann", "no1school,３a,s1,Ann", "same1"},
		"another spelling of the class":    {"一小,三年级2班,1,张三", "一小,三(二)班,1,张三", "same1"},
		"a corrected name":                 {"一小,1,01,张三", "一小,1,01,张叁", "doubt1"},
		"a slip in a longer name":          {three, "一小,1,3,唐二诺", "doubt3"},
		"a correction without numbers":     {"一小,1,,林小满 / 一小,1,,苏念 / 一小,1,,唐一诺", "一小,1,,林晓满 / 一小,1,,苏念 / 一小,1,,唐一诺", "same2 same3 doubt1"},
		"a correction while numbers shift": {three, "一小,1,2,林小满 / 一小,1,3,苏念 / 一小,1,4,唐依诺", "changed1 changed2 doubt3"},
		"another name at a number":         {three, "一小,1,1,林小满 / 一小,1,2,韩子墨", "same1 doubt2"},
		"one of two characters":            {three, "一小,1,2,苏晴", "doubt2"},
		"one left, and the rest moved up":  {three, "一小,1,1,苏念 / 一小,1,2,唐一诺", "changed2 changed3 unseated1"},
		"a newcomer in front":              {three, "一小,1,1,白露 / 一小,1,2,林小满 / 一小,1,3,苏念 / 一小,1,4,唐一诺", "new changed1 changed2 changed3"},
		"similar names that shift":         {"一小,1,1,王小明 / 一小,1,2,王小红 / 一小,1,3,苏念", "一小,1,1,王小红 / 一小,1,2,苏念", "changed2 changed3 unseated1"},
		"a similar name from next door":    {"一小,1,1,王小明 / 一小,2,1,王小红", "一小,1,1,王小红", "proposed2 unseated1"},
		"a seat left by one who moved":     {"一小,1,1,王小明", "一小,1,1,王小红 / 一小,2,9,王小明", "new proposed1"},
		"a namesake who joins the class":   {three, "一小,1,4,苏念", "proposed2"},
		"namesakes who shift together": {twins, "一小,1,1,苏念 / 一小,1,2,张伟 / 一小,1,3,张伟 / 一小,1,4,唐一诺",
			"changed2 changed3 changed4 changed5 unseated1"},
		"one of two namesakes left": {twins, "一小,1,1,林小满 / 一小,1,2,苏念 / 一小,1,3,张伟 / 一小,1,4,唐一诺",
			"roster_namesakes_unclear same1 same2 changed5 unseated3 unseated4"},
		"one of the last two left": {"一小,1,1,苏念 / 一小,1,2,张伟 / 一小,1,3,张伟", "一小,1,1,苏念 / 一小,1,2,张伟", "roster_namesakes_unclear same1 unseated2"},
		"the last two shift alone": {"一小,1,1,苏念 / 一小,1,2,张伟 / 一小,1,3,张伟",
			"一小,1,1,苏念 / 一小,1,2,白露 / 一小,1,3,张伟 / 一小,1,4,张伟", "new same1 changed2 changed3"},
		"namesakes who swap classes": {"一小,1,20260001,张伟 / 一小,2,20260002,张伟", "一小,1,20260002,张伟 / 一小,2,20260001,张伟", "ticked2 ticked1"},
		"only the sound is shared": {"一小,1,1,张伟 / 一小,1,2,苏念 / 一小,1,3,唐一诺",
			"一小,1,2,苏念 / 一小,1,3,唐一诺 / 一小,1,4,章薇", "same2 same3 doubt1"},
		"a slip at a shifted number": {"一小,1,1,林小满 / 一小,1,2,苏念 / 一小,1,3,王子涵 / 一小,1,4,白露",
			"一小,1,1,苏念 / 一小,1,2,白露 / 一小,1,3,王子轩", "changed2 changed4 doubt3 unseated1"},
		"a remark beside a name": {three, "一小,1,1,苏念(班长) / 一小,1,2,唐一诺 / 一小,1,3,林小满", "changed3 changed1 doubt2"},
		"classes that move up": {"一小,3-1,1,苏念 / 一小,3-1,2,白露 / 一小,3-1,3,张伟 / 一小,4-1,1,周宁 / 一小,4-1,2,吴桐 / 一小,4-1,3,张伟",
			"一小,4-1,1,苏念 / 一小,4-1,2,白露 / 一小,4-1,3,张伟 / 一小,5-1,1,周宁 / 一小,5-1,2,吴桐 / 一小,5-1,3,张伟",
			"ticked1 ticked2 ticked3 ticked4 ticked5 ticked6"},
		"a number of another class":         {"一小,1,01,张三", "一小,2,01,李四", "new"},
		"no numbers":                        {"一小,1,,张三", "一小,1,,张三", "same1"},
		"a number is added":                 {"一小,1,,张三", "一小,1,07,张三", "changed1"},
		"a number is left out":              {"一小,1,07,张三", "一小,1,,张三", "same1"},
		"a number left out and given away":  {"一小,1,07,张三", "一小,1,,张三 / 一小,1,07,李四", "new changed1"},
		"namesakes without numbers":         {"一小,1,01,张三 / 一小,1,02,张三", "一小,1,,张三", "name_ambiguous"},
		"a name twice":                      {"一小,1,01,李四", "一小,1,,张三 / 一小,1,,张三", "name_repeated new"},
		"another class":                     {"一小,1,01,张三", "一小,2,09,张三", "proposed1"},
		"a whole class under another label": {three, "一小,302,1,林小满 / 一小,302,2,苏念", "ticked1 ticked2"},
		"a namesake who is still listed":    {"一小,1,01,张三", "一小,2,09,张三 / 一小,1,01,张三", "new same1"},
		"a namesake of an unlisted school":  {"一小,1,01,张三", "二小,1,01,张三", "new"},
		"a long number at another school":   {"一小,1,20260001,张三", "二小,1,20260001,张三", "ticked1"},
		"one student for two rows":          {"一小,1,01,张三", "一小,2,01,张三 / 一小,3,01,张三", "new proposed1"},
		"the same national ID":              {"一小,1," + id + ",张三", "二小,5," + id + ",张三", "moved1"},
		"another national ID":               {"一小,1," + id + ",张三", "一小,1," + otherID + ",张三", "doubt1"},
		"another name with a national ID":   {"一小,1," + id + ",张三", "二小,1," + id + ",李四", "doubt1"},
		"national IDs out of step": {"一小,1," + id + ",张三 / 一小,1," + otherID + ",李四",
			"一小,1," + otherID + ",张三 / 一小,1," + id + ",李四", "doubt1 doubt2"},
		"a near name at a leaver's number":   {three + " / 一小,1,4,王子涵", three + " / 一小,1,4,王子轩", "same1 same2 same3 doubt4"},
		"a near name with the long number":   {"一小,1,20260001,王子涵", "一小,1,20260001,王梓涵", "changed1"},
		"a near name with the national ID":   {"一小,1," + id + ",王子涵", "一小,1," + id + ",王梓涵", "changed1"},
		"another name with the long number":  {"一小,1,20260001,王子涵", "一小,1,20260001,苏念", "doubt1"},
		"a seat's number padded with zeros":  {"一小,1,000004,王子涵", "一小,1,000004,王子轩", "doubt1"},
		"a long number that each class uses": {"一小,1,202601,王子涵 / 一小,2,202601,苏念", "一小,1,202601,王子轩", "doubt1"},
		"the name with another long number": {"一小,1,20260001,张伟 / 一小,1,20260002,苏念 / 一小,1,20260003,白露",
			"一小,1,20260009,张伟 / 一小,1,20260002,苏念 / 一小,1,20260003,白露", "same2 same3 doubt1"},
		"another long number in another class": {"一小,1,20260001,张伟", "一小,2,20260009,张伟", "doubt1"},
		"a few who take the numbers of others": {twins + " / 一小,1,6,白露", "一小,1,1,周宁 / 一小,1,7,吴桐", "new doubt1"},
		"a class as three digits":              {"一小,四(1)班,1,苏念 / 一小,四(1)班,2,白露", "一小,401,1,苏念 / 一小,401,2,白露", "same1 same2"},
		"three digits for other children": {"一小,三(1)班,1,苏念 / 一小,三(1)班,2,白露 / 一小,三(1)班,3,周宁",
			"一小,301,1,吴桐 / 一小,301,2,李昊 / 一小,301,3,韩子墨", "new new new"},
		"three digits for a newcomer": {"一小,三(1)班,1,苏念 / 一小,三(1)班,2,白露", "一小,301,1,吴桐", "doubt1"},
		"an exported national ID":     {"一小,1," + id + ",张三", "一小,1,****001X,张三", "same1"},
	} {
		s.Case(t, name, func(t *testing.T) {
			s.campaign = s.Campaign(campaigns.Form{"slug": fmt.Sprint("c", len(s.Catalog.All()))})
			first := s.Enrol(s.campaign, lines(c.stored))[0].ID
			if got := outcome(s.plan(c.file), first); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// Children leave and arrive, and the class is numbered anew, spelt anew and shuffled.
func TestNoCodePassesToAnotherChildHoweverAClassChanges(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	pool := strings.Fields("林小满 林晓满 苏念 唐一诺 王子涵 王子轩 王梓涵 李昊 李浩 周宁 欧阳明月 赵天宇")
	rapid.Check(t, func(t *rapid.T) {
		s.campaign = s.Campaign(campaigns.Form{"slug": fmt.Sprint("c", len(s.Catalog.All()))})
		owners := map[string]string{}
		for range 2 {
			names := rapid.SliceOfNDistinct(rapid.SampledFrom(pool), 1, 8, rapid.ID).Draw(t, "names")
			class, rows := rapid.SampledFrom([]string{"三年级2班", "三(2)班", "3-2"}).Draw(t, "class"), ""
			for i, name := range names {
				rows += fmt.Sprintf("一小,%s,%d,%s\n", class, i+1, name)
			}
			plan := s.plan(rows)
			plan.Decide(func(rosters.Match) bool { return true })
			plan.Resolve(func(rosters.Match) rosters.Answer { return rosters.OtherChild })
			s.Must(s.Rosters.Apply(s.Ctx, access.Operator(), plan, confirm.Anything(), nil))
			numbers, seen := map[string]string{}, map[string]bool{}
			s.Must(s.DB.EachStudent(s.Ctx, s.campaign.ID, func(student model.Student) error {
				code := s.Code(student)
				shared := student.Number != "" && numbers[student.Number] != ""
				if cmp.Or(owners[code], student.Name) != student.Name || seen[student.Name] || shared {
					t.Fatalf("%+v is swapped or doubled, or shares a number", student)
				}
				owners[code], seen[student.Name], numbers[student.Number] = student.Name, true, student.Name
				return nil
			}))
			for _, row := range plan.Withheld {
				names[slices.Index(names, row.Name)] = row.Was.Name
			}
			for i, name := range names {
				if numbers[fmt.Sprint(i+1)] != name {
					t.Fatalf("the numbers are %v, want %v", numbers, names)
				}
			}
		}
	})
}

func TestADistrictColumnSetsDistrictsButNeverJoinsTwoSchools(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	planOf := func(file string) rosters.Plan {
		plan, err := s.Rosters.Plan(s.Ctx, access.Operator(), s.campaign.ID, []byte(lines(file)), rosters.ReadOptions{})
		s.Must(err)
		return plan
	}
	apptest.Refused(t, planOf("区县,学校,姓名 / 东区,实验小学,张三 / 西区,实验小学,李四").Problems, "roster_two_districts")
	s.Must(s.Rosters.Apply(s.Ctx, access.Operator(), planOf("区县,学校,姓名 / 东区,一小,张三 / ,二小,李四 / 西区,三小,王五"), confirm.Anything(), nil))
	schools, err := s.DB.Schools(s.Ctx, s.campaign.ID)
	if s.Must(err); schools[0].District+schools[1].District+schools[2].District != "东区东区西区" {
		t.Errorf("got %v", schools)
	}
}
