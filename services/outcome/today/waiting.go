package today

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/outcome/bulletin"
	"daka/services/outcome/review"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

const taskDaysAhead = 7

// Waiting is what waits for the actor. It holds only what they can do something about.
type Waiting struct {
	UsesTasks       bool
	DaysWithoutTask []civil.Day // among the campaign's next seven
	Bulletins       bulletin.Queue
	Joined          int64   // students who came by a join link, yesterday or today
	TeachersAsking  []int64 // the school of each request; an administrator gets those of schools without a coordinator
	WantedSchools   int64   // that families missed on the sign-up page
	Claims          int64
	Requests        int64 // families' requests: a teacher's own, those left to a coordinator, or all for the office
	Overdue         int64 // for the office, those of them that have waited for model.TeacherTime
	Refused         int64 // invitations: an administrator's to coordinators, or all of a coordinator's school
	Mail            model.MailBacklog
	Webhooks        int64 // endpoints that are failing
	FairPlay        *review.Glance
	DrawOutdated    bool
}

func (s *Service) waiting(ctx context.Context, v viewer) (w Waiting, err error) {
	if v.holds(model.Editor) {
		if err := s.findDaysWithoutTask(ctx, v, &w); err != nil {
			return Waiting{}, err
		}
	}
	if v.holds(model.Editor) && !v.campaign.Purged() && !v.campaign.Archived {
		if w.Bulletins, err = bulletin.QueueOf(ctx, s.db.Queries, v.campaign, v.now); err != nil {
			return Waiting{}, err
		}
	}
	if v.role >= access.Teacher && !v.campaign.Purged() {
		if err := s.countInScope(ctx, v, &w); err != nil {
			return Waiting{}, err
		}
	}
	if v.Administrator {
		if err := s.findForOffice(ctx, v, &w); err != nil {
			return Waiting{}, err
		}
	}
	return w, nil
}

func (s *Service) findDaysWithoutTask(ctx context.Context, v viewer, w *Waiting) error {
	days, err := s.db.TaskDays(ctx, v.campaign.ID)
	if err != nil {
		return fmt.Errorf("listing the days with a task: %w", err)
	}
	w.UsesTasks = len(days) > 0 || v.campaign.Kind == model.QuizKind
	first := max(v.today(), v.campaign.First)
	for day := first; w.UsesTasks && day < first+taskDaysAhead && day <= v.campaign.Last; day++ {
		if !v.campaign.Excuses(day) && !slices.Contains(days, day) {
			w.DaysWithoutTask = append(w.DaysWithoutTask, day)
		}
	}
	return nil
}

func (s *Service) countInScope(ctx context.Context, v viewer, w *Waiting) (err error) {
	if w.Claims, err = s.db.CountWaitingClaims(ctx, v.scope); err != nil {
		return fmt.Errorf("counting the claims: %w", err)
	}
	if err := s.countRequests(ctx, v, w); err != nil {
		return err
	}
	if v.role >= access.Coordinator {
		if w.TeachersAsking, err = s.db.SchoolsOfWaitingTeachers(ctx, v.scope, v.now); err != nil {
			return fmt.Errorf("listing the teachers' requests: %w", err)
		}
	}
	if v.campaign.Final() {
		return nil
	}
	if w.Joined, err = s.db.CountJoined(ctx, v.scope, (v.today() - 1).Start(v.campaign.Zone).UnixMilli()); err != nil {
		return fmt.Errorf("counting the newcomers: %w", err)
	}
	if v.role == access.Teacher {
		return nil
	}
	refused, err := s.db.RefusedInvitations(ctx, v.scope)
	if err != nil {
		return fmt.Errorf("listing the refused invitations: %w", err)
	}
	for _, invitation := range refused {
		if v.inSchool() || !invitation.Teacher {
			w.Refused++
		}
	}
	return nil
}

func (s *Service) countRequests(ctx context.Context, v viewer, w *Waiting) error {
	if !v.inSchool() {
		queues, err := enrolment.RequestsBySchool(ctx, s.db.Queries, v.campaign.ID, v.now)
		for _, queue := range queues {
			w.Requests, w.Overdue = w.Requests+queue.Waiting, w.Overdue+queue.Overdue
		}
		return err
	}
	requests, _, err := enrolment.Requests(ctx, s.db.Queries, v.scope.SchoolID, v.now)
	for _, request := range requests {
		teaches := slices.ContainsFunc(v.Grants, func(g model.Grant) bool { return g.SchoolID == request.SchoolID && g.Class == request.Class })
		if teaches || v.role == access.Coordinator && request.ForCoordinator() {
			w.Requests++
		}
	}
	return err
}

func (s *Service) findForOffice(ctx context.Context, v viewer, w *Waiting) (err error) {
	if w.Mail, err = s.db.MailBacklog(ctx, v.now); err != nil {
		return fmt.Errorf("counting the waiting mail: %w", err)
	}
	if w.Webhooks, err = s.db.CountFailingEndpoints(ctx, v.campaign.ID); err != nil {
		return fmt.Errorf("counting the failing webhooks: %w", err)
	}
	if v.campaign.SignUp && v.today() <= v.campaign.Last {
		wanted, err := s.db.WantedSchools(ctx, v.campaign.ID)
		if err != nil {
			return fmt.Errorf("listing the wanted schools: %w", err)
		}
		w.WantedSchools = int64(len(wanted))
	}
	if v.today() <= v.campaign.First || v.campaign.Final() || v.campaign.Draft {
		return nil
	}
	if w.DrawOutdated, err = s.results.DrawOutdated(ctx, v.campaign); err != nil && !problem.Is(err, problem.Unavailable) {
		return fmt.Errorf("checking the draw: %w", err)
	}
	glance, err := s.review.Glance(ctx, v.Actor, v.campaign)
	if err != nil {
		return fmt.Errorf("counting the fair-play flags: %w", err)
	}
	w.FairPlay = &glance
	return nil
}
