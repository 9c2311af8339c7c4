package accounts

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const maxWaitingTeachers = 200 // in one school

// asksPerAddress counts refused forms too, since each checks a password's strength. A whole staff room shares one address.
var asksPerAddress = ratelimit.Limit{Name: "teachers' requests per address", Hits: 300, Overall: 10_000, Window: time.Hour}

// Asking is what someone typed into the page of a TeacherLink. Login and Password aren't read from someone who is signed in.
type Asking struct {
	Name, Login, Password string
	Classes               []string
	Address               string // the network address
}

// AskToTeach stores a request. The asker is zero unless they are signed in. It then reads and writes no account, so that it can neither
// reveal nor reserve one.
func (s *Service) AskToTeach(ctx context.Context, link TeacherLink, asker access.Actor, typed Asking) (model.TeacherRequest, error) {
	school, err := s.OpenTeacherLink(ctx, link)
	if err != nil {
		return model.TeacherRequest{}, err
	}
	if err := s.RateLimits.Hit(ctx, asksPerAddress, typed.Address); err != nil {
		return model.TeacherRequest{}, err
	}
	known, err := s.DB.Classes(ctx, school.ID)
	if err != nil {
		return model.TeacherRequest{}, fmt.Errorf("listing classes: %w", err)
	}
	var check input.Checker
	request := model.TeacherRequest{
		SchoolID: school.ID, StaffID: asker.ID, Login: asker.Login, Name: asker.Name, AskedAt: s.Now().UnixMilli(), State: model.RequestWaiting,
	}
	if request.Name == "" {
		request.Name = check.Required("staff_name", typed.Name, normalize.MaxName)
	}
	request.Classes = readClasses(&check, typed.Classes, known)
	if asker.ID == 0 {
		request.Login = ReadLogin(&check, typed.Login)
		request.Credential, err = chosenCredential(ctx, &check, request, typed.Password)
	} else {
		request.Credential, err = s.accountCredential(ctx, &check, school.School, request)
	}
	if err != nil {
		return model.TeacherRequest{}, err
	}
	err = s.write(ctx, func(tx *store.Tx) error { return s.addTeacherRequest(ctx, tx, link, &request) })
	return request, err
}

// chosenCredential hashes a new password, unless the form has problems.
func chosenCredential(ctx context.Context, check *input.Checker, request model.TeacherRequest, password string) (string, error) {
	var refusal *problem.Problem
	if err := checkPassword(ctx, password, request.Login, request.Name); errors.As(err, &refusal) {
		check.Problems.Add(refusal)
	} else if err != nil {
		return "", err
	}
	if err := check.Problems.Err(); err != nil {
		return "", err
	}
	return hashPassword(ctx, password)
}

// accountCredential ties a request to its account's password, unless the form has problems or the account can't take the classes.
func (s *Service) accountCredential(
	ctx context.Context, check *input.Checker, school model.School, request model.TeacherRequest,
) (string, error) {
	if err := check.Problems.Err(); err != nil {
		return "", err
	}
	person, err := findPerson(ctx, s.DB.Queries, request.StaffID)
	if err != nil {
		return "", err
	}
	role, held := person.RoleInSchool(school.ID)
	isNew := func(class string) bool { return !slices.Contains(role.Classes, class) }
	switch {
	case person.Administrator, held && (role.Coordinates() || !slices.ContainsFunc(request.Classes, isNew)):
		return "", problem.New(problem.Conflict, "asked_classes_held")
	case person.HasRoleOutside(school.CampaignID, school.ID):
		return "", problem.New(problem.Conflict, "asker_elsewhere")
	}
	return s.passwordFingerprint(ctx, s.DB.Queries, person.ID)
}

// passwordFingerprint changes whenever an account may have changed hands.
func (s *Service) passwordFingerprint(ctx context.Context, q store.Queries, staffID int64) (string, error) {
	staff, err := q.Staff(ctx, staffID)
	if err != nil {
		return "", fmt.Errorf("loading the account: %w", err)
	}
	return hex.EncodeToString(s.Keys.Hash("password fingerprints", staff.PasswordHash)), nil
}

// addTeacherRequest stores a request with digits that no other waiting teacher of its school has.
func (s *Service) addTeacherRequest(ctx context.Context, tx *store.Tx, link TeacherLink, request *model.TeacherRequest) error {
	school, err := s.openTeacherLink(ctx, tx.Queries, link) // it may have been replaced meanwhile
	if err != nil {
		return err
	}
	waiting, err := tx.WaitingTeachers(ctx, school.ID, s.Now())
	if err != nil {
		return fmt.Errorf("listing the requests: %w", err)
	}
	if len(waiting) >= maxWaitingTeachers {
		return problem.New(problem.TooMany, "teacher_requests_full")
	}
	taken := func(other model.TeacherRequest) bool { return other.Digits == request.Digits }
	for request.Digits == "" || slices.ContainsFunc(waiting, taken) {
		number, err := rand.Int(rand.Reader, big.NewInt(10_000))
		if err != nil {
			return err
		}
		request.Digits = fmt.Sprintf("%04d", number)
	}
	request.ID, err = tx.AddTeacherRequest(ctx, *request, school.linkVersion)
	return err
}

// Receipt is how a browser remembers its request. AskedAt tells it from a later one that a restore has given the same ID.
type Receipt struct{ SchoolID, ID, AskedAt int64 }

// OwnRequest returns the request of a receipt. It is zero if that has expired, or was dropped with its link.
func (s *Service) OwnRequest(ctx context.Context, receipt Receipt) (model.TeacherRequest, error) {
	request, err := s.DB.TeacherRequest(ctx, receipt.SchoolID, receipt.ID, s.Now())
	if errors.Is(err, store.ErrNotFound) || err == nil && request.AskedAt != receipt.AskedAt {
		return model.TeacherRequest{}, nil
	}
	return request, err
}
