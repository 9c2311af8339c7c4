package site

import (
	"cmp"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/views"
)

// emptyBoard says why a board has no rows. Reasons that waiting won't mend come before those that it will.
func emptyBoard(p views.Page, board *rankings.Board) string {
	c, period := p.Campaign, board.Period
	today := c.Today(board.AsOf)
	ended := today > c.Last || period.Span != scoring.Overall && today > period.Last()
	frozen := c.FrozenOn(board.AsOf) && !ended
	switch {
	case c.Purged() && board.Kind == rankings.Students:
		return p.T("board.purged")
	case today < c.First && !frozen:
		return p.T("board.not_started", "Date", p.Date(c.First))
	case !board.HasEntrants:
		return noEntrants(p, board)
	case frozen:
		return p.T("board.empty_frozen")
	case period.First > today:
		return p.T("board.future")
	case board.Kind == rankings.Participation && c.DaysDue(period, scoring.Cutoff{Current: c.Nearest(today)}) == 0:
		return p.T("board.empty_excused")
	case !ended && (!board.Midnight.IsZero() || c.EffectivePublishing() == model.PublishDaily):
		return p.T("board.empty_until_midnight")
	default:
		return noScores(p, board, ended)
	}
}

// narrowedTo names what a board's filters leave, or is empty without filters.
func narrowedTo(board *rankings.Board) string {
	return joined(cmp.Or(board.SchoolName, board.District), board.Division)
}

// noEntrants explains a board that covers nobody whom it could rank.
func noEntrants(p views.Page, board *rankings.Board) string {
	switch unit := board.Kind.Unit(); {
	case board.HasTooSmall:
		return p.T("board.too_small_"+string(unit), "Number", board.Kind.Smallest(p.Campaign))
	case narrowedTo(board) != "":
		return p.T("board.nobody_enrolled_in", "Place", narrowedTo(board))
	case unit == rankings.District:
		return p.T("board.no_districts")
	default:
		return p.T("board.nobody_enrolled")
	}
}

// noScores explains a board that is up to date, and whose entrants have no score.
func noScores(p views.Page, board *rankings.Board, ended bool) string {
	switch place := narrowedTo(board); {
	case board.HasTooSmall:
		return p.T("board.empty_groups")
	case place != "" && ended:
		return p.T("board.empty_closed_in", "Place", place)
	case place != "":
		return p.T("board.empty_in", "Place", place)
	case ended:
		return p.T("board.empty_closed")
	default:
		return p.T("board.empty")
	}
}
