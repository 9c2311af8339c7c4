package today

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
)

// Checks holds what an administrator should know before publishing a draft. None of it prevents publishing.
type Checks struct {
	DaysGone        int         // that have ended unpublished, and that every student would have missed
	DaysWithoutTask []civil.Day // from today on
	Ungraded        int         // classes that have students, but no grade
	UngradedSchool  int64       // a school that has such a class
	NoAddress       bool        // the site has not been served at an address that families can reach
	NoBackups       bool
}

// Checks runs the checklist for publishing.
func (s *Service) Checks(ctx context.Context, actor access.Actor, campaign *model.Campaign) (*Checks, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	site, err := s.db.Installation(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the site's address: %w", err)
	}
	checks := &Checks{
		NoAddress: site.BaseURL == "" || input.ReachOf(site.BaseURL) != input.Anywhere,
		NoBackups: s.catalog.Site().BackupsKeptFor == 0,
	}
	withTask, err := s.db.TaskDays(ctx, campaign.ID)
	if err != nil {
		return nil, fmt.Errorf("listing the days with a task: %w", err)
	}
	today := campaign.Today(s.now())
	for day := campaign.First; day <= campaign.Last; day++ {
		switch {
		case campaign.Excuses(day):
		case day < today:
			checks.DaysGone++
		case !slices.Contains(withTask, day):
			checks.DaysWithoutTask = append(checks.DaysWithoutTask, day)
		}
	}
	bySchool, err := s.db.ClassesBySchool(ctx, model.Scope{CampaignID: campaign.ID})
	if err != nil {
		return nil, fmt.Errorf("listing the classes: %w", err)
	}
	for schoolID, classes := range bySchool {
		for _, class := range classes {
			if class.Grade == 0 && class.Students > 0 {
				checks.Ungraded++
				checks.UngradedSchool = max(checks.UngradedSchool, schoolID)
			}
		}
	}
	return checks, nil
}
