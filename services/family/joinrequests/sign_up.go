package joinrequests

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/privacy"
	"daka/services/family/students"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	// schoolsListed is the longest list that a family is shown. Beyond it they must search.
	schoolsListed = 200
	// schoolsUndivided is the longest list that isn't first divided by district.
	schoolsUndivided = 20
	mostWanted       = 2_000
)

var (
	wishes = ratelimit.Limit{Name: "wanted schools", Hits: 30, Overall: 10_000, Window: time.Hour}
	// sameWish keeps one family from being counted again and again.
	sameWish = ratelimit.Limit{Name: "same wanted school", Hits: 1, Window: time.Hour}
)

// RequireSignUp refuses unless families can sign up from the campaign's front page now.
func (s *Service) RequireSignUp(campaign *model.Campaign) error {
	if !campaign.SignUp {
		return problem.New(problem.NotFound, "sign_up_closed")
	}
	return s.refuseIfEnded(campaign)
}

// Directory is one step of a family's search for their school. It holds no figure of any school.
type Directory struct {
	District, Query string
	Districts       []string // to choose from first
	Schools         []model.School
	TooMany         bool // the schools are left out, and the family must search
}

// FindSchools lists the schools of a district, or those whose names have the query's characters in order, so that 一小 finds 第一小学.
// With neither, it lists the districts, and the schools that are in none.
func (s *Service) FindSchools(ctx context.Context, campaign *model.Campaign, district, query string) (Directory, error) {
	if err := s.RequireSignUp(campaign); err != nil {
		return Directory{}, err
	}
	schools, err := s.DB.Schools(ctx, campaign.ID)
	if err != nil {
		return Directory{}, fmt.Errorf("loading the schools: %w", err)
	}
	found := Directory{Query: normalize.Tidy(query)}
	if slices.ContainsFunc(schools, func(school model.School) bool { return school.District == district }) {
		found.District = district
	}
	divide := found.District == "" && found.Query == "" && len(schools) > schoolsUndivided
	wanted := normalize.Folded(found.Query)
	for _, school := range schools {
		switch {
		case divide && school.District != "":
			found.Districts = append(found.Districts, school.District)
		case found.District != "" && school.District != found.District:
		case wanted == "" || hasInOrder(normalize.Folded(school.District+school.Name), wanted):
			found.Schools = append(found.Schools, school)
		}
	}
	if found.TooMany = len(found.Schools) > schoolsListed; found.TooMany {
		found.Schools = nil
	}
	slices.Sort(found.Districts)
	found.Districts = slices.Compact(found.Districts)
	normalize.Sort(found.Districts, func(district string) string { return district })
	normalize.Sort(found.Schools, func(school model.School) string { return school.Name })
	return found, nil
}

func hasInOrder(text, letters string) (found bool) {
	for _, letter := range letters {
		if _, text, found = strings.Cut(text, string(letter)); !found {
			return false
		}
	}
	return true
}

// chosenSchool is Destination for the front page. It follows a school that was merged away.
func (s *Service) chosenSchool(ctx context.Context, q store.Queries, campaign *model.Campaign, id int64) (Destination, error) {
	if err := s.RequireSignUp(campaign); err != nil {
		return Destination{}, err
	}
	school, err := q.School(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		var remaining map[int64]int64
		if remaining, err = q.ClosedSchools(ctx, campaign.ID); err == nil {
			school, err = q.School(ctx, remaining[id])
		}
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Destination{}, fmt.Errorf("loading the school: %w", err)
	}
	if school.CampaignID != campaign.ID {
		return Destination{}, problem.New(problem.NotFound, "no_school")
	}
	return Destination{School: school}, nil
}

// ClassesToChoose returns the classes that anyone may be offered: those that staff entered, unless the list would give a child's class
// away. The family then types the class.
func (s *Service) ClassesToChoose(ctx context.Context, campaign *model.Campaign, school model.School) (students.Invitation, error) {
	entered, err := s.DB.ClassesToJoin(ctx, school.ID)
	if err != nil {
		return students.Invitation{}, fmt.Errorf("loading the staff's classes: %w", err)
	}
	classes, err := s.DB.Classes(ctx, school.ID)
	if err != nil {
		return students.Invitation{}, fmt.Errorf("loading the classes: %w", err)
	}
	sizes := make([]model.ClassSize, len(classes))
	for i, class := range classes {
		sizes[i] = model.ClassSize{SchoolID: school.ID, Label: class.Label, Grade: class.Grade, Enrolled: int64(class.Students)}
	}
	if len(entered) < 2 || !privacy.New(campaign, sizes).ListsClasses(school.ID) {
		return students.InvitationTo(school, nil), nil
	}
	classes = slices.DeleteFunc(classes, func(c model.Class) bool { return !slices.Contains(entered, c.Label) })
	return students.InvitationTo(school, classes), nil
}

// WantSchool notes that a family misses a school. If the campaign has that school after all, it returns its ID instead.
func (s *Service) WantSchool(ctx context.Context, campaign *model.Campaign, name, district, address string) (int64, error) {
	if err := s.RequireSignUp(campaign); err != nil {
		return 0, err
	}
	var check input.Checker
	wanted := model.WantedSchool{
		Name: normalize.TypedSchool(&check, name), District: check.Optional("district", district, normalize.MaxDistrict),
	}
	if err := check.Problems.Err(); err != nil {
		return 0, err
	}
	named, err := s.DB.SchoolsByName(ctx, campaign.ID)
	if err != nil {
		return 0, fmt.Errorf("loading the schools: %w", err)
	}
	if school, found := named[normalize.Folded(wanted.Name)]; found && wanted.MayLieIn(school.District) {
		return school.ID, nil
	}
	if err := s.RateLimits.Hit(ctx, wishes, address); err != nil {
		return 0, err
	}
	if address != ratelimit.UnknownAddress {
		err := s.RateLimits.Hit(ctx, sameWish, fmt.Sprint(campaign.ID, " ", address, " ", wanted.Key()))
		if problem.Is(err, problem.TooMany) {
			return 0, nil
		}
		if err != nil {
			return 0, err
		}
	}
	return 0, s.DB.Write(ctx, func(tx *store.Tx) error {
		counted, err := tx.WantSchool(ctx, campaign.ID, wanted, mostWanted)
		if err == nil && !counted {
			return problem.New(problem.TooMany, "wanted_schools_full")
		}
		return err
	})
}
