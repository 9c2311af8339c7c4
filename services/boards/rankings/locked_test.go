package rankings_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/school/records"
	"daka/services/testkit/apptest"
)

func (m *term) classOf(student model.Student) model.Class {
	roster := m.Roster(m.campaign)
	student = roster[slices.IndexFunc(roster, func(other model.Student) bool { return other.ID == student.ID })]
	all, err := m.DB.Classes(m.Ctx, student.SchoolID)
	m.Must(err)
	class, _ := all.Find(student.Class)
	return class
}

func (m *term) regrade(actor access.Actor, class model.Class, label string, grade int) error {
	form := map[string]string{"class": label, "grade": fmt.Sprint(grade)}
	return m.Classes.UpdateClass(m.Ctx, actor, m.campaign.ID, class.SchoolID, class.ID, form)
}

func (m *term) merge(actor access.Actor, from, into model.Class) error {
	return m.Classes.Merge(m.Ctx, actor, m.campaign.ID, from.SchoolID, from.ID, into.ID, nil, confirm.Anything())
}

func (m *term) move(actor access.Actor, student model.Student, class string) error {
	form := map[string]string{"class": class, "reason": "-"}
	return m.Records.Move(m.Ctx, records.Correction{Actor: actor, Campaign: m.campaign, StudentID: student.ID, Form: form})
}

func (m *term) coordinator(schoolID int64) access.Actor {
	return access.Actor{Grants: []model.Grant{{CampaignID: m.campaign.ID, SchoolID: schoolID}}}
}

// divisors returns what the only school's classes divide by, by ID, and what its two divisions do.
func (m *term) divisors(schoolID int64) (classes map[int64]int64, divisions [2]int64) {
	sizes, err := m.DB.ClassSizesOfSchool(m.Ctx, schoolID)
	m.Must(err)
	schools, err := m.DB.SchoolSizes(m.Ctx, m.campaign.ID)
	m.Must(err)
	classes = map[int64]int64{}
	for _, class := range sizes {
		classes[class.ID] = class.Places().Total()
	}
	for i := range divisions {
		divisions[i] = schools[0].Places(sizes, m.campaign.Divisions).In(m.campaign.Divisions, i+1).Total()
	}
	return classes, divisions
}

func TestACoordinatorCannotShedAbsenteesThroughAnotherClass(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		m, class := lockedRivals(app)
		actor := m.coordinator(class[0].SchoolID)
		for _, absentee := range class[24:] {
			m.Must(m.move(actor, absentee, "三年级9班"))
		}
		dummy := m.classOf(class[24])
		apptest.Refused(t, m.regrade(actor, dummy, "六年级9班", 6), "class_locked_division")
		apptest.Refused(t, m.merge(actor, dummy, m.classOf(class[0])), "class_locked_merge")
		m.Must(m.regrade(actor, dummy, "一年级9班", 1))
		m.relist(list("东湖小学", "三年级1班", 1, 24) + list("东湖小学", "六年级9班", 25, 40))
		m.nextDay()
		m.expect(the30th, "低", secondOfTwo)
		m.lock(false)
		m.Must(m.regrade(actor, m.classOf(class[0]), "四年级1班", 4))
	})
}

func TestNoEditByALockedSchoolLowersADivisor(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, m := rand.New(rand.NewPCG(seed, 0)), newTerm(apptest.Open(t, apptest.Stores{}))
			var rows string
			for i, label := range []string{"二年级1班", "三年级1班", "三年级2班", "四年级1班", "五年级1班", "向日葵班"} {
				rows += list("东湖小学", label, 12*i+1, 12*i+12)
			}
			schoolID := m.Enrol(m.campaign, rows)[0].SchoolID
			m.lock(true)
			classes, divisions := m.divisors(schoolID)
			made := map[string]bool{}
			for step := range 80 {
				edit, err := m.editAtRandom(random, m.coordinator(schoolID))
				if err != nil && !problem.Is(err, problem.Conflict) && !problem.Is(err, problem.Invalid) {
					t.Fatalf("step %d, %s: %v", step, edit, err)
				}
				made[edit] = made[edit] || err == nil
				classesNow, divisionsNow := m.divisors(schoolID)
				for id, places := range classesNow {
					if places < classes[id] {
						t.Fatalf("step %d, %s: a class fell from %d to %d", step, edit, classes[id], places)
					}
				}
				for i, places := range divisionsNow {
					if places < divisions[i] {
						t.Fatalf("step %d, %s: the divisions went from %v to %v", step, edit, divisions, divisionsNow)
					}
				}
				if edit == "move within a division" && divisionsNow != divisions {
					t.Fatalf("step %d: a move within a division took %v to %v", step, divisions, divisionsNow)
				}
				classes, divisions = classesNow, divisionsNow
			}
			if !made["deletion"] || !made["move"] || !made["new grade"] {
				t.Errorf("too many edits were refused: %v", made)
			}
		})
	}
}

func (m *term) editAtRandom(random *rand.Rand, actor access.Actor) (string, error) {
	roster := m.Roster(m.campaign)
	student, other := roster[random.IntN(len(roster))], roster[random.IntN(len(roster))]
	class, otherClass, grade := m.classOf(student), m.classOf(other), 1+random.IntN(6)
	label := fmt.Sprintf("%d年级%d班", grade, 1+random.IntN(3))
	switch random.IntN(8) {
	case 0:
		return "deletion", m.Records.Delete(m.Ctx, actor, m.campaign.ID, student.ID)
	case 1:
		return "merger of records", m.Records.Merge(m.Ctx, actor, m.campaign.ID, student.ID, other.ID, confirm.Anything())
	case 2:
		return "merger of classes", m.merge(actor, class, otherClass)
	case 3:
		return "new grade", m.regrade(actor, class, label, grade)
	case 4:
		return "move to any label", m.move(actor, student, label)
	case 5:
		var rows string
		for _, mate := range roster {
			if mate.Class == student.Class {
				rows += fmt.Sprintf("%s,%s,%s,%s\n", mate.School, label, mate.Number, mate.Name)
			}
		}
		m.relist(rows)
		return "import under another label", nil
	default:
		if m.campaign.Divisions.Of(class.Grade) == m.campaign.Divisions.Of(otherClass.Grade) {
			return "move within a division", m.move(actor, student, other.Class)
		}
		return "move", m.move(actor, student, other.Class)
	}
}
