package rosters

import (
	"context"
	"fmt"

	"daka/services/domain/model"
	"daka/services/storage/store"
)

// Handover is a class that an import continues under a new label. Its teachers follow the students to the new class.
type Handover struct {
	From    model.Class
	School  string
	To      string
	Emptied bool // nobody stays behind, so the old class ends
}

// Handovers lists the classes that the file no longer names, and most of whose students it moves to one new class.
func (p Plan) Handovers() []Handover {
	isNew, listed := map[place]bool{}, map[place]bool{}
	for _, class := range p.Classes {
		at := place{school: class.School, class: class.Class}
		isNew[at] = class.New
		listed[at] = true
	}
	type route struct{ from, to place }
	var routes []route
	counts, schoolIDs := map[route]int{}, map[string]int64{}
	for _, m := range p.Moved {
		way := route{from: m.Was.place(), to: m.place()}
		if m.changesSchool() || listed[way.from] || !isNew[way.to] || way.to.class == "" {
			continue
		}
		counts[way]++
		if counts[way] == 1 {
			routes = append(routes, way)
			schoolIDs[m.School] = m.Was.SchoolID
		}
	}
	var handovers []Handover
	for _, way := range routes {
		from, found := p.storedClasses[schoolIDs[way.from.school]].Find(way.from.class)
		if moved := counts[way]; found && from.Label != "" && moved > 1 && 2*moved > from.Students {
			handovers = append(handovers, Handover{From: from, School: way.to.school, To: way.to.class, Emptied: moved == from.Students})
		}
	}
	return handovers
}

func (p Plan) handOver(ctx context.Context, tx *store.Tx) error {
	for _, handover := range p.Handovers() {
		into, err := tx.ShareTeachers(ctx, handover.From, handover.To)
		if err != nil {
			return fmt.Errorf("sharing the teachers of %s: %w", handover.From.Label, err)
		}
		if !handover.Emptied {
			continue
		}
		if err := tx.MergeClasses(ctx, handover.From, into); err != nil {
			return fmt.Errorf("merging the class %s: %w", handover.From.Label, err)
		}
	}
	return nil
}
