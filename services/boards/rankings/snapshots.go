package rankings

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// A closed period's scores are sealed in SQL, a row for each range of students' ids, so that a correction
// rewrites little, and a reader can draw each day's lots among all who tie.
const (
	shardStudents     = 1024
	snapshotsPerWrite = 100
	bytesPerWrite     = 512 << 10
)

func shardOf(studentID int64) int64 { return studentID / shardStudents }

// cell is one student in one seal. A student with nothing in the period has none.
type cell struct {
	id         int64
	group      boardstore.Group
	sum, ended scoring.Sum
}

func (p plan) cell(id int64, student scored, period scoring.Period) (cell, bool) {
	sum := student.days.Sum(p.campaign.Rules, period)
	ended := p.endedSum(student, period, sum)
	if sum == (scoring.Sum{}) && ended == sum {
		return cell{}, false
	}
	return cell{id: id, group: student.Group(), sum: sum, ended: ended}, true
}

// encodeCells stores ids as differences, which are small. The few ended sums that differ follow at the end.
func encodeCells(cells []cell) []byte {
	const usualCell = 6
	packed, last := boardstore.Pack(make([]byte, 0, usualCell*len(cells)), int64(len(cells))), cell{}
	for _, c := range cells {
		packed = boardstore.Pack(packed, c.id-last.id, c.group.School-last.group.School, c.group.Class-last.group.Class, c.sum.Credits, c.sum.Days)
		last = c
	}
	for i, c := range cells {
		if c.ended != c.sum {
			packed = boardstore.Pack(packed, int64(i), c.ended.Credits, c.ended.Days)
		}
	}
	return packed
}

func decodeCells(packed []byte) ([]cell, error) {
	if packed == nil {
		return nil, nil
	}
	u, last := boardstore.Unpacker{Rest: packed}, cell{}
	cells := make([]cell, u.Length())
	for i := range cells {
		last = cell{
			id: last.id + u.Number(), group: boardstore.Group{School: last.group.School + u.Number(), Class: last.group.Class + u.Number()},
			sum: u.Sum(),
		}
		last.ended = last.sum
		cells[i] = last
	}
	for len(u.Rest) > 0 && u.Err == nil {
		at := u.Number()
		if at < 0 || at >= int64(len(cells)) {
			return nil, boardstore.ErrDamaged
		}
		cells[at].ended = u.Sum()
	}
	return cells, u.Err
}

func (p plan) snapshotSet() store.SnapshotSet {
	return store.SnapshotSet{Campaign: p.campaign.ID, Generation: p.Sealed}
}

// sealer writes the seals of some periods, from students who come by id.
type sealer struct {
	plan
	periods          []scoring.Period
	pacer            *store.Pacer
	fence            boardstore.Head // the version that SQL must still be at
	keepsCheckpoints bool

	shard             int64
	cells             [][]cell // by period
	packedCheckpoints []byte
	waiting           []store.PeriodSnapshot
	bytes             int
}

func (k *Updater) newSealer(p plan, periods []scoring.Period, fence boardstore.Head) *sealer {
	return &sealer{plan: p, periods: periods, pacer: k.DB.Pacer(), fence: fence, cells: make([][]cell, len(periods))}
}

func (s *sealer) withCheckpoints() *sealer {
	s.keepsCheckpoints, s.packedCheckpoints = true, []byte{}
	return s
}

func (s *sealer) add(ctx context.Context, id int64, student scored) (err error) {
	if shardOf(id) != s.shard {
		if s.closeShard(); s.bytes >= bytesPerWrite {
			err = s.write(ctx, nil)
		}
		s.shard = shardOf(id)
	}
	if s.keepsCheckpoints {
		s.packedCheckpoints = packCheckpoint(s.packedCheckpoints, id, student.Extra)
	}
	for i, period := range s.periods {
		if c, took := s.cell(id, student, period); took {
			s.cells[i] = append(s.cells[i], c)
		}
	}
	return err
}

func (s *sealer) closeShard() {
	for i, cells := range s.cells {
		if len(cells) > 0 {
			s.queue(s.periods[i].String(), encodeCells(cells))
			s.cells[i] = cells[:0]
		}
	}
	if s.keepsCheckpoints { // even if empty, it replaces yesterday's
		s.queue(checkpointsPeriod, s.packedCheckpoints)
		s.packedCheckpoints = make([]byte, 0, len(s.packedCheckpoints))
	}
}

func (s *sealer) queue(period string, packed []byte) {
	s.waiting, s.bytes = append(s.waiting, store.PeriodSnapshot{Period: period, Shard: s.shard, Scores: packed}), s.bytes+len(packed)
}

// finish writes the rest, in one transaction with more.
func (s *sealer) finish(ctx context.Context, more func(*store.Tx) error) error {
	s.closeShard()
	return s.write(ctx, more)
}

func (s *sealer) write(ctx context.Context, more func(*store.Tx) error) error {
	snapshots := s.waiting
	s.waiting, s.bytes = nil, 0
	return s.pacer.Write(ctx, func(tx *store.Tx) error {
		if err := holdAt(ctx, tx, s.fence); err != nil {
			return err
		}
		if err := tx.SaveSnapshots(ctx, s.snapshotSet(), snapshots); err != nil || more == nil {
			return err
		}
		return more(tx)
	})
}

// dropSnapshotsBefore deletes those of earlier rebuilds, in short transactions.
func (k *Updater) dropSnapshotsBefore(ctx context.Context, kept store.SnapshotSet) (err error) {
	for pacer, left := k.DB.Pacer(), true; left && err == nil; {
		err = pacer.Write(ctx, func(tx *store.Tx) (err error) {
			left, err = tx.DropSnapshotsBefore(ctx, kept, snapshotsPerWrite)
			return err
		})
	}
	return err
}

// correction is what a student now has, and the first day on which that may differ from the seals.
type correction struct {
	scored
	from civil.Day
}

// checkSnapshots calls visit with each seal that some students are in, as it should be, and with those of them whom it had wrong.
func (k *Updater) checkSnapshots(ctx context.Context, p plan, students map[int64]correction, visit func(store.PeriodSnapshot, []int64)) error {
	for _, period := range p.closed {
		byShard := map[int64][]int64{}
		for id, student := range students {
			if student.from <= period.Last() {
				byShard[shardOf(id)] = append(byShard[shardOf(id)], id)
			}
		}
		if len(byShard) == 0 {
			continue
		}
		stored, err := k.DB.Snapshots(ctx, p.snapshotSet(), period.String(), slices.Collect(maps.Keys(byShard)))
		if err != nil {
			return err
		}
		for shard, ids := range byShard {
			snapshot := store.PeriodSnapshot{Period: period.String(), Shard: shard}
			if at := slices.IndexFunc(stored, func(other store.PeriodSnapshot) bool { return other.Shard == shard }); at >= 0 {
				snapshot = stored[at]
			}
			cells, err := decodeCells(snapshot.Scores)
			if err != nil {
				return err
			}
			var wrong []int64
			for _, id := range ids {
				var changed bool
				right, _ := p.cell(id, students[id].scored, period)
				if cells, changed = withCell(cells, id, right); changed {
					wrong = append(wrong, id)
				}
			}
			if len(wrong) > 0 {
				snapshot.Scores = encodeCells(cells)
			}
			visit(snapshot, wrong)
		}
	}
	return nil
}

// withCell sets a student's cell, or removes it if that is zero.
func withCell(cells []cell, id int64, right cell) (_ []cell, changed bool) {
	at, found := slices.BinarySearchFunc(cells, id, func(c cell, id int64) int { return cmp.Compare(c.id, id) })
	switch {
	case found && right == cell{}:
		return slices.Delete(cells, at, at+1), true
	case found:
		changed, cells[at] = cells[at] != right, right
		return cells, changed
	case right == cell{}:
		return cells, false
	default:
		return slices.Insert(cells, at, right), true
	}
}

// reseal corrects the closed periods, and returns head with a basis that tells readers which.
func (k *Updater) reseal(ctx context.Context, p plan, head boardstore.Head, students map[int64]correction) (boardstore.Head, error) {
	stored, next := basisOf(head), head.Sequence+1
	if stored.Corrected == nil {
		stored.Corrected = map[string]int64{}
	}
	if err := k.dropCheckpoints(ctx, p, head, slices.Collect(maps.Keys(students))); err != nil {
		return head, err
	}
	var snapshots []store.PeriodSnapshot
	err := k.checkSnapshots(ctx, p, students, func(snapshot store.PeriodSnapshot, wrong []int64) {
		if len(wrong) > 0 {
			snapshot.Sequence = next
			snapshots = append(snapshots, snapshot)
		}
		// So too if a writer corrected it and died before it told anyone.
		if snapshot.Sequence == next {
			stored.Corrected[snapshot.Period] = next
		}
	})
	writer := k.newSealer(p, nil, head)
	for batch := range slices.Chunk(snapshots, snapshotsPerWrite) {
		if writer.waiting = batch; err == nil {
			err = writer.write(ctx, nil)
		}
	}
	head.Basis = stored.encode()
	return head, err
}
