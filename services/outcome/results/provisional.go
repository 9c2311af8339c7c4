package results

import (
	"context"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

const namedPerQuery = 2000

// Prospect is an award that someone stands to win.
type Prospect struct {
	Cut  *Cut
	Tied bool // they are in a tie for its last places, which is yet to be settled
}

// ProvisionalWinner is a prospect with its holder's full name, for staff. A district's name is in School.
type ProvisionalWinner struct {
	Prospect
	model.NamedPlacing
}

// ShowsProvisional reports whether an actor may see the winners before they are final. The office may look before announcing them,
// unless the boards are held back.
func (s *Service) ShowsProvisional(actor access.Actor, campaign *model.Campaign) bool {
	stage := campaign.StageAt(s.Now())
	return stage == model.StageProvisional || stage == model.StageOver && actor.Administrator && campaign.Publishing == model.PublishLive
}

// ProvisionalWinners returns one page of the winners of a school, or of all schools in the actor's scope if schoolID is 0.
func (s *Service) ProvisionalWinners(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, page int,
) (model.Paged[ProvisionalWinner], error) {
	search, err := s.searchWinners(ctx, actor, campaign, schoolID)
	if err != nil {
		return model.Paged[ProvisionalWinner]{}, err
	}
	limit, skip := model.PageBounds(page)
	var winners []ProvisionalWinner
	err = s.eachProvisional(ctx, search, skip, func(w ProvisionalWinner) bool {
		winners = append(winners, w)
		return len(winners) < limit
	})
	return model.NewPaged(winners, page), err
}

// ExportProvisional writes all that ProvisionalWinners lists.
func (s *Service) ExportProvisional(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, out sheet.Writer,
) error {
	search, err := s.searchWinners(ctx, actor, campaign, schoolID)
	if err != nil {
		return err
	}
	entry := actor.AuditEntry(s.Now(), "export_provisional", campaign.ID, search.schools[search.schoolID].Name)
	if err := s.DB.Audit(ctx, entry); err != nil {
		return fmt.Errorf("auditing the export: %w", err)
	}
	out.Row("school", "class", "student_no", "name", "board", "award", "rank", "score", "days", "tied")
	return s.eachProvisional(ctx, search, 0, func(w ProvisionalWinner) bool {
		var tied string
		if w.Tied {
			tied = "yes"
		}
		award := w.Cut.Title
		if within := w.Cut.Within(); within != "" {
			award = within + " · " + award
		}
		rank, score, days := figureCells(w.Placing)
		out.Row(w.School, w.Class, w.Number, w.Name, string(w.Cut.AwardBoard.Kind), award, rank, score, days, tied)
		return true
	})
}

// figureCells returns a winner's figures for a spreadsheet. Those that had no part in the award are empty.
func figureCells(p model.Placing) (rank, score, days any) {
	rank, score, days = "", "", ""
	awardBoard := rankings.ParseAwardBoard(p.Board)
	if awardBoard.By == rankings.ByJudges {
		return rank, score, days
	}
	if p.Rank > 0 {
		rank = p.Rank
	}
	if awardBoard.Kind.Unit() == rankings.Student {
		days = p.Days
	}
	return rank, awardBoard.Kind.Credits(p.Score), days
}

// winnerSearch is the part of a roll that an actor asked for, and may see.
type winnerSearch struct {
	*roll
	scope    model.Scope
	schoolID int64
	schools  map[int64]model.School
}

func (s *Service) searchWinners(ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64) (winnerSearch, error) {
	scope, err := actor.Require(access.Teacher, campaign.ID)
	if err != nil {
		return winnerSearch{}, err
	}
	search := winnerSearch{scope: scope, schoolID: scope.SchoolID, schools: map[int64]model.School{}}
	if schoolID != 0 {
		if _, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaign.ID, schoolID); err != nil {
			return winnerSearch{}, err
		}
		search.schoolID = schoolID
	}
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return winnerSearch{}, err
	}
	if !s.ShowsProvisional(actor, campaign) {
		return winnerSearch{}, problem.New(problem.Conflict, "results_not_provisional")
	}
	schools, err := s.DB.Schools(ctx, campaign.ID)
	if err != nil {
		return winnerSearch{}, fmt.Errorf("loading the schools: %w", err)
	}
	for _, school := range schools {
		search.schools[school.ID] = school
	}
	view, err := s.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return winnerSearch{}, err
	}
	search.roll, err = s.roll(ctx, campaign, view)
	return search, err
}

// eachProvisional visits the winners by award, after skipping some, for as long as visit returns true.
func (s *Service) eachProvisional(ctx context.Context, search winnerSearch, skip int, visit func(ProvisionalWinner) bool) error {
	for i := range search.cuts {
		cut := &search.cuts[i]
		winners := search.staff[cut.key()]
		if search.schoolID == 0 { // all are in scope, so those who are skipped needn't be named
			skipped := min(skip, len(winners))
			winners, skip = winners[skipped:], skip-skipped
		} else {
			// A district's placing carries the ID of its first school, but isn't that school's award.
			winners = slices.DeleteFunc(slices.Clone(winners), func(w winner) bool {
				return w.schoolID != search.schoolID || cut.AwardBoard.Kind.Unit() == rankings.District
			})
		}
		for chunk := range slices.Chunk(winners, namedPerQuery) {
			named, err := s.nameInFull(ctx, search, cut, chunk)
			if err != nil {
				return err
			}
			skipped := min(skip, len(named))
			skip -= skipped
			for _, w := range named[skipped:] {
				if !visit(w) {
					return nil
				}
			}
		}
	}
	return nil
}

// nameInFull names the winners who are in the search's scope.
func (s *Service) nameInFull(ctx context.Context, search winnerSearch, cut *Cut, winners []winner) (named []ProvisionalWinner, err error) {
	unit := cut.AwardBoard.Kind.Unit()
	var students map[int64]model.Student
	if unit == rankings.Student {
		ids := make([]int64, len(winners))
		for i, w := range winners {
			ids[i] = w.memberID
		}
		if students, err = s.DB.StudentsByID(ctx, ids); err != nil {
			return nil, fmt.Errorf("loading the winners' names: %w", err)
		}
	}
	for _, w := range winners {
		p := model.NamedPlacing{Placing: w.placing(cut.AwardBoard), School: search.schools[w.schoolID].Name, Class: w.label}
		switch unit {
		case rankings.Student:
			student, found := students[w.memberID]
			if !found || student.Disqualified { // the boards have yet to follow
				continue
			}
			p.SchoolID, p.School, p.Class, p.Number, p.Name = student.SchoolID, student.School, student.Class, student.Number, student.Name
		case rankings.District:
			p.School = search.schools[w.schoolID].District
		}
		if search.scope.Holds(p.SchoolID, p.Class) {
			named = append(named, ProvisionalWinner{Prospect: Prospect{Cut: cut, Tied: w.tied}, NamedPlacing: p})
		}
	}
	return named, nil
}

// prospectsOf lists what a student stands to win.
func (r *roll) prospectsOf(studentID int64) (prospects []Prospect) {
	for i := range r.cuts {
		if tied, listed := r.students[r.cuts[i].key()][studentID]; listed {
			prospects = append(prospects, Prospect{Cut: &r.cuts[i], Tied: tied})
		}
	}
	return prospects
}
