package rosters

import (
	"hash/maphash"

	"daka/services/domain/normalize"
)

// identity is equal for two rows of a file that can't be told apart.
type identity struct {
	seat
	name string
}

func (r Row) identity() identity {
	if r.numbered() {
		return identity{seat: r.seat()}
	}
	return identity{seat: r.seat(), name: normalize.Folded(r.Name)}
}

// withoutRepeats drops and reports each row that has the identity of an earlier row.
func (p *planner) withoutRepeats(rows []Row) []Row {
	// Hashes take a fifth of the memory that the identities would.
	seed := maphash.MakeSeed()
	seen := make(map[uint64]int, len(rows))
	kept := rows[:0]
	for _, row := range rows {
		hash := maphash.Comparable(seed, row.identity())
		at, repeated := seen[hash]
		if !repeated || kept[at].identity() != row.identity() {
			seen[hash] = len(kept)
			kept = append(kept, row)
			continue
		}
		other, message := kept[at], "number_repeated"
		if row.Number == "" {
			message = "name_repeated"
		}
		if other.Sheet != row.Sheet {
			message += "_in_sheet"
		}
		p.fail(row, message, "Other", other.Line, "OtherSheet", other.Sheet, "Number", row.Number, "Name", row.Name)
	}
	return kept
}

// refuseListedTwice reports a child who has a number on one sheet and none on another, as when one sheet lists the whole school.
func (p *planner) refuseListedTwice(rows []Row) {
	unnumbered := map[identity]Row{}
	for _, row := range rows {
		if row.Number == "" {
			unnumbered[row.nameInClass()] = row
		}
	}
	for i := 0; i < len(rows) && len(unnumbered) > 0; i++ {
		if twice, found := unnumbered[rows[i].nameInClass()]; found && twice.Sheet != rows[i].Sheet {
			p.fail(twice, "roster_listed_twice", "Name", twice.Name, "Other", rows[i].Line, "OtherSheet", rows[i].Sheet)
			delete(unnumbered, twice.nameInClass())
		}
	}
}
