package boardstore

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"daka/services/platform/redisurl"
	"daka/services/testkit/testenv"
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
	layout = Layout{Basis: "规则", Slots: []Slot{{"overall", AllMembers}, {"2026-12-01", kept}}, Leaders: kept}
	noon   = time.UnixMilli(1_796_097_600_000)
)

type roster = map[int64]StudentScores

func holding(score int64) StudentScores {
	return StudentScores{School: 1, Scores: []int64{score, score}}
}

// descending gives student 1 the best score, and student count the worst.
func descending(count int64) roster {
	students := roster{}
	for i := range count {
		students[i+1] = holding(10 * (count - i))
	}
	return students
}

type fixture struct {
	*testing.T
	store  Store
	layout Layout
}

func onEveryStore(t *testing.T, test func(fixture)) {
	for name, open := range stores {
		t.Run(name, func(t *testing.T) { test(fixture{t, open(t), layout}) })
	}
}

// step runs a subtest on the same store.
func (f fixture) step(name string, test func(fixture)) {
	f.Helper()
	f.Run(name, func(t *testing.T) { test(fixture{T: t, store: f.store, layout: f.layout}) })
}

func (f fixture) begin(generation int64, students roster) *Builder {
	f.Helper()
	builder, err := Begin(f.Context(), f.store, Head{Campaign: 1, Generation: generation, AsOf: noon, Layout: f.layout})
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

// recompute lists every student of a part, and every tie.
func (f fixture) recompute(students roster, slot int) Parts {
	all := Parts{}
	for id, studentScores := range students {
		sum := studentScores.Sum(slot)
		if sum.Credits+sum.Days == 0 {
			continue
		}
		part, known := all[studentScores.Part]
		if !known {
			part = NewPart()
		}
		part.Groups[studentScores.Group()] = part.Groups[studentScores.Group()].Plus(sum)
		if sum.Credits > 0 {
			part.Leaders = append(part.Leaders, Member{id, sum.Credits})
			part.Holders[sum.Credits]++
			part.Ties[Tie{sum.Credits, studentScores.School}]++
		}
		all[studentScores.Part] = part
	}
	for _, part := range all {
		slices.SortFunc(part.Leaders, f.layout.TieBreak.Order(f.layout.Slots[slot].Name).Compare)
	}
	return all
}

// shows checks that head is the published version, and that it holds exactly these students.
func (f fixture) shows(head Head, students roster) {
	f.Helper()
	published, err := f.store.Head(f.Context(), head.Campaign)
	testenv.Must(f, err)
	f.same("head", published, head)

	for slot := range head.Slots {
		got, err := Read(f.Context(), f.store, head, slot)
		testenv.Must(f, err)
		want := f.recompute(students, slot)
		for name, part := range want {
			listed := len(got[name].Leaders)
			if listed > min(kept, len(part.Leaders)) || !head.NeedsRefill && listed < min(kept/2, len(part.Leaders)) {
				f.Fatalf("part %q lists %d of %d, and Short is %v", name, listed, len(part.Leaders), head.NeedsRefill)
			}
			part.Leaders = part.Leaders[:listed]
			maps.DeleteFunc(part.Ties, func(tie Tie, _ int64) bool { return listed == 0 || tie.Score < part.Leaders[listed-1].Score })
			want[name] = part
		}
		f.same(head.Slots[slot].Name, got, want)
	}
	sorted, err := Sorted(f.Context(), f.store, head, wholeSlot, AllMembers)
	testenv.Must(f, err)
	if !slices.IsSortedFunc(sorted, func(a, b Member) int { return int(b.Score - a.Score) }) {
		f.Fatalf("the sorted set is %v", sorted)
	}
	everyone := f.recompute(students, wholeSlot).Merged().Leaders
	f.same("sorted set", TieOrder(0).Best(sorted, len(sorted)), TieOrder(0).Best(everyone, len(students)))

	stored := roster{}
	testenv.Must(f, f.store.EachStudent(f.Context(), head, func(id int64, studentScores StudentScores) { stored[id] = studentScores }))
	f.same("student scores", stored, students)
}
