// Package notices lets staff write to families or to other staff (edit.go), and finds the notices for a reader's first page.
package notices

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/cache"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

const cachedNotices = 50_000

// Service keeps notices.
type Service struct {
	db      *store.DB
	editor  *campaigns.Editor
	now     func() time.Time
	showing *cache.Cache[int64, version, showing] // by campaign
}

// New returns the service.
func New(db *store.DB, editor *campaigns.Editor, now func() time.Time) *Service {
	size := func(s showing) int { return 1 + len(s.notices) }
	return &Service{db: db, editor: editor, now: now, showing: cache.New[int64, version](cachedNotices, size)}
}

// version changes whenever the notices that show may have, or the districts that schools are in.
type version struct {
	day                    civil.Day
	notices, pages, roster int64
}

// showing holds a campaign's notices of one day, so that a first page costs no query.
type showing struct {
	notices   []model.Notice   // the latest first
	districts map[int64]string // by school; nil if no notice is for a district
}

// pick returns the notices for an audience that wanted accepts.
func (s showing) pick(audience model.NoticeAudience, wanted func(*model.Notice) bool) (picked []model.Notice) {
	for i := range s.notices {
		if notice := &s.notices[i]; wanted(notice) && notice.Audience == audience {
			picked = append(picked, *notice)
		}
	}
	return picked
}

// reaching accepts the notices for the city, and for a district and a school if they are given.
func reaching(district string, schoolID int64) func(*model.Notice) bool {
	return func(n *model.Notice) bool {
		if n.SchoolID != 0 {
			return n.SchoolID == schoolID
		}
		return n.District == "" || n.District == district
	}
}

// today falls back on what it last read while the database is down, which is when a notice is needed most.
func (s *Service) today(ctx context.Context, c *model.Campaign) (showing, error) {
	if c.NoticeRevision == 0 {
		return showing{}, nil
	}
	v := version{day: c.Today(s.now()), notices: c.NoticeRevision, pages: c.Revision, roster: c.RosterRevision}
	return s.showing.AtOrBefore(ctx, c.ID, v, func(ctx context.Context) (read showing, err error) {
		if read.notices, err = s.db.NoticesOn(ctx, c.ID, v.day); err != nil {
			return showing{}, fmt.Errorf("loading the notices: %w", err)
		}
		if !slices.ContainsFunc(read.notices, func(n model.Notice) bool { return n.District != "" }) {
			return read, nil
		}
		schools, err := s.db.Schools(ctx, c.ID)
		if err != nil {
			return showing{}, fmt.Errorf("loading the schools' districts: %w", err)
		}
		read.districts = make(map[int64]string, len(schools))
		for _, school := range schools {
			read.districts[school.ID] = school.District
		}
		return read, nil
	})
}

// ForFamilies returns today's notices for the families of a school. With schoolID 0 it returns only the city's, which are public.
func (s *Service) ForFamilies(ctx context.Context, campaign *model.Campaign, schoolID int64) ([]model.Notice, error) {
	today, err := s.today(ctx, campaign)
	return today.pick(model.ForFamilies, reaching(today.districts[schoolID], schoolID)), err
}

// Rehearsed returns the city's notices for families on any day. Only the office reads one that has yet to begin.
func (s *Service) Rehearsed(ctx context.Context, actor access.Actor, campaign *model.Campaign, day civil.Day) ([]model.Notice, error) {
	if err := actor.RequireAnyRole(campaign.ID); err != nil {
		return nil, err
	}
	notices, err := s.db.NoticesOn(ctx, campaign.ID, day)
	if err != nil {
		return nil, fmt.Errorf("loading the notices: %w", err)
	}
	ofCity, today := reaching("", 0), campaign.Today(s.now())
	return showing{notices: notices}.pick(model.ForFamilies, func(n *model.Notice) bool {
		return ofCity(n) && (n.First <= today || inOffice(actor, campaign.ID))
	}), nil
}

// ForStaff returns today's notices for a member of staff. The office sees all of its own, but not what each school tells its teachers.
func (s *Service) ForStaff(ctx context.Context, actor access.Actor, campaign *model.Campaign) ([]model.Notice, error) {
	if err := actor.RequireAnyRole(campaign.ID); err != nil {
		return nil, err
	}
	today, err := s.today(ctx, campaign)
	if err != nil {
		return nil, err
	}
	if inOffice(actor, campaign.ID) {
		return today.pick(model.ForStaff, func(n *model.Notice) bool { return !n.BySchool }), nil
	}
	if district := actor.ObservedDistrict(campaign.ID); district != "" {
		return today.pick(model.ForStaff, reaching(district, 0)), nil
	}
	_, scope := actor.RoleIn(campaign.ID)
	return today.pick(model.ForStaff, reaching(today.districts[scope.SchoolID], scope.SchoolID)), nil
}

func inOffice(actor access.Actor, campaignID int64) bool {
	return actor.RequireCampaignRole(model.Editor, campaignID) == nil
}
