package board

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"daka/services/redisurl"
	"daka/services/testenv"
)

// stores lists what the conformance suite runs on. One more line here covers one more store.
var stores = map[string]func(*testing.T) Store{
	"memory":  func(*testing.T) Store { return NewMemory() },
	"redis":   func(t *testing.T) Store { return openRedis(t, testenv.RedisURL(t)) },
	"cluster": func(t *testing.T) Store { return openRedis(t, testenv.RedisClusterURL(t)) },
}

func openRedis(t *testing.T, address string) *Redis {
	client, err := redisurl.Open(address, "")
	testenv.Must(t, err)
	store := NewRedis(client, rand.Text())
	t.Cleanup(func() { testenv.Must(t, client.Close()) })
	return store
}

func keysOf(t *testing.T, store *Redis) []string {
	keys, err := store.client.Keys(t.Context(), "daka:{"+store.installation+":*").Result()
	testenv.Must(t, err)
	return keys
}

const wholeSlot, trimmedSlot, kept = 0, 1, 6

var (
	layout = Layout{Basis: "规则", Slots: []Slot{{"overall", Whole}, {"2026-12-01", kept}}}
	noon   = time.UnixMilli(1_796_097_600_000)
)

type roster = map[int64]Standing

func scoring(score int64) Standing { return Standing{School: 1, Scores: []int64{score, score}} }

// descending gives student 1 the best score, and student count the worst.
func descending(count int64) roster {
	students := roster{}
	for i := range count {
		students[i+1] = scoring(10 * (count - i))
	}
	return students
}

type fixture struct {
	*testing.T
	store Store
}

func onEveryStore(t *testing.T, test func(fixture)) {
	for name, open := range stores {
		t.Run(name, func(t *testing.T) { test(fixture{t, open(t)}) })
	}
}

func (f fixture) begin(generation int64, students roster) *Builder {
	f.Helper()
	builder, err := Begin(f.Context(), f.store, Head{Campaign: 1, Generation: generation, AsOf: noon, Layout: layout})
	testenv.Must(f, err)
	testenv.Must(f, builder.Add(f.Context(), students))
	return builder
}

func (f fixture) publish(builder *Builder) Head {
	f.Helper()
	head, err := builder.Publish(f.Context())
	testenv.Must(f, err)
	return head
}

func (f fixture) build(generation int64, students roster) Head {
	f.Helper()
	return f.publish(f.begin(generation, students))
}

func (f fixture) update(head Head, students roster) Head {
	f.Helper()
	next, err := Update(f.Context(), f.store, head, students, head.AsOf.Add(time.Second))
	testenv.Must(f, err)
	return next
}

// same compares printed values, so that nil and empty are alike.
func (f fixture) same(what string, got, want any) {
	if f.Helper(); fmt.Sprint(got) != fmt.Sprint(want) {
		f.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func (f fixture) fails(what string, err, want error) {
	if f.Helper(); !errors.Is(err, want) {
		f.Fatalf("%s: got error %v, want %v", what, err, want)
	}
}

func recompute(students roster, slot int) Table {
	table := newTable()
	for id, standing := range students {
		if score := standing.Score(slot); score > 0 {
			table.Leaders = append(table.Leaders, Member{id, score})
			table.Holders[score]++
			table.Schools[standing.School] += score
		}
	}
	slices.SortFunc(table.Leaders, func(a, b Member) int { return cmp.Or(int(b.Score-a.Score), int(a.ID-b.ID)) })
	return table
}

// shows checks that head is the published version, and that it holds exactly these students.
func (f fixture) shows(head Head, students roster) {
	f.Helper()
	published, err := f.store.Head(f.Context(), head.Campaign)
	testenv.Must(f, err)
	f.same("head", published, head)

	tables, err := f.store.Tables(f.Context(), head, Want{wholeSlot, Whole}, Want{trimmedSlot, Whole})
	testenv.Must(f, err)
	f.same("whole slot", tables[0], recompute(students, wholeSlot))
	want, listed := recompute(students, trimmedSlot), len(tables[1].Leaders)
	if listed > min(kept, len(want.Leaders)) || !head.Short && listed < min(kept/2, len(want.Leaders)) {
		f.Fatalf("the trimmed slot lists %d of %d, and Short is %v", listed, len(want.Leaders), head.Short)
	}
	want.Leaders = want.Leaders[:listed]
	f.same("trimmed slot", tables[1], want)

	stored := roster{}
	testenv.Must(f, f.store.EachStanding(f.Context(), head, func(id int64, standing Standing) { stored[id] = standing }))
	f.same("standings", stored, students)
}
