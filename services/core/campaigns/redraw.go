package campaigns

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/storage/store"
)

// Redrawing describes how a change of divisions affects the tasks, awards and links tied to the old ones.
type Redrawing struct {
	Changes   []DivisionChange
	HasTasks  bool // some division, before or after, has tasks of its own
	HasAwards bool // some award is given in each division, and more than names change
}

// DivisionChange is what happens to one division. Old and new divisions are matched by name, or else by identical grades.
type DivisionChange struct {
	Kind DivisionChangeKind
	// Was is zero for a division that is added. For one that ends, Now is the division that its links lead to, if any.
	Was, Now  model.Division
	Tasks     int // how many tasks belong to the division
	Questions int // and how many questions of the bank
}

// DivisionChangeKind says how a division changes.
type DivisionChangeKind int

// The ways in which a division changes.
const (
	DivisionRegraded DivisionChangeKind = iota + 1
	DivisionRenamed
	DivisionEnded
	DivisionAdded
)

func planRedrawing(ctx context.Context, q store.Queries, before, after *model.Campaign) (Redrawing, error) {
	if slices.Equal(before.Divisions, after.Divisions) {
		return Redrawing{}, nil
	}
	tasks, err := q.CountTasks(ctx, before.ID)
	if err != nil {
		return Redrawing{}, fmt.Errorf("counting the divisions' tasks: %w", err)
	}
	tiers, err := q.Tiers(ctx, before.ID)
	if err != nil {
		return Redrawing{}, fmt.Errorf("reading the awards: %w", err)
	}
	bank, err := q.CountBankByDivision(ctx, before.ID)
	if err != nil {
		return Redrawing{}, fmt.Errorf("counting the divisions' questions: %w", err)
	}
	changes := divisionChanges(before.Divisions, after.Divisions, tasks, bank)
	hasTasks := func(division model.Division) bool { return tasks[division.Name] > 0 }
	byDivision := func(tier model.Tier) bool { return strings.HasSuffix(tier.Board, "/"+string(model.ByDivision)) }
	regroups := func(change DivisionChange) bool { return change.Kind != DivisionRenamed }
	return Redrawing{
		Changes:   changes,
		HasTasks:  slices.ContainsFunc(slices.Concat(before.Divisions, after.Divisions), hasTasks),
		HasAwards: slices.ContainsFunc(tiers, byDivision) && slices.ContainsFunc(changes, regroups),
	}, nil
}

// divisionChanges matches the old divisions with the new. tasks and bank count what is stored under each division name.
func divisionChanges(before, after model.Divisions, tasks, bank map[string]int) (changes []DivisionChange) {
	added := slices.DeleteFunc(slices.Clone(after), func(now model.Division) bool { return before.Named(now.Name) != 0 })
	for _, was := range before {
		change := DivisionChange{Was: was, Tasks: tasks[was.Name], Questions: bank[was.Name]}
		// A new name that already has tasks or questions is a former division returning, not a rename.
		renamed := slices.IndexFunc(added, func(now model.Division) bool {
			return now.Grades() == was.Grades() && tasks[now.Name]+bank[now.Name] == 0
		})
		switch number := after.Named(was.Name); {
		case slices.Contains(after, was):
			continue
		case number != 0:
			change.Kind, change.Now = DivisionRegraded, after[number-1]
		case renamed >= 0:
			change.Kind, change.Now = DivisionRenamed, added[renamed]
			added = slices.Delete(added, renamed, renamed+1)
		default:
			change.Kind, change.Now = DivisionEnded, heirOf(was, after)
		}
		changes = append(changes, change)
	}
	for _, now := range added {
		changes = append(changes, DivisionChange{Kind: DivisionAdded, Now: now, Tasks: tasks[now.Name], Questions: bank[now.Name]})
	}
	return changes
}

// heirOf returns the division that covers most of a former one's grades. It is zero if none covers any.
func heirOf(former model.Division, divisions model.Divisions) (heir model.Division) {
	most := 0
	for _, division := range divisions {
		if shared := min(former.To, division.To) - max(former.From, division.From) + 1; shared > most {
			heir, most = division, shared
		}
	}
	return heir
}

// rename lets the printed certificates of renamed divisions follow them.
func (r Redrawing) rename(certified model.CertifiedDivisions) model.CertifiedDivisions {
	for _, change := range r.Changes {
		if change.Kind == DivisionRenamed {
			certified = certified.Renamed(change.Was.Name, change.Now.Name)
		}
	}
	return certified
}

// redraw moves the tasks and questions of renamed divisions, and redirects the links of each old name to its successor.
func redraw(ctx context.Context, tx *store.Tx, campaignID int64, redrawing Redrawing) error {
	for _, change := range redrawing.Changes {
		if change.Kind == DivisionRenamed {
			if err := tx.RenameTaskDivision(ctx, campaignID, change.Was.Name, change.Now.Name); err != nil {
				return fmt.Errorf("renaming the division of tasks: %w", err)
			}
			if err := tx.RenameBankDivision(ctx, campaignID, change.Was.Name, change.Now.Name); err != nil {
				return fmt.Errorf("renaming the division of questions: %w", err)
			}
		}
		former := model.GroupName{By: model.ByDivision, Name: change.Was.Name}
		if err := tx.DropGroupRedirect(ctx, campaignID, former); err != nil {
			return err
		}
		if err := tx.RedirectGroup(ctx, campaignID, former, change.Now.Name); err != nil {
			return err
		}
	}
	return nil
}
