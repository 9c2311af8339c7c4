package rankings

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// VerifyResults checks a campaign's final results against its ledger, and its placings against its tables. It allows for
// students who have been deleted or purged since, and so are only in the results.
func (u *Updater) VerifyResults(ctx context.Context, campaignID int64) (report Verification, err error) {
	campaign, err := u.DB.Campaign(ctx, campaignID)
	if err != nil {
		return report, err
	}
	if !campaign.Final() {
		return report, nil
	}
	if err := upgradeResults(ctx, u.DB, &campaign); err != nil {
		return report, err
	}
	err = u.DB.Read(ctx, func(q store.Queries) (err error) {
		if campaign, err = q.Campaign(ctx, campaignID); err != nil {
			return err
		}
		if !campaign.Final() {
			return nil // reopened meanwhile
		}
		check := finalCheck{q: q, campaign: &campaign, stored: finalBoards(&campaign), Verification: &report}
		return check.run(ctx)
	})
	return report, err
}

type finalCheck struct {
	*Verification
	q         store.Queries
	campaign  *model.Campaign
	stored    *storedBoards
	directory *directory
	deleted   int64
}

func (c *finalCheck) run(ctx context.Context) (err error) {
	if c.directory, err = loadDirectory(ctx, c.q, c.campaign, directoryVersion{storedBefore: c.stored.Cutoff.StoredBefore}); err != nil {
		return err
	}
	var counted ComputedBoards
	if !c.campaign.Purged() {
		if counted, err = ComputeFinal(ctx, c.q, *c.campaign, c.stored.AsOf); err != nil {
			return err
		}
	}
	if err := c.placings(ctx, counted.Placings); err != nil {
		return err
	}
	for _, table := range counted.Tables {
		if err := c.table(ctx, table); err != nil {
			return err
		}
	}
	if !c.campaign.Purged() {
		c.compared("the %d tables of the final results with the ledger", len(counted.Tables))
	}
	return nil
}

func (c *finalCheck) placings(ctx context.Context, counted []model.Placing) error {
	overall := string(scoring.Overall)
	parts, _, err := finalParts(ctx, c.q, c.campaign, overall)
	if err != nil {
		return err
	}
	boards := OverallBoards{table: newTable(c.campaign, c.directory, overall, c.stored.slot(overall, parts))}
	students := map[int64]model.Placing{}
	for _, placing := range counted {
		if placing.Board == string(Students) {
			students[placing.MemberID] = placing
		}
	}
	placings, winners := 0, map[int64]int64{}
	var unranked []model.Placing
	err = c.q.EachPlacing(ctx, c.campaign.ResultsID, func(p model.NamedPlacing) error {
		placings++
		winners[p.TierID]++
		awardBoard := ParseAwardBoard(p.Board)
		if !awardBoard.Ranks() {
			if awardBoard.Kind.Unit() != Student || p.Name != "" && !c.campaign.Purged() {
				unranked = append(unranked, p.Placing)
			}
			return nil
		}
		ranked := boards.table.ranking(boards.Query(awardBoard))
		right := p.Rank == ranked.histogram.Rank(p.Score)
		switch want := students[p.MemberID]; {
		case awardBoard.Kind.Unit() != Student:
			right = right && p.Score == ranked.scores[p.MemberID]
		case awardBoard.By != "" || c.campaign.Purged():
		case p.Name == "":
			c.deleted++
		default:
			delete(students, p.MemberID)
			right = right && p.Score == want.Score && p.Days == want.Days && p.SchoolID == want.SchoolID
		}
		if !right {
			c.differs("final results: wrong placing of %s %d on %s", awardBoard.Kind.Unit(), p.MemberID, p.Board)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("reading the placings: %w", err)
	}
	for _, id := range slices.Sorted(maps.Keys(students)) {
		c.differs("final results: student %d has no placing", id)
	}
	tiers, err := c.q.Tiers(ctx, c.campaign.ID)
	if err != nil {
		return fmt.Errorf("loading the award tiers: %w", err)
	}
	for _, tier := range tiers {
		if winners[tier.ID] != tier.Winners && !c.campaign.Purged() {
			c.differs("final results: %s has %d winners, not %d", tier.Title, winners[tier.ID], tier.Winners)
		}
	}
	if err := c.unrankedAwards(ctx, tiers, unranked, counted); err != nil {
		return err
	}
	c.compared("the %d placings of the final results with their tables and awards", placings)
	return nil
}

func (c *finalCheck) table(ctx context.Context, table store.ResultTable) error {
	name := "final results of " + table.Slot
	parts, stored, err := finalParts(ctx, c.q, c.campaign, table.Slot)
	if errors.Is(err, boardstore.ErrDamaged) {
		c.differs("%s: %v", name, err)
		return nil
	}
	if err != nil {
		return err
	}
	counted, err := partsOf(table, 0)
	if err != nil {
		return err
	}
	whole := parts.Merged()
	if !maps.Equal(stored.Holders, whole.Holders) || !maps.Equal(stored.Schools, whole.SchoolCredits()) {
		c.differs("%s: the parts don't add up to the whole", name)
	}
	if c.deleted == 0 {
		renamed := boardstore.Parts{}
		for name, part := range parts {
			renamed[c.directory.areaOfPart(name).part()] = part
		}
		c.compareParts(name, renamed, counted, campaigns.MaxBoardRows)
	} else if all := counted.Merged(); !holdsAll(whole, all) || whole.Total()-all.Total() > c.deleted {
		c.differs("%s: more differs from the ledger than deletions explain", name)
	}
	return nil
}

func holdsAll(stored, counted boardstore.Part) bool {
	for score, count := range counted.Holders {
		if stored.Holders[score] < count {
			return false
		}
	}
	for group, sum := range counted.Groups {
		if has := stored.Groups[group]; has.Credits < sum.Credits || has.Days < sum.Days {
			return false
		}
	}
	return true
}
