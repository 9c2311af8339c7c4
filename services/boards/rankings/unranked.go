package rankings

import (
	"slices"

	"daka/services/domain/model"
)

// Awards by days and by judges have award boards of their own, on which nobody has a rank. All awards by days share one, so that
// nobody wins two. Each of the judges' awards has one to itself.
const (
	ByDays   model.Grouping = "days"
	ByJudges model.Grouping = "judges"
)

// Ranks reports whether the award board is a ranking.
func (a AwardBoard) Ranks() bool { return a.By != ByDays && a.By != ByJudges }

// AwardBoardOf returns the award board of a tier. For districts or divisions it has no Group: see OverallBoards.Each.
func AwardBoardOf(tier model.Tier) AwardBoard {
	awardBoard := ParseAwardBoard(tier.Board)
	if awardBoard.By == ByJudges {
		awardBoard.Group = tier.Bound
	}
	return awardBoard
}

// UnrankedWinners returns the placings of those who win by days, among the students in city, and of those whom judges picked.
// The tiers must be in the store's order, highest first.
func UnrankedWinners(
	campaign *model.Campaign, tiers []model.Tier, barred model.Barred, city []model.Placing, picks []model.Pick,
) (winners []model.Placing) {
	levels := slices.DeleteFunc(slices.Clone(tiers), func(tier model.Tier) bool { return tier.Measure != model.ByDays })
	for _, p := range city {
		level := slices.IndexFunc(levels, func(tier model.Tier) bool { return int64(p.Days) >= tier.Bound })
		if level >= 0 && p.Board == string(Students) && !slices.Contains(barred.Schools, p.SchoolID) {
			winners = append(winners, model.Placing{
				Board: levels[level].Board, TierID: levels[level].ID, MemberID: p.MemberID, SchoolID: p.SchoolID,
				Score: p.Score, Days: p.Days, Division: p.Division,
			})
		}
	}
	for _, tier := range tiers {
		awardBoard := AwardBoardOf(tier)
		for _, pick := range picks {
			if pick.TierID != tier.ID || !pick.Wins(barred) {
				continue
			}
			p := model.Placing{Board: awardBoard.String(), TierID: tier.ID, MemberID: pick.MemberID, SchoolID: pick.SchoolID}
			switch awardBoard.Kind.Unit() {
			case Student:
				p.Division = campaign.Divisions.Of(pick.Grade)
			case Class:
				p.Label = pick.Class
			}
			winners = append(winners, p)
		}
	}
	return winners
}
