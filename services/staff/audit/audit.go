// Package audit reads and filters the log of staff actions. Other services write the log, with store.Tx.Audit.
package audit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"daka/services/core/access"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const maxStudentSearch = 80 // characters

// Service reads the audit log.
type Service struct {
	DB   *store.DB
	Keys *secret.Keys
}

// Log is one page of the audit log, with the choices for its filters.
type Log struct {
	model.Paged[model.AuditLine]
	Campaigns       []model.Campaign
	Actors, Actions []string
	// Zone is the time zone of the entries and of the filter's dates: the chosen campaign's, or else the latest campaign's.
	Zone *time.Location
}

// Campaign returns the campaign that a line belongs to, or nil.
func (l Log) Campaign(line model.AuditLine) *model.Campaign {
	return l.find(func(c model.Campaign) bool { return c.ID == line.CampaignID })
}

func (l Log) find(matches func(model.Campaign) bool) *model.Campaign {
	if index := slices.IndexFunc(l.Campaigns, matches); index >= 0 {
		return &l.Campaigns[index]
	}
	return nil
}

// Read returns a page of the log, the newest first. The form may hold a "campaign" (its slug), an
// "actor", an "action", a "student" to search for or a "student_id", and the dates "from" and "to".
// If the form is invalid, Read returns the problems and a Log that has the filters' choices but no lines.
func (s *Service) Read(ctx context.Context, actor access.Actor, form map[string]string, page int) (Log, error) {
	log := Log{Zone: time.UTC}
	err := actor.RequireAdministrator()
	if err != nil {
		return log, err
	}
	if log.Campaigns, err = s.DB.Campaigns(ctx); err != nil {
		return log, fmt.Errorf("listing campaigns: %w", err)
	}
	if log.Actors, log.Actions, err = s.DB.AuditChoices(ctx); err != nil {
		return log, fmt.Errorf("listing the log's actors and actions: %w", err)
	}
	chosen := log.find(func(c model.Campaign) bool { return form["campaign"] == "" || c.Slug == form["campaign"] })
	if chosen != nil {
		log.Zone = chosen.Zone
	}
	var check input.Checker
	filter := s.readFilter(&check, form, log.Zone)
	switch {
	case form["campaign"] == "":
	case chosen == nil:
		check.Fail("campaign", "no_campaign")
	default:
		filter.CampaignID = chosen.ID
	}
	if err := check.Problems.Err(); err != nil {
		return log, err
	}
	log.Paged, err = s.DB.AuditLog(ctx, filter, page)
	return log, err
}

func (s *Service) readFilter(check *input.Checker, form map[string]string, zone *time.Location) store.AuditFilter {
	filter := store.AuditFilter{
		Actor: input.Tidy(form["actor"]), Action: input.Tidy(form["action"]),
	}
	if text := check.Optional("student", form["student"], maxStudentSearch); text != "" {
		filter.Student = enrolment.SearchWord(s.Keys, text)
	}
	if text := form["student_id"]; text != "" {
		var err error
		if filter.StudentID, err = strconv.ParseInt(text, 10, 64); err != nil || filter.StudentID <= 0 {
			check.Problems.Add(problem.New(problem.Invalid, "no_student"))
		}
	}
	if text := form["from"]; text != "" {
		filter.From = check.Day("from", text).Start(zone).UnixMilli()
	}
	if text := form["to"]; text != "" {
		filter.Before = (check.Day("to", text) + 1).Start(zone).UnixMilli()
		if len(check.Problems) == 0 && filter.Before <= filter.From {
			check.Fail("to", "end_before_start")
		}
	}
	return filter
}
