package partners

import (
	"cmp"
	"context"

	"daka/services/boards/rankings"
	"daka/services/boards/statistics"
	"daka/services/core/access"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/boardstore"
)

const (
	defaultNeighbours = "5"
	maxNeighbours     = 50
)

// Rank is one student's place on a published board.
type Rank struct {
	rankings.Place
	StudentID  int64
	Neighbours []rankings.Row // including the student's own row; empty for a past period
}

// Rank returns a student's place, with as many rows around it as neighbours asks for. A partner belongs to no school, so
// unless the students' board is public it learns only the score.
func (s *Service) Rank(
	ctx context.Context, partner Partner, view rankings.View, period scoring.Period, who Who, neighbours string,
) (Rank, error) {
	var check input.Checker
	count := check.Number("neighbours", cmp.Or(neighbours, defaultNeighbours), 0, maxNeighbours)
	if err := check.Problems.Err(); err != nil {
		return Rank{}, err
	}
	students, err := (&finder{service: s, campaignID: partner.campaign.ID}).find(ctx, who)
	switch {
	case err != nil:
		return Rank{}, err
	case len(students) == 0:
		return Rank{}, problem.New(problem.NotFound, "partner_unknown_student")
	case len(students) > 1:
		return Rank{}, problem.InField("class", "partner_ambiguous_student")
	}
	rank := Rank{StudentID: students[0].ID}
	if rank.Place, err = view.Place(ctx, rank.StudentID, period); err != nil {
		return Rank{}, err
	}
	if !rankings.Students.Public(partner.campaign) {
		rank.Place = rankings.Place{Score: rank.Score}
	}
	if students[0].Disqualified { // the boards may still list the student for a moment
		rank.Place = rankings.Place{Total: rank.Total}
		return rank, nil
	}
	if count == 0 {
		return rank, nil
	}
	rank.Neighbours, err = view.Neighbours(ctx, boardstore.Member{ID: rank.StudentID, Score: rank.Score}, period, count)
	return rank, err
}

// DailyCounts counts the whole campaign's check-ins from one date to another. Either may be empty.
func (s *Service) DailyCounts(ctx context.Context, partner Partner, from, to string) (statistics.Report, error) {
	// The partner's key is the permission: a Partner exists only for the key's own campaign.
	return s.Statistics.Report(ctx, access.Operator(), partner.campaign, statistics.Form{"from": from, "to": to})
}
