package students

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/core/enrolment"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/school/schools"
	"daka/services/storage/store"
)

var (
	// joins is a loose limit, since everyone at a parents' evening may join from one address.
	joins = ratelimit.Limit{Name: "joins", Hits: 400, Overall: 40_000, Window: 10 * time.Minute}
	// joinsPerLink keeps one leaked link from using up the overall limit, whatever addresses its holder claims.
	joinsPerLink = ratelimit.Limit{Name: "joins per link", Hits: 3_000, Window: 10 * time.Minute}
)

// JoinLink holds the parameters of a school's join link.
type JoinLink struct {
	SchoolID int64
	Token    string
}

// Invitation is the school of a valid join link, with its classes as staff spell them.
type Invitation struct {
	School  model.School
	Classes []string

	all model.Classes // also those that only families have typed
}

// InvitationTo returns an invitation that knows of no classes but those that it lists.
func InvitationTo(school model.School, listed model.Classes) Invitation {
	return Invitation{School: school, Classes: listed.Labels(), all: listed}
}

// Class returns the class that a family chose from the list, or typed beside it. It refuses two different classes, since the typed one
// may be folded out of sight, and a whole grade in which the school has classes.
func (i Invitation) Class(chosen, typed string) (string, error) {
	chosen, typed = normalize.Tidy(chosen), normalize.Tidy(typed)
	class, field := chosen, "class"
	if chosen == "" && typed != "" {
		class, field = typed, "other_class"
	}
	switch {
	case len([]rune(class)) > normalize.MaxClass:
		return class, nil // Join says that it is too long
	case chosen != "" && typed != "" && (len([]rune(typed)) > normalize.MaxClass || !i.all.Same(chosen, typed)):
		return "", problem.InField("other_class", "join_two_classes")
	case len(i.all.InGrade(class)) > 0:
		return "", problem.InField(field, "join_only_grade", "Grade", class)
	default:
		return class, nil
	}
}

// Invitation checks a join link.
func (s *Service) Invitation(ctx context.Context, campaign *model.Campaign, link JoinLink) (Invitation, error) {
	school, err := s.invitingSchool(ctx, s.DB.Queries, campaign, link)
	if err != nil {
		return Invitation{}, err
	}
	classes, err := s.DB.ClassesToJoin(ctx, school.ID)
	if err != nil {
		return Invitation{}, err
	}
	all, err := s.DB.Classes(ctx, school.ID)
	return Invitation{School: school, Classes: classes, all: all}, err
}

func (s *Service) invitingSchool(ctx context.Context, q store.Queries, campaign *model.Campaign, link JoinLink) (model.School, error) {
	school, err := q.School(ctx, link.SchoolID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return model.School{}, fmt.Errorf("loading the school: %w", err)
	}
	genuine := subtle.ConstantTimeCompare([]byte(link.Token), []byte(schools.JoinToken(s.Keys, school))) == 1
	switch {
	case school.CampaignID != campaign.ID || !genuine || campaign.Joining != model.ByLink:
		return model.School{}, problem.New(problem.NotFound, "join_link_unknown")
	case campaign.PhaseAt(s.Now()) == scoring.Ended && !campaign.Draft:
		return model.School{}, problem.New(problem.Forbidden, "join_ended")
	default:
		return school, nil
	}
}

// Join adds a child through a school's join link. It refuses a child who is already in the class, since knowing a name must never reveal
// that child's code.
func (s *Service) Join(ctx context.Context, campaign *model.Campaign, link JoinLink, name, class, address string) (model.Student, error) {
	if _, err := s.invitingSchool(ctx, s.DB.Queries, campaign, link); err != nil {
		return model.Student{}, err
	}
	var check input.Checker
	student := model.Student{
		CampaignID: campaign.ID, SchoolID: link.SchoolID,
		Name: normalize.TypedName(&check, name), Class: normalize.TypedClass(&check, class),
		EncryptedCode: s.Keys.Encrypt(secret.NewCode()), JoinedAt: s.Now().UnixMilli(),
	}
	if err := check.Problems.Err(); err != nil {
		return model.Student{}, err
	}
	if err := s.countJoin(ctx, link, address); err != nil {
		return model.Student{}, err
	}
	err := s.DB.Write(ctx, func(tx *store.Tx) error { return s.enrol(ctx, tx, link, &student) })
	return student, err
}

// countJoin applies both rate limits, in an order that keeps a refused join from counting against either.
func (s *Service) countJoin(ctx context.Context, link JoinLink, address string) error {
	if err := s.RateLimits.Check(ctx, joinsPerLink, link.Token); err != nil {
		return err
	}
	err := s.RateLimits.Hit(ctx, joins, address)
	if problem.Is(err, problem.TooMany) {
		return problem.New(problem.TooMany, "join_too_many", "Minutes", int(joins.Window.Minutes()))
	}
	if err != nil {
		return err
	}
	return s.RateLimits.Hit(ctx, joinsPerLink, link.Token)
}

func (s *Service) enrol(ctx context.Context, tx *store.Tx, link JoinLink, student *model.Student) error {
	campaign, err := tx.LockCampaign(ctx, student.CampaignID) //nolint:forbidigo // a family joins
	if err != nil {
		return fmt.Errorf("locking the campaign: %w", err)
	}
	// Staff may have closed the link, or merged the school away, a moment ago.
	if _, err := s.invitingSchool(ctx, tx.Queries, &campaign, link); err != nil {
		return err
	}
	if err := refuseIfKnown(ctx, tx, student); err != nil {
		return err
	}
	student.AddedAt, student.ArrivedOn = s.Now().UnixMilli(), campaign.Today(s.Now())
	if err := tx.AddStudents(ctx, []model.Student{*student}); err != nil {
		return fmt.Errorf("adding the student: %w", err)
	}
	if *student, err = tx.StudentByCode(ctx, student.EncryptedCode); err != nil {
		return fmt.Errorf("loading the new student: %w", err)
	}
	// The sign-in is recorded in this transaction, since a later write could fail and leave the family without their code.
	student.SignedInAt = student.JoinedAt
	return tx.RecordSignIn(ctx, student.ID, student.SignedInAt)
}

// refuseIfKnown replaces the typed class with its stored label, and refuses a child whom the school may already have. It compares current
// and former names in that class or, if the class is unknown, in every class that the label might mean.
func refuseIfKnown(ctx context.Context, tx *store.Tx, student *model.Student) error {
	classes, err := tx.Classes(ctx, student.SchoolID)
	if err != nil {
		return fmt.Errorf("loading the classes: %w", err)
	}
	class, isClass := classes.Follow(student.Class)
	if isClass {
		student.Class = class.Label
	}
	others, err := enrolment.Classmates(ctx, tx, student)
	if err != nil {
		return err
	}
	refusal := problem.InField("name", "join_name_taken")
	if !isClass {
		others, err = tx.StudentsOfSchool(ctx, student.SchoolID)
		if err != nil {
			return fmt.Errorf("loading the school's students: %w", err)
		}
		others = slices.DeleteFunc(others, func(other model.Student) bool {
			return !normalize.Same(other.Name, student.Name) || isOtherClass(classes, other.Class, student.Class)
		})
		refusal = problem.InField("name", "join_name_elsewhere")
	}
	if _, known := enrolment.Namesake(others, *student); known {
		return refusal
	}
	former, err := tx.FormerDetailsIn(ctx, model.Scope{SchoolID: student.SchoolID})
	if err != nil {
		return fmt.Errorf("loading former names: %w", err)
	}
	for _, was := range former {
		if normalize.Same(was.Name, student.Name) && slices.ContainsFunc(others, func(s model.Student) bool { return s.ID == was.StudentID }) {
			return refusal
		}
	}
	return nil
}

// isOtherClass reports whether a typed label and a stored class disagree in a grade or a number that both state.
func isOtherClass(classes model.Classes, label, typed string) bool {
	stored, _ := classes.Find(label)
	read := normalize.ParseClass(typed)
	differ := func(a, b int) bool { return a != 0 && b != 0 && a%100 != b%100 } // 302 may be class 2
	return differ(read.Grade, stored.Grade) || differ(read.Number, stored.Number)
}
