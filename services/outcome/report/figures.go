package report

import (
	"context"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/precompute"
	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// figures holds the counts by school from which all of a campaign's reports are summed. Nothing else is left after a purge, so its JSON is
// a stored format: fields may be added, but never changed.
type figures struct {
	Days    int           `json:"days"`  // days that have begun
	Ended   int           `json:"ended"` // days that have ended
	Badges  []model.Badge `json:"badges"`
	Rewards []prize       `json:"rewards"`
	Awards  []prize       `json:"awards"`
	Schools []school      `json:"schools"`
	Grants  []grant       `json:"grants,omitempty"`
}

// prize is a reward or an award.
type prize struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	Board string `json:"board,omitempty"`
}

type school struct {
	ID       int64  `json:"id"`
	Name     string `json:"name"`
	District string `json:"district"`

	Grades   map[int]counts  `json:"grades"`
	Late     model.Intake    `json:"late,omitempty"`    // the students who count only from a later day
	Vacant   model.Intake    `json:"vacant,omitempty"`  // the places that a lock keeps for students who have left
	Checkins []int64         `json:"checkins"`          // on each day
	Cohorts  map[int]cohort  `json:"cohorts"`           // by the day of the first check-in, from 0
	Runs     map[int]int64   `json:"runs"`              // students, by the length of their longest run
	Granted  map[int]int64   `json:"granted,omitempty"` // by day, from 0: the students who have it only by a grant
	Badges   map[int]int64   `json:"badges"`
	Claimed  map[int64]int64 `json:"claimed"`
	Handed   map[int64]int64 `json:"handed"`
	Won      map[int64]int64 `json:"won"`
}

func (s school) total() (sum counts) {
	for _, c := range s.Grades {
		sum = sum.plus(c)
	}
	return sum
}

// merged adds up several schools' counts.
func merged(schools []school, days int) school {
	if len(schools) == 1 {
		return schools[0]
	}
	sum := emptySchool(days)
	for _, s := range schools {
		for grade, c := range s.Grades {
			sum.Grades[grade] = sum.Grades[grade].plus(c)
		}
		for index, students := range s.Checkins {
			sum.Checkins[index] += students
		}
		for index, joined := range s.Cohorts {
			sum.Cohorts[index] = sum.Cohorts[index].plus(joined)
		}
		sum.Late, sum.Vacant = sum.Late.Plus(s.Late), sum.Vacant.Plus(s.Vacant)
		addTo(sum.Runs, s.Runs)
		addTo(sum.Granted, s.Granted)
		addTo(sum.Badges, s.Badges)
		addTo(sum.Claimed, s.Claimed)
		addTo(sum.Handed, s.Handed)
		addTo(sum.Won, s.Won)
	}
	return sum
}

func addTo[Key comparable](sums, more map[Key]int64) {
	for key, n := range more {
		sums[key] += n
	}
}

func emptySchool(days int) school {
	return school{
		Grades: map[int]counts{}, Checkins: make([]int64, days), Cohorts: map[int]cohort{}, Runs: map[int]int64{}, Badges: map[int]int64{},
		Claimed: map[int64]int64{}, Handed: map[int64]int64{}, Won: map[int64]int64{}, Granted: map[int]int64{},
	}
}

type counts struct {
	Enrolled     int64 `json:"enrolled"`
	SignedIn     int64 `json:"signed_in"`
	TookPart     int64 `json:"took_part"`
	Finished     int64 `json:"finished"`
	Checkins     int64 `json:"checkins"`
	OnDueDays    int64 `json:"on_due_days"`
	NotDue       int64 `json:"not_due"` // the days due before each student's arrival, less those of vacant places
	Recorded     int64 `json:"recorded"`
	RightAnswers int64 `json:"right_answers"`
	Minutes      int64 `json:"minutes"`
	OnlyGranted  int64 `json:"only_granted,omitempty"` // students with a granted day and no check-in
	Vacant       int64 `json:"vacant,omitempty"`       // places that a lock keeps
}

func (c counts) plus(o counts) counts {
	return counts{
		Enrolled:     c.Enrolled + o.Enrolled,
		SignedIn:     c.SignedIn + o.SignedIn,
		TookPart:     c.TookPart + o.TookPart,
		Finished:     c.Finished + o.Finished,
		Checkins:     c.Checkins + o.Checkins,
		OnDueDays:    c.OnDueDays + o.OnDueDays,
		NotDue:       c.NotDue + o.NotDue,
		Recorded:     c.Recorded + o.Recorded,
		RightAnswers: c.RightAnswers + o.RightAnswers,
		Minutes:      c.Minutes + o.Minutes,
		OnlyGranted:  c.OnlyGranted + o.OnlyGranted,
		Vacant:       c.Vacant + o.Vacant,
	}
}

// retentionDays are the days after a student's first check-in on which retention is measured.
var retentionDays = [...]int{1, 7, 14, 28}

// cohort is the students who first checked in on the same day, and how many of them checked in on each of the retentionDays.
type cohort struct {
	Students int64                     `json:"students"`
	Back     [len(retentionDays)]int64 `json:"back"`
}

func (c cohort) plus(o cohort) cohort {
	c.Students += o.Students
	for at, back := range o.Back {
		c.Back[at] += back
	}
	return c
}

func (s *Service) count(ctx context.Context, c *model.Campaign, walk precompute.Walk) (figures, error) {
	cutoff := c.LiveCutoff(s.Now())
	f := figures{Days: int(cutoff.Current - c.First + 1), Ended: int(cutoff.LastEnded - c.First + 1), Badges: badges.Of(c)}
	vacancies, err := s.DB.Vacancies(ctx, c)
	if err != nil {
		return f, fmt.Errorf("counting the vacant places: %w", err)
	}
	err = walk(func(read precompute.School) {
		counted := emptySchool(f.Days)
		counted.ID, counted.Name, counted.District = read.ID, read.Name, read.District
		for child := range read.Children {
			if child.CountsFrom <= c.Last {
				counted.add(c, child, scoring.Evaluate(c.Rules, model.ScoringEntries(child.Entries), cutoff))
			}
		}
		for grade, vacant := range vacancies[read.ID] {
			counted.addVacant(c, grade, vacant, cutoff)
		}
		f.Schools = append(f.Schools, counted)
	})
	if err != nil {
		return f, err
	}
	if f.Grants, err = standingGrants(ctx, s.DB.Queries, c); err != nil {
		return f, fmt.Errorf("listing the granted days: %w", err)
	}
	if err := f.countRewards(ctx, s.DB.Queries, c); err != nil {
		return f, fmt.Errorf("counting rewards: %w", err)
	}
	if err := f.countAwards(ctx, s.DB.Queries, c); err != nil {
		return f, fmt.Errorf("counting awards: %w", err)
	}
	return f, nil
}

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// withoutGrantedDays leaves granted days out of a history's check-ins. Its runs keep them.
func withoutGrantedDays(history scoring.History) scoring.History {
	history.Days = slices.Clone(history.Days)
	for i, day := range history.Days {
		if day.Granted {
			history.Days[i].Status = scoring.Missed
			history.CheckedDays--
		}
	}
	return history
}

// addVacant makes participation divide by places that hold no student.
func (s *school) addVacant(c *model.Campaign, grade int, vacant model.Intake, cutoff scoring.Cutoff) {
	s.Vacant = s.Vacant.Plus(vacant)
	if places := vacant.By(c.Last); places > 0 {
		s.Grades[grade] = s.Grades[grade].plus(counts{Vacant: places})
	}
	for day := c.First; day <= cutoff.Current; day++ {
		if places := vacant.By(day); places > 0 && !c.Excuses(day) {
			s.Grades[grade] = s.Grades[grade].plus(counts{NotDue: -places})
		}
	}
}

func (s *school) add(c *model.Campaign, child precompute.Child, history scoring.History) {
	album := badges.Collect(c, history, child.Entries, child.Readings)
	finished := history.CheckedDays >= c.FinisherDays()
	credited := history.CheckedDays > 0
	for index, day := range history.Days {
		if day.Granted {
			s.Granted[index]++
		}
	}
	history = withoutGrantedDays(history)
	own := counts{
		Enrolled: 1, SignedIn: oneIf(child.SignedInAt != 0), TookPart: oneIf(history.CheckedDays > 0),
		Finished: oneIf(finished), Checkins: int64(history.CheckedDays),
		OnDueDays:    history.Sum(c.Rules, scoring.Period{Span: scoring.Overall}).Days,
		RightAnswers: int64(album.RightAnswers), Minutes: int64(album.Minutes), OnlyGranted: oneIf(credited && history.CheckedDays == 0),
	}
	if child.CountsFrom > c.First {
		own.NotDue = c.DaysDue(scoring.Period{Span: scoring.Overall}, scoring.Cutoff{Current: child.CountsFrom - 1})
		s.Late = s.Late.Plus(model.Intake{{From: child.CountsFrom, Students: 1}})
	}
	for checkin := range child.Checkins(c.Rules) {
		own.Recorded += oneIf(checkin.Source == model.FromTeacher)
	}
	s.Grades[child.Grade] = s.Grades[child.Grade].plus(own)
	checkedIn := func(day scoring.DayResult) bool { return day.Status == scoring.CheckedIn }
	joined := slices.IndexFunc(history.Days, checkedIn)
	if joined < 0 {
		return
	}
	peers := s.Cohorts[joined]
	peers.Students++
	for index, day := range history.Days {
		s.Checkins[index] += oneIf(checkedIn(day))
		if at := slices.Index(retentionDays[:], index-joined); at >= 0 {
			peers.Back[at] += oneIf(checkedIn(day))
		}
	}
	s.Cohorts[joined] = peers
	s.Runs[history.LongestRun]++
	for index, badge := range album.Badges {
		s.Badges[index] += oneIf(badge.Earned)
	}
}

func (f *figures) countRewards(ctx context.Context, q store.Queries, c *model.Campaign) error {
	rewards, err := q.Rewards(ctx, c.ID)
	if err != nil {
		return err
	}
	for _, reward := range rewards {
		f.Rewards = append(f.Rewards, prize{ID: reward.ID, Title: reward.Title})
	}
	byName := map[string]school{}
	for _, s := range f.Schools {
		byName[s.Name] = s
	}
	all := store.ClaimFilter{Scope: model.Scope{CampaignID: c.ID}}
	return q.EachClaim(ctx, all, func(claim model.ClaimLine) error {
		if s, known := byName[claim.School]; known && claim.Status != model.ClaimCancelled && !claim.Disqualified {
			s.Claimed[claim.RewardID]++
			s.Handed[claim.RewardID] += oneIf(claim.Status == model.ClaimHandedOver)
		}
		return nil
	})
}

func (f *figures) countAwards(ctx context.Context, q store.Queries, c *model.Campaign) error {
	if !c.Final() {
		return nil
	}
	byID := map[int64]school{}
	for _, s := range f.Schools {
		byID[s.ID] = s
	}
	tiers, err := q.Tiers(ctx, c.ID)
	if err != nil {
		return err
	}
	for _, tier := range tiers {
		f.Awards = append(f.Awards, prize{ID: tier.ID, Title: tier.Title, Board: string(rankings.ParseAwardBoard(tier.Board).Kind)})
		winners, err := q.TierPlacings(ctx, c.ResultsID, tier.ID)
		if err != nil {
			return err
		}
		for _, winner := range winners {
			if s, known := byID[winner.SchoolID]; known {
				s.Won[tier.ID]++
			}
		}
	}
	return nil
}
