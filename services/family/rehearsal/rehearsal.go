// Package rehearsal lets staff live any day of a campaign as an invented child. Service.Open replays the child's days through the real
// use cases, on a ledger in memory and a clock of its own, so nothing is stored. Start there.
package rehearsal

import (
	"math"
	"math/rand/v2"
	"time"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// Service opens rehearsals.
type Service struct {
	Tasks *tasks.Service
	Now   func() time.Time
}

// Scene is the day and the division that are rehearsed.
type Scene struct {
	Day      civil.Day
	Division int // 0 for none
}

// Days returns the first and last day that can be rehearsed. They lie just outside the campaign, to show its eve and the last review.
func Days(campaign *model.Campaign) (first, last civil.Day) {
	return campaign.First - 1, campaign.Last + 1
}

// Scene reads a date and a division's number. They default to the campaign's day that is nearest to today, and its first division.
func (s *Service) Scene(actor access.Actor, campaign *model.Campaign, date, division string) (Scene, error) {
	if err := actor.RequireAnyRole(campaign.ID); err != nil {
		return Scene{}, err
	}
	scene := Scene{Day: min(max(campaign.Today(s.Now()), campaign.First), campaign.Last), Division: min(len(campaign.Divisions), 1)}
	if date != "" {
		day, ok := civil.ParseDay(date)
		if first, last := Days(campaign); !ok || day < first || day > last {
			return Scene{}, problem.New(problem.NotFound, "task_no_day", "First", campaign.First.String(), "Last", campaign.Last.String())
		}
		scene.Day = day
	}
	if division != "" {
		var check input.Checker
		if scene.Division = check.Number("division", division, 0, len(campaign.Divisions)); len(check.Problems) > 0 {
			return Scene{}, problem.New(problem.NotFound, "no_division")
		}
	}
	return scene, nil
}

// NewScript returns the script of a child who has yet to do anything in a scene, and who may have missed the day before it.
func NewScript(campaign *model.Campaign, scene Scene, missedYesterday bool) Script {
	script := Script{CampaignID: campaign.ID, Division: scene.Division, Seed: rand.Int64N(math.MaxInt32)}
	if missedYesterday {
		script.add(Step{Day: scene.Day - 1, Kind: missed})
	}
	return script
}

// hiddenFrom returns the first day whose task the actor may not read. Only editors read a task before its day has ended: anyone else could
// pass on its questions, or find its answers by rehearsing again.
func (s *Service) hiddenFrom(actor access.Actor, campaign *model.Campaign) (day civil.Day, editor bool) {
	switch {
	case actor.RequireCampaignRole(model.Editor, campaign.ID) == nil:
		return math.MaxInt32, true
	case campaign.Draft:
		return campaign.First, false
	default:
		return campaign.Today(s.Now()), false
	}
}
