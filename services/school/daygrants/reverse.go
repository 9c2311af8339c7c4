package daygrants

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Reversal is what taking a grant back would do to the students who still have its entry.
type Reversal struct {
	Grant     model.DayGrant
	Losers    int
	CheckedIn int // keep the day, by a check-in or a make-up of their own
	Covered   int // keep the day, since another grant stands for them

	seen   []model.DayGrant
	passed map[int64][]int64 // by student, the grants that passed them over
	chunks []bulk.DayGrants
}

// Find returns the ID of the grant that stands for a form's day and area.
func (s *Service) Find(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form) (int64, error) {
	wanted, err := s.read(ctx, actor, campaign, form)
	if err != nil {
		return 0, err
	}
	grants, err := grantsOn(ctx, s.DB.Queries, campaign.ID, wanted.Day)
	if err != nil {
		return 0, err
	}
	grant, found := standingFor(grants, wanted.Area)
	if !found {
		return 0, problem.New(problem.NotFound, "day_grant_none", "Date", wanted.Day.String())
	}
	return grant.ID, nil
}

// PreviewReversal says what Reverse would do, or why it would refuse.
func (s *Service) PreviewReversal(ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64) (r Reversal, err error) {
	grants, err := s.List(ctx, actor, campaign.ID)
	if err != nil {
		return r, err
	}
	at := slices.IndexFunc(grants, func(grant model.DayGrant) bool { return grant.ID == id })
	if at < 0 {
		return r, problem.New(problem.NotFound, "no_page")
	}
	r.Grant = grants[at]
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return r, err
	}
	if r.seen, err = s.settledGrants(ctx, campaign.ID, r.Grant.Day); err != nil {
		return r, err
	}
	if !slices.ContainsFunc(r.seen, func(grant model.DayGrant) bool { return grant.ID == id && grant.Stands() }) {
		return r, problem.New(problem.Conflict, "day_grant_reversed_already")
	}
	if r.passed, err = s.DB.PassedOver(ctx, campaign.ID, r.Grant.Day); err != nil {
		return r, fmt.Errorf("listing whom the day's grants passed over: %w", err)
	}
	students, err := s.DB.GranteesOf(ctx, r.Grant)
	if err != nil {
		return r, fmt.Errorf("listing the grant's students: %w", err)
	}
	err = s.eachDay(ctx, students, r.Grant.Day, r.add)
	return r, err
}

func (r *Reversal) add(student model.Grantee, day []model.Entry) {
	voids, after := model.VoidEntries(day), slices.Clip(day)
	for _, entry := range day {
		if r.Grant.Gave(entry) && !entry.VoidedIn(voids) {
			void := scoring.Entry{Day: entry.Day, Seq: len(after), Kind: scoring.Void, Voids: entry.Seq}
			after = append(after, model.Entry{Entry: void, Source: model.FromGrant})
		}
	}
	if len(after) == len(day) {
		return
	}
	chunk := r.chunkWithRoom()
	chunk.Taken.StudentIDs = append(chunk.Taken.StudentIDs, student.ID)
	// A later grant passed this student over, since they had the day already. It takes over now.
	heir := slices.IndexFunc(r.seen, func(other model.DayGrant) bool {
		return other.ID != r.Grant.ID && other.Stands() && (other.IsCity() || slices.Contains(r.passed[student.ID], other.ID))
	})
	inherits := heir >= 0 && ledger.Grantable(after) == ledger.Accepted
	if inherits {
		give(chunk, r.seen[heir].Mark, student.ID)
	}
	switch left := model.ScoringEntries(after); {
	case scoring.HasOwnCheckin(left):
		r.CheckedIn++
	case inherits || scoring.HasCheckin(left):
		r.Covered++
	default:
		r.Losers++
	}
}

func (r *Reversal) chunkWithRoom() *bulk.DayGrants {
	if len(r.chunks) == 0 || len(r.chunks[len(r.chunks)-1].Taken.StudentIDs) == studentsAtOnce {
		r.chunks = append(r.chunks, bulk.DayGrants{Taken: bulk.Grantees{Mark: r.Grant.Mark}})
	}
	return &r.chunks[len(r.chunks)-1]
}

func give(chunk *bulk.DayGrants, mark, studentID int64) {
	at := slices.IndexFunc(chunk.Given, func(given bulk.Grantees) bool { return given.Mark == mark })
	if at < 0 {
		at, chunk.Given = len(chunk.Given), append(chunk.Given, bulk.Grantees{Mark: mark})
	}
	chunk.Given[at].StudentIDs = append(chunk.Given[at].StudentIDs, studentID)
}

// Reverse voids a grant's own entries, and no others. The day can then be granted again.
func (s *Service) Reverse(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64, reason string, progress ledger.Progress,
) (r Reversal, err error) {
	err = replanning(func() error {
		if r, err = s.PreviewReversal(ctx, actor, campaign, id); err != nil {
			return err
		}
		var check input.Checker
		reversed := s.attribution(&check, actor, reason)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		return s.write(ctx, actor, change{
			grant: r.Grant, seen: r.seen, action: "reverse_day", reason: reversed.Reason, anywhere: true,
			count: r.Losers + r.CheckedIn + r.Covered, chunks: r.chunks,
			inStore: func(tx *store.Tx) error { return tx.ReverseDayGrant(ctx, id, reversed) },
		}, progress)
	})
	return r, err
}
