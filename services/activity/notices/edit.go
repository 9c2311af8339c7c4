package notices

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	// MaxWording is the longest notice, in characters.
	MaxWording = 300
	// maxStanding limits the notices for one audience and place whose days overlap. Every child's page carries them.
	maxStanding = 10
)

// Form is a notice as it was typed: wording, audience, from and to, and a district or a school's ID unless it is for the city.
type Form = map[string]string

// FormOf returns the form that would store a notice as it is.
func FormOf(n model.Notice) Form {
	form := Form{
		"wording": n.Wording, "audience": string(n.Audience), "from": n.First.String(), "to": n.Last.String(), "district": n.District,
	}
	if n.SchoolID != 0 {
		form["school"] = strconv.FormatInt(n.SchoolID, 10)
	}
	return form
}

// ownSchool returns the only school that the actor may write for, or 0 if they may write for anyone.
func ownSchool(actor access.Actor, campaignID int64) (int64, error) {
	if inOffice(actor, campaignID) {
		return 0, nil
	}
	scope, err := actor.Require(access.Coordinator, campaignID)
	return scope.SchoolID, err
}

// MayChange reports whether the actor may edit or withdraw a notice. A school can't change what the office wrote to it.
func MayChange(actor access.Actor, n model.Notice) bool {
	own, err := ownSchool(actor, n.CampaignID)
	return err == nil && (own == 0 || n.BySchool && n.SchoolID == own)
}

// List returns a page of the notices for the places that the actor may write for.
func (s *Service) List(ctx context.Context, actor access.Actor, campaign *model.Campaign, page int) (model.Paged[model.Notice], error) {
	own, err := ownSchool(actor, campaign.ID)
	if err != nil {
		return model.Paged[model.Notice]{}, err
	}
	all, err := s.db.Notices(ctx, campaign.ID, own, campaign.Today(s.now()))
	return model.PageOf(all, page), err
}

// Open returns a notice that the actor may change.
func (s *Service) Open(ctx context.Context, actor access.Actor, campaignID, id int64) (model.Notice, error) {
	return open(ctx, s.db.Queries, actor, campaignID, id)
}

func open(ctx context.Context, q store.Queries, actor access.Actor, campaignID, id int64) (model.Notice, error) {
	if _, err := ownSchool(actor, campaignID); err != nil {
		return model.Notice{}, err
	}
	notice, err := q.Notice(ctx, campaignID, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return model.Notice{}, problem.New(problem.NotFound, "no_page")
	case err != nil:
		return model.Notice{}, fmt.Errorf("loading the notice: %w", err)
	case !MayChange(actor, notice):
		return model.Notice{}, problem.New(problem.Forbidden, "forbidden")
	default:
		return notice, nil
	}
}

// Add stores a new notice.
func (s *Service) Add(ctx context.Context, actor access.Actor, campaignID int64, form Form) error {
	return s.edit(ctx, actor, campaignID, "notice_add", func(tx *campaigns.EditTx, own int64) (model.Notice, error) {
		return s.save(ctx, tx, own, model.Notice{CampaignID: campaignID, BySchool: own != 0}, form)
	})
}

// Update changes a notice that hasn't been withdrawn.
func (s *Service) Update(ctx context.Context, actor access.Actor, campaignID, id int64, form Form) error {
	return s.edit(ctx, actor, campaignID, "notice_update", func(tx *campaigns.EditTx, own int64) (model.Notice, error) {
		was, err := open(ctx, tx.Queries, actor, campaignID, id)
		if err != nil {
			return was, err
		}
		if was.Withdrawn {
			return was, problem.New(problem.Conflict, "notice_withdrawn")
		}
		if err := editconflict.Check(ctx, FormOf(was)); err != nil {
			return was, err
		}
		now, err := s.save(ctx, tx, own, was, form)
		tx.SkipAudit = now == was
		return now, err
	})
}

// Withdraw takes a notice off every page, for good.
func (s *Service) Withdraw(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	return s.edit(ctx, actor, campaignID, "notice_withdraw", func(tx *campaigns.EditTx, _ int64) (model.Notice, error) {
		notice, err := open(ctx, tx.Queries, actor, campaignID, id)
		if err != nil {
			return notice, err
		}
		tx.SkipAudit = notice.Withdrawn
		return notice, tx.WithdrawNotice(ctx, id)
	})
}

// edit audits the notice that change returns. Its wording may name a child, so it is stored as a reason, which a deletion reaches.
func (s *Service) edit(
	ctx context.Context, actor access.Actor, campaignID int64, action string, change func(*campaigns.EditTx, int64) (model.Notice, error),
) error {
	own, err := ownSchool(actor, campaignID)
	if err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: action, AfterFinal: true, KeepRevision: true}
	return s.editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		n, err := change(tx, own)
		if err != nil {
			return err
		}
		tx.Detail = strings.TrimSpace(fmt.Sprintf("#%d %s %s – %s %s", n.ID, n.Audience, n.First, n.Last, n.District+n.School))
		tx.Reason = n.Wording
		return tx.Edited(ctx, campaignID, store.NoticeEdit())
	})
}

func (s *Service) save(ctx context.Context, tx *campaigns.EditTx, own int64, was model.Notice, form Form) (n model.Notice, err error) {
	var check input.Checker
	n, today := was, tx.Campaign.Today(s.now())
	if n.Wording = check.Paragraphs("wording", form["wording"], MaxWording); n.Wording == "" {
		check.Fail("wording", "required")
	}
	n.Audience = input.OneOf(&check, "audience", form["audience"], model.ForFamilies, model.ForStaff)
	others := len(check.Problems)
	n.First, n.Last = check.Day("from", form["from"]), check.Day("to", form["to"])
	switch {
	case len(check.Problems) > others:
	case n.Last < n.First:
		check.Fail("to", "end_before_start")
	case n.Last < today && n.Last != was.Last:
		check.Fail("to", "notice_past")
	}
	if n.NoticePlace, err = readPlace(ctx, tx, &check, own, form); err != nil {
		return n, err
	}
	n.BySchool = was.BySchool && (was.ID == 0 || n.SchoolID == was.SchoolID) // the office answers for what it sends elsewhere
	if err := check.Problems.Err(); err != nil {
		return n, err
	}
	stored, err := tx.Notices(ctx, n.CampaignID, n.SchoolID, today)
	if err != nil {
		return n, fmt.Errorf("loading the notices: %w", err)
	}
	// The school's and the office's are counted apart, so that neither can crowd the other out.
	beside := slices.DeleteFunc(stored, func(o model.Notice) bool {
		return o.ID == n.ID || o.Withdrawn || o.Last < max(today, n.First) || o.First > n.Last ||
			o.Audience != n.Audience || o.NoticePlace != n.NoticePlace || o.BySchool != n.BySchool
	})
	if len(beside) >= maxStanding {
		return n, problem.New(problem.Conflict, "notice_too_many", "Max", maxStanding)
	}
	n.ID, err = tx.SaveNotice(ctx, n)
	return n, err
}

// readPlace reads where a notice shows. A coordinator's form needn't name their school.
func readPlace(ctx context.Context, tx *campaigns.EditTx, check *input.Checker, own int64, form Form) (model.NoticePlace, error) {
	district, chosen := form["district"], form["school"]
	if own != 0 {
		ownID := strconv.FormatInt(own, 10)
		if district != "" || chosen != "" && chosen != ownID {
			return model.NoticePlace{}, problem.New(problem.Forbidden, "forbidden")
		}
		chosen = ownID
	}
	schools, err := tx.Schools(ctx, tx.Campaign.ID)
	if err != nil {
		return model.NoticePlace{}, fmt.Errorf("loading the schools: %w", err)
	}
	at := slices.IndexFunc(schools, func(school model.School) bool { return strconv.FormatInt(school.ID, 10) == chosen })
	switch {
	case district != "" && !slices.ContainsFunc(schools, func(school model.School) bool { return school.District == district }):
		check.Fail("district", "no_district")
	case chosen == "":
		return model.NoticePlace{District: district}, nil
	case at < 0:
		check.Fail("school", "no_school")
	case district != "" && schools[at].District != district:
		check.Fail("school", "notice_other_district", "School", schools[at].Name, "District", district)
	default:
		return model.NoticePlace{SchoolID: schools[at].ID, School: schools[at].Name}, nil
	}
	return model.NoticePlace{}, nil
}
