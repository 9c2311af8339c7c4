package boardstore

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/testkit/testenv"
)

func TestABuildIsInvisibleUntilPublished(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		builder := f.begin(1, descending(3))
		_, err := f.store.Head(f.Context(), 1)
		f.fails("head before the first publish", err, ErrGone)
		first := f.publish(builder)
		builder = f.begin(2, descending(20))
		f.shows(first, descending(3))
		f.shows(f.publish(builder), descending(20))
		_, err = f.store.Head(f.Context(), 2)
		f.fails("another campaign", err, ErrGone)
	})
}

func TestAReplacedGenerationIsGone(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		old := f.build(1, descending(3))
		f.build(2, descending(3))
		_, err := Read(f.Context(), f.store, old, wholeSlot)
		f.fails("tables", err, ErrGone)
		_, err = f.store.StudentScores(f.Context(), old, 1)
		f.fails("student scores", err, ErrGone)
		_, err = Neighbours(f.Context(), f.store, old, wholeSlot, []Member{{1, 30}}, 5)
		f.fails("neighbours", err, ErrGone)
		_, err = Update(f.Context(), f.store, old, descending(1), noon)
		f.fails("update", err, ErrGone)
		f.fails("each student", f.store.EachStudent(f.Context(), old, func(int64, StudentScores) {}), ErrGone)
	})
}

func TestAnEmptyBoardIsNotALostOne(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		head := f.build(1, nil)
		f.shows(head, nil)
		students, err := f.store.StudentScores(f.Context(), head, 7)
		testenv.Must(f, err)
		f.same("an unknown student", students, []StudentScores{{}})
		head = f.update(head, descending(1))
		f.shows(head, descending(1))
		f.shows(f.update(head, roster{1: {}}), nil)
	})
}

func TestAStaleWriterIsFenced(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		stale := f.build(1, descending(2))
		head := f.update(stale, descending(3))
		_, err := Update(f.Context(), f.store, stale, descending(4), noon)
		f.fails("update", err, ErrFenced)
		_, err = Touch(f.Context(), f.store, stale, noon)
		f.fails("touch", err, ErrFenced)
		f.shows(head, descending(3))
		touched, err := Touch(f.Context(), f.store, head, noon.Add(time.Hour))
		testenv.Must(f, err)
		f.same("as of", touched.AsOf, noon.Add(time.Hour))
		f.shows(touched, descending(3))
	})
}

func TestAnOvertakenBuilderIsFenced(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		slow := f.begin(9, descending(2))
		fast := f.begin(10, descending(3))
		f.fails("add", slow.Add(f.Context(), roster{8: holding(1)}), ErrFenced)
		head := f.publish(fast)
		_, err := slow.Publish(f.Context())
		f.fails("publish", err, ErrFenced)
		for _, generation := range []int64{9, 10} {
			_, err = Begin(f.Context(), f.store, Head{Campaign: 1, Generation: generation, Layout: layout})
			f.fails("begin", err, ErrFenced)
		}
		f.shows(head, descending(3))
	})
}

func TestABuildMayStartFromACopyOfTheOldHead(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		next := f.build(1, descending(2))
		next.Generation, next.NeedsRefill = 2, true
		builder, err := Begin(f.Context(), f.store, next)
		testenv.Must(f, err)
		head := f.publish(builder)
		f.same("short", head.NeedsRefill, false)
		f.shows(head, nil)
	})
}

func TestARebuildLeavesNoRedisKeysBehind(t *testing.T) {
	store := openRedis(t, testenv.RedisURL(t))
	f := fixture{t, store, layout}
	f.build(1, descending(20))
	before := len(keysOf(t, store))
	abandoned := f.begin(2, descending(20))
	f.build(3, descending(20))
	f.fails("a late write", abandoned.Add(t.Context(), roster{99: holding(1)}), ErrFenced)
	after := keysOf(t, store)
	f.same("number of keys", len(after), before)
	for _, key := range after {
		if strings.Contains(key, "}:1:") || strings.Contains(key, "}:2:") {
			t.Errorf("%s is left over", key)
		}
	}
}

func TestASuccessorShowsItsTablesBeforeItsScoresAreRewritten(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		old := f.build(1, descending(10))
		f.layout.Slots = []Slot{{"overall", AllMembers}, {"2026-12-02", kept}}
		reset := func(_ int64, studentScores StudentScores) (StudentScores, error) {
			studentScores.Scores = []int64{studentScores.Score(wholeSlot) / 50, 1}
			return studentScores, nil
		}
		next, tally, students := Head{Campaign: 1, Generation: 2, AsOf: noon, Layout: f.layout}, f.layout.Tally(), descending(10)
		for id, studentScores := range students {
			students[id], _ = reset(0, studentScores)
			tally.Add(id, students[id])
		}
		f.step("a stale predecessor is fenced", func(f fixture) {
			_, err := PublishSuccessor(f.Context(), f.store, Head{Campaign: 1, Generation: 1, Layout: layout}, next, tally)
			f.fails("publish", err, ErrFenced)
		})
		next.Generation++
		head, err := PublishSuccessor(f.Context(), f.store, old, next, tally)
		testenv.Must(f, err)
		f.step("its tables replace the predecessor at once", func(f fixture) {
			parts, err := Read(f.Context(), f.store, head, wholeSlot)
			testenv.Must(f, err)
			f.same("holders", parts.Merged().Holders, map[int64]int64{1: 5, 2: 1})
			_, err = f.store.StudentScores(f.Context(), old, 1)
			f.fails("the predecessor", err, ErrGone)
		})
		f.step("its scores follow with the rewrite", func(f fixture) {
			head, err := Rewrite(f.Context(), f.store, old, head, slices.Collect(maps.Keys(students)), reset)
			testenv.Must(f, err)
			f.shows(head, students)
		})
		f.step("it can be dropped", func(f fixture) {
			testenv.Must(f, f.store.Drop(f.Context(), 1))
			_, err := f.store.Head(f.Context(), 1)
			f.fails("head", err, ErrGone)
		})
	})
}
