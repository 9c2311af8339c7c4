package rankings

import (
	"context"
	"fmt"
	"slices"

	"daka/services/domain/model"
)

// unrankedAwards checks the stored winners by days against the ledger, and those of the judges against their picks.
func (c *finalCheck) unrankedAwards(ctx context.Context, tiers []model.Tier, stored, counted []model.Placing) error {
	barred, err := c.q.ResultBarred(ctx, c.campaign.ResultsID)
	if err != nil {
		return fmt.Errorf("loading the barred schools: %w", err)
	}
	picks, err := c.q.Picks(ctx, c.campaign.ID)
	if err != nil {
		return fmt.Errorf("loading the judges' picks: %w", err)
	}
	type key struct {
		board  string
		member int64
	}
	due := map[key]model.Placing{}
	for _, p := range UnrankedWinners(c.campaign, tiers, barred, counted, picks) {
		due[key{p.Board, p.MemberID}] = p
	}
	for _, p := range stored {
		want, found := due[key{p.Board, p.MemberID}]
		delete(due, key{p.Board, p.MemberID})
		// A class's pick lapses once all its students are deleted.
		unit := ParseAwardBoard(p.Board).Kind.Unit()
		if (found || unit != Class) && (p.TierID != want.TierID || p.Days != want.Days || p.Score != want.Score || p.Rank != 0) {
			c.differs("final results: wrong placing of %s %d on %s", unit, p.MemberID, p.Board)
		}
	}
	var missing []string
	for k := range due {
		if !c.campaign.Purged() { // a purge deletes placings before their students
			missing = append(missing, fmt.Sprintf("%d has no placing on %s", k.member, k.board))
		}
	}
	slices.Sort(missing)
	for _, line := range missing {
		c.differs("final results: %s", line)
	}
	return nil
}
