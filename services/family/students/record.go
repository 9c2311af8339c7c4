package students

import (
	"context"
	"fmt"
	"slices"

	"daka/services/activity/tasks"
	"daka/services/domain/model"
	"daka/services/partner/readers"
	"daka/services/platform/civil"
)

// Record is everything stored about a child in one campaign.
type Record struct {
	model.Student
	Code       string
	CountsFrom civil.Day // 0 for the campaign's first day
	Entries    []model.Entry
	Claims     []model.Claim
	// OtherCodes and Former exist after staff have corrected the record, or merged another into it.
	OtherCodes []string
	Former     []model.FormerDetails
	Links      []model.ReaderLink
	OwnLinks   []int64 // the IDs of those Links that belong to the phone which is looking
	Admissions []model.Admission
	Requests   []ApprovedRequest
	// Reminded maps a link's ID to the partner's reader ID, where that is stored for reminders.
	Reminded map[int64]string
	Others   Places // the child's other campaigns
	Readings []model.Reading
	Answers  []tasks.Given
	Rulings  []model.Ruling
	Picks    []model.OwnPick
	Awards   []string // the titles of those won in final results
	Appearance
}

// NamedAnywhere reports whether a guardian lets any campaign show the child's masked name.
func (r Record) NamedAnywhere() bool {
	return r.PublicName || slices.ContainsFunc(r.Others, func(place Place) bool { return place.PublicName })
}

// Code returns a signed-in student's own code, as slips show it.
func (s *Service) Code(student model.Student) (string, error) {
	if err := student.Phone.RefuseIfGuarded(); err != nil {
		return "", err
	}
	return s.Keys.Decrypt(student.EncryptedCode).Printed(), nil
}

// Choices is the part of a Record that a guarded phone may see: how the child appears, and the links that this phone made.
func (s *Service) Choices(ctx context.Context, student model.Student) (record Record, err error) {
	record.Student = student
	if record.Appearance, err = s.Appearance(ctx, student); err != nil {
		return Record{}, err
	}
	links, err := s.DB.LinksOfChild(ctx, student.ChildID)
	if err != nil {
		return Record{}, fmt.Errorf("loading the app links: %w", err)
	}
	record.Links = slices.DeleteFunc(links, func(link model.ReaderLink) bool { return link.AdmissionID != student.Phone.AdmissionID })
	return record, nil
}

// Record gathers a child's data for their guardian.
func (s *Service) Record(ctx context.Context, student model.Student) (Record, error) {
	code, err := s.Code(student)
	if err != nil {
		return Record{}, err
	}
	record := Record{Student: student, Code: code, Reminded: map[int64]string{}}
	if record.Entries, err = s.DB.Entries(ctx, student.ID); err != nil {
		return Record{}, fmt.Errorf("loading the ledger: %w", err)
	}
	countsFrom, err := s.DB.CountsFrom(ctx, []int64{student.ID})
	if err != nil {
		return Record{}, fmt.Errorf("loading the day of enrolment: %w", err)
	}
	record.CountsFrom = countsFrom[student.ID]
	if record.Claims, err = s.DB.ClaimsOf(ctx, student.ID); err != nil {
		return Record{}, fmt.Errorf("loading the claims: %w", err)
	}
	if record.Former, err = s.DB.FormerDetailsOf(ctx, student.ID); err != nil {
		return Record{}, fmt.Errorf("loading the former details: %w", err)
	}
	if record.Rulings, err = s.DB.RulingsOn(ctx, student.ID); err != nil {
		return Record{}, fmt.Errorf("loading the rulings: %w", err)
	}
	if record.Picks, err = s.DB.PicksOf(ctx, student.ID); err != nil {
		return Record{}, fmt.Errorf("loading the judges' picks: %w", err)
	}
	if record.Awards, err = s.DB.AwardsOf(ctx, student); err != nil {
		return Record{}, fmt.Errorf("loading the awards: %w", err)
	}
	if record.Readings, err = s.DB.Shared.Readings(ctx, student.ID); err != nil {
		return Record{}, fmt.Errorf("loading the readings: %w", err)
	}
	if record.Answers, err = s.Tasks.Answered(ctx, student.CampaignID, record.Entries); err != nil {
		return Record{}, err
	}
	if record.Appearance, err = s.Appearance(ctx, student); err != nil {
		return Record{}, err
	}
	if err := s.addChildData(ctx, &record); err != nil {
		return Record{}, err
	}
	return record, nil
}

// addChildData fills in the parts of a record that belong to the child in every campaign, such as other codes and app links.
func (s *Service) addChildData(ctx context.Context, record *Record) error {
	spare, err := s.DB.SpareCodes(ctx, record.ID)
	if err != nil {
		return fmt.Errorf("loading the other codes: %w", err)
	}
	for _, encrypted := range spare {
		record.OtherCodes = append(record.OtherCodes, s.Keys.Decrypt(encrypted).Printed())
	}
	places, err := s.allPlaces(ctx, record.ChildID)
	if err != nil {
		return err
	}
	record.Others = slices.DeleteFunc(places, func(place Place) bool { return place.ID == record.ID })
	if record.Links, err = s.DB.LinksOfChild(ctx, record.ChildID); err != nil {
		return fmt.Errorf("loading the app links: %w", err)
	}
	if record.Admissions, err = s.DB.AdmissionsOfChild(ctx, record.ChildID); err != nil {
		return fmt.Errorf("loading the admissions: %w", err)
	}
	if record.Requests, err = s.approvedRequests(ctx, record.Student); err != nil {
		return err
	}
	for _, link := range record.Links {
		if link.EncryptedReader == nil {
			continue
		}
		if record.Reminded[link.ID], err = readers.Decrypt(s.Keys, link); err != nil {
			return fmt.Errorf("decrypting a reader ID: %w", err)
		}
	}
	return nil
}

// ApprovedRequest is an approved request that hasn't expired yet.
type ApprovedRequest struct {
	model.JoinRequest
	Taps []model.WaitingTap
	Kept bool // under the hash of a WeChat user who has yet to collect it
}

func (s *Service) approvedRequests(ctx context.Context, student model.Student) ([]ApprovedRequest, error) {
	requests, err := s.DB.RequestsOfStudent(ctx, student)
	if err != nil {
		return nil, fmt.Errorf("loading the requests: %w", err)
	}
	approved := make([]ApprovedRequest, len(requests))
	for i, request := range requests {
		approved[i].JoinRequest = request
		if approved[i].Taps, err = s.DB.WaitingTaps(ctx, request.ID); err != nil {
			return nil, fmt.Errorf("loading a request's taps: %w", err)
		}
		if approved[i].Kept, err = s.DB.IsRequestKept(ctx, request.ID); err != nil {
			return nil, fmt.Errorf("looking for a request's copy: %w", err)
		}
	}
	return approved, nil
}
