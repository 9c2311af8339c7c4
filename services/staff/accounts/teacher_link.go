package accounts

import (
	"context"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// TeacherLink is a school's one link with which teachers ask for their classes.
type TeacherLink struct {
	SchoolID int64
	Token    string
}

// State is the edit-conflict state of the form that replaces the link.
func (l TeacherLink) State() editconflict.Values { return editconflict.Values{"teacher_link": l.Token} }

func (s *Service) currentTeacherLink(ctx context.Context, q store.Queries, schoolID int64) (link TeacherLink, version int64, err error) {
	const tokenBytes = 10
	if version, err = q.TeacherLinkVersion(ctx, schoolID); err != nil {
		return link, 0, fmt.Errorf("loading the link for teachers: %w", err)
	}
	hash := s.Keys.Hash("teacher links", strconv.FormatInt(schoolID, 10)+" "+strconv.FormatInt(version, 10))
	return TeacherLink{SchoolID: schoolID, Token: hex.EncodeToString(hash[:tokenBytes])}, version, nil
}

// TeacherLinkOf returns a school's link to someone who manages its staff.
func (s *Service) TeacherLinkOf(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (TeacherLink, error) {
	if _, err := actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, schoolID); err != nil {
		return TeacherLink{}, err
	}
	link, _, err := s.currentTeacherLink(ctx, s.DB.Queries, schoolID)
	return link, err
}

// ReplaceTeacherLink gives a school a new link, and drops the requests that wait. Teachers who were approved stay.
func (s *Service) ReplaceTeacherLink(ctx context.Context, actor access.Actor, campaignID, schoolID int64) error {
	return s.write(ctx, func(tx *store.Tx) error {
		school, err := actor.School(ctx, tx.Queries, access.Coordinator, campaignID, schoolID)
		if err != nil {
			return err
		}
		link, _, err := s.currentTeacherLink(ctx, tx.Queries, schoolID)
		if err != nil {
			return err
		}
		if err := editconflict.Check(ctx, link.State()); err != nil {
			return err
		}
		if err := tx.ReplaceTeacherLink(ctx, schoolID); err != nil {
			return fmt.Errorf("replacing the link: %w", err)
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "teacher_link_replace", campaignID, school.Name))
	})
}

// AskedSchool is all that the holder of a TeacherLink is shown. That includes a draft's title, since teachers come before families.
type AskedSchool struct {
	model.School
	CampaignTitle, CampaignSlug string
	Classes                     []string

	linkVersion int64
}

// OpenTeacherLink returns the school of a link that still works.
func (s *Service) OpenTeacherLink(ctx context.Context, link TeacherLink) (AskedSchool, error) {
	return s.openTeacherLink(ctx, s.DB.Queries, link)
}

func (s *Service) openTeacherLink(ctx context.Context, q store.Queries, link TeacherLink) (AskedSchool, error) {
	unknown := problem.New(problem.NotFound, "teacher_link_unknown")
	current, version, err := s.currentTeacherLink(ctx, q, link.SchoolID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return AskedSchool{}, err
	}
	if err != nil || subtle.ConstantTimeCompare([]byte(link.Token), []byte(current.Token)) != 1 {
		return AskedSchool{}, unknown
	}
	school, err := q.School(ctx, link.SchoolID)
	if err != nil {
		return AskedSchool{}, fmt.Errorf("loading the school: %w", err)
	}
	campaign, err := q.Campaign(ctx, school.CampaignID)
	if err != nil {
		return AskedSchool{}, fmt.Errorf("loading the campaign: %w", err)
	}
	if !TakesTeachers(&campaign) {
		return AskedSchool{}, unknown
	}
	classes, err := q.ClassesToJoin(ctx, school.ID)
	if err != nil {
		return AskedSchool{}, fmt.Errorf("listing classes: %w", err)
	}
	return AskedSchool{
		School: school, CampaignTitle: campaign.Title, CampaignSlug: campaign.Slug, Classes: classes, linkVersion: version,
	}, nil
}

// TakesTeachers reports whether a campaign's links for teachers work. They outlast its end, since teachers print the certificates.
func TakesTeachers(campaign *model.Campaign) bool { return !campaign.Purged() && !campaign.Archived }
