package rollover

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// BankField is the field of a copy's form that asks for the bank of questions.
const BankField = "with_bank"

// Plan is what a copy carries, and what it leaves behind.
type Plan struct {
	Campaign          model.Campaign
	From              *model.Campaign
	KeepsKind         bool // if not, the kind's own settings replace the source's, and the front page and badges stay behind
	NextYear          bool
	Schools, Children int
	Classes           int
	Staff             int
	Questions         int             // of the bank, if the form asks for it with BankField
	Tops              []TopGrade      // by grade
	Unstated          []UnstatedClass // by school
	Groups            []LabelGroup
	IdleTeachers      int    // teachers who are left out because all their classes leave
	Ungraded          []Move // classes that stay as they are in a new year, since their grade is unknown
	Examples          []Move // one new label for each grade

	request    request
	classes    []carriedClass
	hasExample [normalize.LastGrade + 1]bool // by grade
}

// request is the input of a plan, which Copy needs to plan again.
type request struct {
	form     campaigns.Form
	nextYear bool
	members  map[int64][]int64 // student IDs by class ID
}

// Digest covers the plan as its preview shows it. It leaves out the counts of students if they may be joining by link meanwhile.
func (p Plan) Digest() confirm.Digest {
	tops, children := slices.Clone(p.Tops), p.Children
	if p.Campaign.Joining == model.ByLink {
		children = min(children, 1)
		for i := range tops {
			tops[i].Schools = slices.Clone(tops[i].Schools)
			for j := range tops[i].Schools {
				tops[i].Schools[j].Children = 0
			}
		}
	}
	grades := make([][2]int64, len(p.Unstated))
	for i, class := range p.Unstated {
		grades[i] = [2]int64{class.ID, int64(class.Grade)}
	}
	return confirm.DigestOf(
		p.From.ID, p.Campaign.Kind, campaigns.FormOf(&p.Campaign), p.NextYear, p.Schools, p.Classes, p.Staff, children,
		tops, grades, p.IdleTeachers, p.Ungraded, p.Examples, p.Questions,
	)
}

// Move is a class's label in the source campaign and in the copy.
type Move struct {
	School, From, To string
}

// carriedClass is a class with its new label and grade, but still with its ID and school ID in the source campaign.
type carriedClass struct {
	model.Class
	students []int64
}

func (s *Service) plan(ctx context.Context, q store.Queries, from *model.Campaign, asked request) (Plan, error) {
	next, err := s.Catalog.Successor(from, asked.form, s.Now())
	if err != nil {
		return Plan{}, err
	}
	scope := model.Scope{CampaignID: from.ID}
	schools, err := q.Schools(ctx, from.ID)
	if err != nil {
		return Plan{}, fmt.Errorf("listing the schools: %w", err)
	}
	classes, err := q.ClassesBySchool(ctx, scope)
	if err != nil {
		return Plan{}, fmt.Errorf("listing the classes: %w", err)
	}
	staff, err := accounts.SchoolStaff(ctx, q, scope)
	if err != nil {
		return Plan{}, fmt.Errorf("listing the schools' staff: %w", err)
	}
	campaignStaff, err := q.StaffWithCampaignRole(ctx, from.ID)
	if err != nil {
		return Plan{}, fmt.Errorf("listing the campaign's staff: %w", err)
	}
	members := asked.members
	if from.Purged() {
		members = nil
	}
	p := Plan{
		Campaign: next, From: from, KeepsKind: asked.form.KeepsKind(from), NextYear: asked.nextYear,
		Schools: len(schools), Staff: len(staff) + len(campaignStaff), request: asked,
	}
	if asked.form[BankField] != "" {
		if p.Questions, err = q.CountUnstruck(ctx, from.ID); err != nil {
			return Plan{}, fmt.Errorf("counting the bank: %w", err)
		}
	}
	staying := map[int64][]string{}
	grades := grader{form: asked.form, from: from, groups: map[string]*LabelGroup{}}
	for _, school := range schools {
		kept := classes[school.ID]
		if p.NextYear {
			kept = p.withoutLeavers(school, grades.graded(school, kept), members)
		}
		staying[school.ID] = kept.Labels()
		if p.NextYear {
			kept = p.movedUp(school, kept)
		}
		for _, class := range kept {
			p.classes = append(p.classes, carriedClass{Class: class, students: members[class.ID]})
			p.Children += len(members[class.ID])
		}
	}
	for _, person := range staff {
		role, _ := person.SchoolRoleIn(from.ID)
		stays := func(label string) bool { return slices.Contains(staying[role.SchoolID], label) }
		if !role.Coordinates() && !slices.ContainsFunc(role.Classes, stays) {
			p.Staff--
			p.IdleTeachers++
		}
	}
	p.Classes, p.Unstated, p.Groups = len(p.classes), grades.classes, grades.sortedGroups()
	if len(grades.check.Problems) > 0 {
		return Plan{}, problem.New(problem.Invalid, "copy_grade_range")
	}
	return p, nil
}

// movedUp moves a school's classes up a grade. It drops their former labels, which now mean other children.
func (p *Plan) movedUp(school model.School, classes model.Classes) model.Classes {
	classes = slices.Clone(classes)
	// Ungraded classes come last, so they get the suffix if two labels collide.
	slices.SortStableFunc(classes, func(a, b model.Class) int { return cmp.Compare(b.Grade, a.Grade) })
	taken := map[string]bool{}
	for i, was := range classes {
		label := was.Label
		if was.Grade > 0 {
			label = normalize.NextYear(was.Label, was.Grade)
			classes[i].Grade++
		}
		classes[i].Label, classes[i].Former = label, nil
		for suffix := 2; taken[classes[i].Label]; suffix++ {
			classes[i].Label = normalize.ClassOfSchool(label, strconv.Itoa(suffix))
		}
		taken[classes[i].Label] = true
		p.noteMove(Move{School: school.Name, From: was.Label, To: classes[i].Label}, was.Grade)
	}
	slices.SortFunc(classes, func(a, b model.Class) int { return cmp.Compare(a.ID, b.ID) })
	return classes
}

// noteMove lists a move for the preview: every ungraded class, and the first class of each grade.
func (p *Plan) noteMove(move Move, grade int) {
	switch {
	case grade == 0:
		p.Ungraded = append(p.Ungraded, move)
	case !p.hasExample[grade]:
		p.Examples = append(p.Examples, move)
		p.hasExample[grade] = true
	}
}
