package rosters_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/skipped"
	"daka/services/platform/confirm"
	"daka/services/school/records"
	"daka/services/school/rosters"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

const fourOne = "一小,四(1)班,1,林小满 / 一小,四(1)班,2,苏念 / 一小,四(1)班,3,王子涵 / 一小,四(1)班,4,白露"

func schoolOn(app *apptest.App, rows string) (school, []model.Student) {
	s := school{app, app.Campaign(nil)}
	return s, s.Enrol(s.campaign, lines(rows))
}

func (s school) planFourOne(actor access.Actor, takeIn ...string) rosters.Plan {
	s.T.Helper()
	file := []byte("school,class,student_no,name\n" + lines(fourOne))
	plan, err := s.Rosters.Plan(s.Ctx, actor, s.campaign.ID, file, rosters.ReadOptions{TakeIn: takeIn})
	s.Must(err)
	return plan
}

// apply confirms every move, and gives every question one answer.
func (s school) apply(actor access.Actor, plan rosters.Plan, answer rosters.Answer) {
	s.T.Helper()
	plan.Decide(func(rosters.Match) bool { return true })
	plan.Resolve(func(rosters.Match) rosters.Answer { return answer })
	s.Must(s.Rosters.Apply(s.Ctx, actor, plan, confirm.Anything(), nil))
}

// wantRoster compares all students, in the order added, with their class, number and name.
func (s school) wantRoster(want string) {
	s.T.Helper()
	var got []string
	for _, student := range s.Roster(s.campaign) {
		got = append(got, student.Class+student.Number+student.Name)
	}
	if strings.Join(got, " ") != want {
		s.T.Fatalf("the roster is %v, want %s", got, want)
	}
}

// staff gives an account a class of a school, or the whole school.
func (s school) staff(email string, grant model.Grant) access.Actor {
	s.T.Helper()
	var account model.Staff
	s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) (err error) {
		if account, err = tx.SaveStaff(s.Ctx, email, "none", false); err != nil {
			return err
		}
		return tx.AddGrant(s.Ctx, account.ID, grant)
	}))
	return s.reloaded(access.Actor{ID: account.ID, Login: email})
}

func (s school) reloaded(actor access.Actor) access.Actor {
	s.T.Helper()
	var err error
	actor.Grants, err = s.DB.Grants(s.Ctx, actor.ID)
	s.Must(err)
	return actor
}

func TestANewcomerWithALeaversNumberAndANearNameGetsNothingOfHers(t *testing.T) {
	t.Parallel()
	s, before := schoolOn(apptest.Open(t, apptest.Stores{}), fourOne)
	plan := s.plan(strings.Replace(fourOne, "王子涵", "王子轩", 1))
	apptest.Refused(t, s.Rosters.Apply(s.Ctx, access.Operator(), plan, confirm.Anything(), nil), "rename_unconfirmed")
	s.apply(access.Operator(), plan, rosters.OtherChild)
	s.wantRoster("四(1)班1林小满 四(1)班2苏念 四(1)班王子涵 四(1)班4白露 四(1)班3王子轩")
	if after := s.Roster(s.campaign); s.Code(after[2]) != s.Code(before[2]) || after[4].ChildID == before[2].ChildID {
		t.Errorf("got %+v", after)
	}
}

func TestAListOfAFewMakesNobodyAbsent(t *testing.T) {
	t.Parallel()
	s, _ := schoolOn(apptest.Open(t, apptest.Stores{}), fourOne)
	const newcomer, kept = "一小,四(1)班,3,王子轩", "四(1)班1林小满 四(1)班2苏念 四(1)班3王子涵 四(1)班4白露 四(1)班王子轩"
	apptest.Refused(t, s.Rosters.Apply(s.Ctx, access.Operator(), s.plan(newcomer), confirm.Anything(), nil), "rename_unconfirmed")
	s.apply(access.Operator(), s.plan(newcomer), rosters.OtherChild)
	s.wantRoster(kept)
	s.Enrol(s.campaign, newcomer)
	s.wantRoster(kept)

	s.Enrol(s.campaign, lines(strings.Replace(fourOne, "王子涵", "王子轩", 1)))
	s.wantRoster("四(1)班1林小满 四(1)班2苏念 四(1)班王子涵 四(1)班4白露 四(1)班3王子轩")
}

func TestANamesakeWithAnotherLongNumberIsAQuestion(t *testing.T) {
	t.Parallel()
	const others = " / 一小,1班,20260002,苏念 / 一小,1班,20260003,白露"
	for answer, want := range map[rosters.Answer]string{
		rosters.SameChild:  "1班20260009张伟 1班20260002苏念 1班20260003白露",
		rosters.OtherChild: "1班20260001张伟 1班20260002苏念 1班20260003白露 1班20260009张伟",
	} {
		t.Run(string(answer), func(t *testing.T) {
			s, _ := schoolOn(apptest.Open(t, apptest.Stores{}), "一小,1班,20260001,张伟"+others)
			plan := s.plan("一小,1班,20260009,张伟" + others)
			apptest.Refused(t, s.Rosters.Apply(s.Ctx, access.Operator(), plan, confirm.Anything(), nil), "namesake_unconfirmed")
			s.apply(access.Operator(), plan, answer)
			s.wantRoster(want)
			s.Enrol(s.campaign, lines("一小,1班,20260009,张伟"+others))
			s.wantRoster(want)
		})
	}
}

func TestATeachersOldListDoesNotDoubleAChildWhoWasMoved(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, students := schoolOn(app, fourOne+" / 一小,四(2)班,1,周宁")
		teacher := s.staff("t@example.com", model.Grant{SchoolID: students[0].SchoolID, Class: "四(1)班"})
		s.Must(s.Records.Move(s.Ctx, records.Correction{
			Actor: access.Operator(), Campaign: s.campaign, StudentID: students[1].ID,
			Form: map[string]string{"class": "四(2)班", "reason": "转班"},
		}))
		s.apply(access.Operator(), s.plan("一小,四(2)班,9,王子涵"), "")
		const want = "四(1)班1林小满 四(2)班2苏念 四(2)班9王子涵 四(1)班4白露 四(2)班1周宁"
		s.wantRoster(want)

		plan := s.planFourOne(teacher)
		if len(plan.Skipped) != 2 || plan.Skipped[0].Reason != skipped.ReasonMoved || plan.Skipped[1].Text != "王子涵" {
			t.Fatalf("passed over %+v", plan.Skipped)
		}
		s.apply(teacher, plan, "")
		s.wantRoster(want)
		s.apply(teacher, s.planFourOne(teacher, plan.Skipped[1].Ref), "")
		s.wantRoster(want + " 四(1)班3王子涵")
	})
}

func TestAnOldListAsksBeforeItUndoesAMoveWithinTheImportersReach(t *testing.T) {
	t.Parallel()
	s, students := schoolOn(apptest.Open(t, apptest.Stores{}), fourOne+" / 一小,四(2)班,1,周宁")
	s.staff("t@example.com", model.Grant{SchoolID: students[0].SchoolID, Class: "四(1)班"})
	teacher := s.staff("t@example.com", model.Grant{SchoolID: students[0].SchoolID, Class: "四(2)班"})
	s.apply(access.Operator(), s.plan("一小,四(2)班,9,王子涵"), "")
	got := outcome(s.planFourOne(teacher), students[0].ID) + ", " + outcome(s.plan(fourOne), students[0].ID)
	if got != "same1 same2 same4 doubt3, same1 same2 same4 ticked3" {
		t.Errorf("got %q", got)
	}
}

func TestASchoolsOldListDoesNotDoubleAChildWhoChangedSchools(t *testing.T) {
	t.Parallel()
	s, students := schoolOn(apptest.Open(t, apptest.Stores{}), fourOne)
	coordinator := s.staff("c@example.com", model.Grant{SchoolID: students[0].SchoolID})
	s.apply(access.Operator(), s.plan("一小,四(1)班,1,林小满 / 二小,四(5)班,9,王子涵"), "")
	s.apply(coordinator, s.planFourOne(coordinator), "")
	s.wantRoster("四(1)班1林小满 四(1)班2苏念 四(5)班9王子涵 四(1)班4白露")
}

func TestAClassWrittenAnewKeepsItsTeacher(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, classes, taught string }{
		"as three digits":       {strings.ReplaceAll(fourOne, "四(1)班", "401"), "[四(1)班]", "[四(1)班]"},
		"under a name":          {strings.ReplaceAll(fourOne, "四(1)班", "向日葵班"), "[向日葵班]", "[向日葵班]"},
		"with a child who left": {"一小,五(1)班,1,林小满 / 一小,五(1)班,2,苏念 / 一小,五(1)班,3,白露", "[四(1)班 五(1)班]", "[五(1)班 四(1)班]"},
		"for just one child":    {"一小,五(1)班,1,林小满", "[四(1)班 五(1)班]", "[四(1)班]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
				s, students := schoolOn(app, fourOne)
				teacher := s.staff("t@example.com", model.Grant{SchoolID: students[0].SchoolID, Class: "四(1)班"})
				s.apply(access.Operator(), s.plan(c.file), "")
				classes, err := s.DB.KnownClasses(s.Ctx, students[0].SchoolID)
				s.Must(err)
				_, scope := s.reloaded(teacher).RoleIn(s.campaign.ID)
				if slices.Sort(scope.Classes); fmt.Sprint(classes) != c.classes || fmt.Sprint(scope.Classes) != c.taught {
					t.Errorf("the school has %v, and the teacher %v", classes, scope.Classes)
				}
				if count := len(s.Roster(s.campaign)); count != len(students) {
					t.Errorf("%d students", count)
				}
			})
		})
	}
}

func TestATeacherWhoWaitsForAClassGetsItAsThreeDigits(t *testing.T) {
	t.Parallel()
	s, students := schoolOn(apptest.Open(t, apptest.Stores{}), "一小,三(1)班,1,周宁")
	s.staff("t@example.com", model.Grant{SchoolID: students[0].SchoolID, Class: "四(1)班"})
	s.Enrol(s.campaign, lines(strings.ReplaceAll(fourOne, "四(1)班", "401")))
	s.wantRoster("三(1)班1周宁 四(1)班1林小满 四(1)班2苏念 四(1)班3王子涵 四(1)班4白露")
}
