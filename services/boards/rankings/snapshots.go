package rankings

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// A period snapshot holds every student's score in a closed period, in SQL. It has one row for each shard (a range of
// student IDs), so that a correction rewrites little. It keeps all students, not only the leaders, since the order of ties
// changes daily.
const (
	shardStudents     = 1024
	snapshotsPerWrite = 100
	bytesPerWrite     = 512 << 10
)

func shardOf(studentID int64) int64 { return studentID / shardStudents }

// cell is one student's entry in a period snapshot. A student with nothing in the period has none.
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

// encodeCells stores each ID as the difference from the previous cell's, which is small. The few ended sums that differ from
// the whole sums follow at the end. dayTally reads this format too.
func encodeCells(cells []cell) []byte {
	const usualCell = 6
	packed, last := boardstore.Pack(make([]byte, 0, usualCell*len(cells)), int64(len(cells))), cell{}
	for _, c := range cells {
		packed = boardstore.Pack(packed,
			c.id-last.id, c.group.School-last.group.School, c.group.Class-last.group.Class, c.sum.Credits, c.sum.Days)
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
	return store.SnapshotSet{Campaign: p.campaign.ID, Generation: p.SnapshotGeneration}
}

// snapshotWriter writes the snapshots of some periods, and optionally checkpoints. Students must be added in order of ID.
type snapshotWriter struct {
	plan
	periods          []scoring.Period
	pacer            *store.Pacer
	fence            boardstore.Head // the fencing token: a write fails if SQL has recorded a later version
	keepsCheckpoints bool

	shard             int64
	cells             [][]cell // by period
	packedCheckpoints []byte
	waiting           []store.PeriodSnapshot
	bytes             int
}

func (u *Updater) newSnapshotWriter(p plan, periods []scoring.Period, fence boardstore.Head) *snapshotWriter {
	return &snapshotWriter{plan: p, periods: periods, pacer: u.DB.Pacer(), fence: fence, cells: make([][]cell, len(periods))}
}

func (w *snapshotWriter) withCheckpoints() *snapshotWriter {
	w.keepsCheckpoints = true
	w.packedCheckpoints = []byte{}
	return w
}

func (w *snapshotWriter) add(ctx context.Context, id int64, student scored) error {
	if shardOf(id) != w.shard {
		w.closeShard()
		if w.bytes >= bytesPerWrite {
			if err := w.write(ctx, nil); err != nil {
				return err
			}
		}
		w.shard = shardOf(id)
	}
	if w.keepsCheckpoints {
		w.packedCheckpoints = packCheckpoint(w.packedCheckpoints, id, student.Extra)
	}
	for i, period := range w.periods {
		if c, ok := w.cell(id, student, period); ok {
			w.cells[i] = append(w.cells[i], c)
		}
	}
	return nil
}

func (w *snapshotWriter) closeShard() {
	for i, cells := range w.cells {
		if len(cells) > 0 {
			w.queue(w.periods[i].String(), encodeCells(cells))
			w.cells[i] = cells[:0]
		}
	}
	if w.keepsCheckpoints { // even an empty row is written, to replace yesterday's
		w.queue(checkpointsPeriod, w.packedCheckpoints)
		w.packedCheckpoints = make([]byte, 0, len(w.packedCheckpoints))
	}
}

func (w *snapshotWriter) queue(period string, packed []byte) {
	w.waiting = append(w.waiting, store.PeriodSnapshot{Period: period, Shard: w.shard, Scores: packed})
	w.bytes += len(packed)
}

// finish writes the remaining rows, and calls more in the same transaction.
func (w *snapshotWriter) finish(ctx context.Context, more func(*store.Tx) error) error {
	w.closeShard()
	return w.write(ctx, more)
}

func (w *snapshotWriter) write(ctx context.Context, more func(*store.Tx) error) error {
	snapshots := w.waiting
	w.waiting, w.bytes = nil, 0
	return w.pacer.Write(ctx, func(tx *store.Tx) error {
		if err := fenceAt(ctx, tx, w.fence); err != nil {
			return err
		}
		if err := tx.SaveSnapshots(ctx, w.snapshotSet(), snapshots); err != nil {
			return err
		}
		if more == nil {
			return nil
		}
		return more(tx)
	})
}

// dropSnapshotsBefore deletes the period snapshots of generations before keep, in short transactions.
func (u *Updater) dropSnapshotsBefore(ctx context.Context, keep store.SnapshotSet) error {
	pacer := u.DB.Pacer()
	for more := true; more; {
		err := pacer.Write(ctx, func(tx *store.Tx) (err error) {
			more, err = tx.DropSnapshotsBefore(ctx, keep, snapshotsPerWrite)
			return err
		})
		if err != nil {
			return fmt.Errorf("dropping old period snapshots: %w", err)
		}
	}
	return nil
}

// correction is a student's new scores, and the first day on which they may differ from the period snapshots.
type correction struct {
	scored
	from civil.Day
}

// checkSnapshots compares the students' scores with every snapshot row that they belong in. It calls visit with the row as it
// should be, and the students whose cell was wrong. It writes nothing.
func (u *Updater) checkSnapshots(
	ctx context.Context, p plan, students map[int64]correction, visit func(right store.PeriodSnapshot, wrong []int64),
) error {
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
		stored, err := u.DB.Snapshots(ctx, p.snapshotSet(), period.String(), slices.Collect(maps.Keys(byShard)))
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

// withCell sets a student's cell, or removes it if right is zero.
func withCell(cells []cell, id int64, right cell) (_ []cell, changed bool) {
	at, found := slices.BinarySearchFunc(cells, id, func(c cell, id int64) int { return cmp.Compare(c.id, id) })
	switch {
	case found && right == cell{}:
		return slices.Delete(cells, at, at+1), true
	case found:
		changed = cells[at] != right
		cells[at] = right
		return cells, changed
	case right == cell{}:
		return cells, false
	default:
		return slices.Insert(cells, at, right), true
	}
}

// correctSnapshots rewrites the snapshots of closed periods that the corrections reach, and drops those students'
// checkpoints. It returns head with a basis that tells readers which periods changed.
func (u *Updater) correctSnapshots(
	ctx context.Context, p plan, head boardstore.Head, students map[int64]correction,
) (boardstore.Head, error) {
	stored, next := basisOf(head), head.Sequence+1
	if stored.Corrected == nil {
		stored.Corrected = map[string]int64{}
	}
	if err := u.dropCheckpoints(ctx, p, head, slices.Collect(maps.Keys(students))); err != nil {
		return head, err
	}
	var snapshots []store.PeriodSnapshot
	err := u.checkSnapshots(ctx, p, students, func(snapshot store.PeriodSnapshot, wrong []int64) {
		if len(wrong) > 0 {
			snapshot.Sequence = next
			snapshots = append(snapshots, snapshot)
		}
		// This also catches a row that an earlier writer corrected, if it died before updating the board store.
		if snapshot.Sequence == next {
			stored.Corrected[snapshot.Period] = next
		}
	})
	if err != nil {
		return head, err
	}
	resplit, err := u.resplitPeriods(ctx, p, students)
	if err != nil {
		return head, err
	}
	for _, period := range resplit {
		stored.Corrected[period.String()] = next
	}
	writer := u.newSnapshotWriter(p, nil, head)
	for batch := range slices.Chunk(snapshots, snapshotsPerWrite) {
		writer.waiting = batch
		if err := writer.write(ctx, nil); err != nil {
			return head, err
		}
	}
	head.Basis = stored.encode()
	return head, nil
}
