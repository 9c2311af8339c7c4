package rollover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/confirm"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// Plan is what a copy carries, and what it leaves behind.
type Plan struct {
	Campaign          model.Campaign
	NextYear          bool
	Schools, Children int
	Classes           int
	Staff             int
	Leaving           []Leavers // by grade
	IdleTeachers      int       // who teach none but classes that leave
	Ungraded          []Move    // classes that stay as they are in a new year, since their grade is unknown
	Examples          []Move    // of new labels, one for each grade

	classes     []carriedClass
	exemplified [normalize.LastGrade + 1]bool
}

// Digest stands for the plan as its preview shows it. It leaves out the counts of children, who may be joining by link.
func (p Plan) Digest() confirm.Digest {
	leaving := slices.Clone(p.Leaving)
	for i := range leaving {
		leaving[i].Children = 0
	}
	return confirm.DigestOf(
		p.Campaign.Slug, campaigns.FormOf(&p.Campaign), p.NextYear, p.Schools, p.Classes, p.Staff, p.Children > 0,
		leaving, p.IdleTeachers, p.Ungraded, p.Examples,
	)
}

// Leavers are the children of the schools whose top grade is Grade.
type Leavers struct {
	Grade, Schools, Children int
}

// Move is what becomes of one class.
type Move struct {
	School, From, To string
}

// carriedClass is a class as it will be, under the ids that it and its school have in the original.
type carriedClass struct {
	model.Class
	students []int64
}

func plan(ctx context.Context, q store.Queries, from *model.Campaign, next model.Campaign, nextYear bool) (Plan, error) {
	scope := model.Scope{CampaignID: from.ID}
	schools, schoolsErr := q.Schools(ctx, from.ID)
	classes, classesErr := q.ClassesBySchool(ctx, scope)
	members, membersErr := q.Members(ctx, from.ID)
	staff, staffErr := accounts.SchoolStaff(ctx, q, scope)
	onAssignment, err := q.StaffWithCampaignRole(ctx, from.ID)
	if err := errors.Join(schoolsErr, classesErr, membersErr, staffErr, err); err != nil {
		return Plan{}, err
	}
	if from.Purged() {
		members = nil
	}
	p := Plan{Campaign: next, NextYear: nextYear, Schools: len(schools), Staff: len(staff) + len(onAssignment)}
	staying := map[int64][]string{}
	for _, school := range schools {
		kept := classes[school.ID]
		if nextYear {
			kept = p.withoutLeavers(kept, members)
		}
		if staying[school.ID] = kept.Labels(); nextYear {
			kept = p.movedUp(school, kept)
		}
		for _, class := range kept {
			p.classes, p.Children = append(p.classes, carriedClass{Class: class, students: members[class.ID]}), p.Children+len(members[class.ID])
		}
	}
	for _, person := range staff {
		post, _ := person.SchoolRoleIn(from.ID)
		stays := func(label string) bool { return slices.Contains(staying[post.SchoolID], label) }
		if !post.Coordinates() && !slices.ContainsFunc(post.Classes, stays) {
			p.Staff, p.IdleTeachers = p.Staff-1, p.IdleTeachers+1
		}
	}
	p.Classes = len(p.classes)
	slices.SortFunc(p.Leaving, func(a, b Leavers) int { return cmp.Compare(a.Grade, b.Grade) })
	return p, nil
}

// withoutLeavers takes out a school's top grade.
func (p *Plan) withoutLeavers(classes model.Classes, members map[int64][]int64) model.Classes {
	top, children := 0, 0
	for _, class := range classes {
		top = max(top, class.Grade)
	}
	if top == 0 {
		return classes
	}
	classes = slices.DeleteFunc(classes, func(class model.Class) bool {
		if class.Grade == top {
			children += len(members[class.ID])
		}
		return class.Grade == top
	})
	at := slices.IndexFunc(p.Leaving, func(leavers Leavers) bool { return leavers.Grade == top })
	if at < 0 {
		at, p.Leaving = len(p.Leaving), append(p.Leaving, Leavers{Grade: top})
	}
	p.Leaving[at].Schools++
	p.Leaving[at].Children += children
	return classes
}

// movedUp relabels a school's classes. Their former labels stay behind, since those now mean other children.
func (p *Plan) movedUp(school model.School, classes model.Classes) model.Classes {
	classes = slices.Clone(classes)
	slices.SortStableFunc(classes, func(a, b model.Class) int { return cmp.Compare(b.Grade, a.Grade) }) // unknown grades yield their labels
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
		p.note(Move{School: school.Name, From: was.Label, To: classes[i].Label}, was.Grade)
	}
	slices.SortFunc(classes, func(a, b model.Class) int { return cmp.Compare(a.ID, b.ID) })
	return classes
}

func (p *Plan) note(move Move, grade int) {
	switch {
	case grade == 0:
		p.Ungraded = append(p.Ungraded, move)
	case !p.exemplified[grade]:
		p.Examples, p.exemplified[grade] = append(p.Examples, move), true
	}
}
