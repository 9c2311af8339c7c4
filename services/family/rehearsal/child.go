package rehearsal

import (
	"context"
	"slices"
	"strconv"
	"time"

	"daka/services/activity/checkins"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// Words are the invented texts of a rehearsal, in its reader's language.
type Words struct {
	Name, School, Book string
	Sample             model.Task // stands in for a task that the actor may not read
}

// Child is the invented child on the rehearsed day. Each of its actions adds to Script.
type Child struct {
	Student  model.Student
	Campaign *model.Campaign // as it will be once it is public
	Script   Script
	Tasks    *tasks.Service
	// HiddenFrom is the first day whose task is a sample.
	HiddenFrom civil.Day
	Editor     bool

	day      civil.Day
	ledger   *ledger.Memory
	checkins *checkins.Service
	readings []model.Reading
}

// Open returns the child of a scene. On each earlier day they did what the script says or, if it says nothing, all that the day asked.
func (s *Service) Open(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, scene Scene, script Script, words Words,
) (*Child, error) {
	if err := actor.RequireAnyRole(campaign.ID); err != nil {
		return nil, err
	}
	if script.CampaignID != campaign.ID || script.Division != scene.Division {
		script = Script{CampaignID: campaign.ID, Division: scene.Division}
	}
	public := *campaign
	public.Draft = false
	c := &Child{Campaign: &public, Script: script}
	c.HiddenFrom, c.Editor = s.hiddenFrom(actor, campaign)
	c.Student = model.Student{ID: -1, CampaignID: campaign.ID, Name: words.Name, School: words.School, ConsentedAt: 1}
	if c.Editor { // everyone else always draws the same questions, since a pool may be used again on a later day
		c.Student.ID -= script.Seed
	}
	if scene.Division > 0 {
		c.Student.Grade = campaign.Divisions[scene.Division-1].From
	}
	c.ledger = &ledger.Memory{Now: c.Now}
	c.Tasks = s.Tasks.Rehearsing(tasks.Rehearsal{Ledger: c.ledger, HiddenFrom: c.HiddenFrom, Sample: words.Sample})
	c.checkins = &checkins.Service{Queue: c.ledger, Tasks: c.Tasks, Now: c.Now}
	for c.day = campaign.First; c.day <= scene.Day; c.day++ {
		if err := c.relive(ctx, script.Steps, c.day < scene.Day, words.Book); err != nil {
			return nil, err
		}
	}
	c.day, c.Script = scene.Day, script
	return c, nil
}

// relive repeats the steps of the current day, and invents a day that is over without any. It skips a step that an edit has outdated.
func (c *Child) relive(ctx context.Context, steps []Step, over bool, book string) error {
	invent := over && !c.Campaign.Excuses(c.day)
	for _, step := range steps {
		if step.Day != c.day {
			continue
		}
		invent = invent && step.Kind != missed
		err := c.repeat(ctx, step)
		if err != nil && !problem.Is(err, problem.Conflict) && !problem.Is(err, problem.Invalid) {
			return err
		}
	}
	if !invent || c.checkedIn(c.day) {
		return nil
	}
	answers, err := c.Tasks.RightAnswers(ctx, c.Campaign, c.Student)
	switch {
	case err != nil:
	case answers != nil:
		_, err = c.Tasks.Attempt(ctx, c.Campaign, c.Student, answers)
	default:
		_, err = c.checkins.Tap(ctx, c.Campaign, c.Student)
	}
	if c.Campaign.ReadingCap > 0 {
		const minutes = 20
		c.readings = append(c.readings, model.Reading{Day: c.day, Title: book, Minutes: min(minutes, c.Campaign.ReadingCap)})
	}
	return err
}

func (c *Child) repeat(ctx context.Context, step Step) (err error) {
	switch step.Kind {
	case tapped:
		_, err = c.Tap(ctx)
	case attempted:
		err = c.Attempt(ctx, step.answers())
	case noted:
		err = c.NoteReading(map[string]string{"book": step.Values[0], "minutes": step.Values[1]})
	case madeUp:
		_, err = c.MakeUp(ctx, step.Values[0])
	}
	return err
}

func (c *Child) checkedIn(day civil.Day) bool {
	return ledger.Once(c.ledger.Between(day, day)) == ledger.Already
}

// Now is the rehearsal's clock, which stands at the moment when its day opens.
func (c *Child) Now() time.Time { return c.day.At(c.Campaign.Opens, c.Campaign.Zone) }

// Progress returns the child's credits and badges. They have no rank, since they are on no board.
func (c *Child) Progress() students.Progress {
	return students.ProgressOf(c.Campaign, c.ledger.Entries, c.readings, c.Now())
}

// Tap presses the day's button.
func (c *Child) Tap(ctx context.Context) (ledger.Outcome, error) {
	outcome, err := c.checkins.Tap(ctx, c.Campaign, c.Student)
	if outcome == ledger.Accepted {
		c.Script.add(Step{Day: c.day, Kind: tapped})
	}
	return outcome, err
}

// Attempt answers the day's task.
func (c *Child) Attempt(ctx context.Context, answers tasks.Answers) error {
	outcome, err := c.Tasks.Attempt(ctx, c.Campaign, c.Student, answers)
	if outcome == ledger.Accepted {
		c.Script.add(attemptStep(c.day, answers))
	}
	return err
}

// NoteReading notes the day's book and minutes.
func (c *Child) NoteReading(form map[string]string) error {
	reading, err := students.ParseReading(c.Campaign, c.Student, form, c.Now())
	if err != nil {
		return err
	}
	if !c.checkedIn(c.day) {
		return problem.New(problem.Conflict, "reading_unchecked")
	}
	c.readings = append(slices.DeleteFunc(c.readings, func(old model.Reading) bool { return old.Day == c.day }), reading)
	c.Script.add(Step{Day: c.day, Kind: noted, Values: []string{reading.Title, strconv.Itoa(reading.Minutes)}})
	return nil
}

// MakeUp checks the child in for a missed day, and returns that day.
func (c *Child) MakeUp(ctx context.Context, date string) (civil.Day, error) {
	day, ok := civil.ParseDay(date)
	switch offer := checkins.OfferMakeUps(c.Campaign, c.ledger.Entries, c.Now()); {
	case ok && c.checkedIn(day):
		return day, nil
	case !ok || !slices.Contains(offer.Days, day):
		return 0, problem.New(problem.Invalid, "make_up_day")
	case offer.Left == 0:
		return 0, problem.New(problem.Conflict, "make_up_spent")
	}
	c.Script.add(Step{Day: c.day, Kind: madeUp, Values: []string{day.String()}})
	_, err := c.ledger.Append(ctx, c.Campaign.ID, ledger.Draft{Entry: checkins.MakeUpEntry(c.Campaign, c.Student, day)})
	return day, err
}
