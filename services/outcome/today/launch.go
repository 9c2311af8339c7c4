package today

import (
	"context"
	"fmt"

	"daka/services/core/enrolment"
	"daka/services/domain/model"
)

// Share says how many of a whole have taken a step.
type Share struct{ Done, Of int64 }

// Complete reports whether there are any, and all have taken the step.
func (s Share) Complete() bool { return s.Of > 0 && s.Done == s.Of }

func (s *Share) add(done bool) {
	s.Of++
	if done {
		s.Done++
	}
}

// Launch says how far the preparations have come. It counts schools or, within one school, classes.
type Launch struct {
	model.Headcount       // only within one school
	Staff           Share // have a coordinator, or a teacher, who can sign in
	Rosters         Share // have students
	Slips           Share // have printed all their slips, or have families who got in without
	Families        Share // have a family that has signed in
}

func (s *Service) launch(ctx context.Context, v viewer) (*Launch, error) {
	switch {
	case v.inSchool():
		return s.launchOfClasses(ctx, v)
	case v.holds(model.Observer):
		return s.launchOfSchools(ctx, v)
	default:
		return &Launch{}, nil
	}
}

func (s *Service) launchOfClasses(ctx context.Context, v viewer) (*Launch, error) {
	headcount, err := s.db.Headcount(ctx, v.scope)
	if err != nil {
		return nil, fmt.Errorf("counting the students: %w", err)
	}
	classes, err := s.db.ProgressOfClasses(ctx, v.scope.SchoolID)
	if err != nil {
		return nil, fmt.Errorf("reading the classes' progress: %w", err)
	}
	launch := &Launch{Headcount: headcount}
	for _, class := range classes {
		if v.scope.Holds(v.scope.SchoolID, class.Label) {
			launch.Staff.add(class.HasTeacher)
			launch.Rosters.add(class.HasStudents)
			launch.Slips.add(class.Printed || class.SignedIn)
			launch.Families.add(class.SignedIn)
		}
	}
	return launch, nil
}

func (s *Service) launchOfSchools(ctx context.Context, v viewer) (*Launch, error) {
	// No check-in lies before the first day, so none is counted.
	schools, err := enrolment.Progress(ctx, s.db.Queries, v.Actor, v.campaign, v.campaign.First-1)
	if err != nil {
		return nil, err
	}
	launch := &Launch{}
	for _, school := range schools {
		launch.Staff.add(school.Accepted)
		launch.Rosters.add(school.Students > 0)
		paperless := school.Printed == 0 && school.SignedIn > 0 && !school.Withheld
		launch.Slips.add(paperless || school.Classes > 0 && school.Printed == school.Classes)
		if !school.Withheld {
			launch.Families.add(school.SignedIn > 0)
		}
	}
	return launch, nil
}
