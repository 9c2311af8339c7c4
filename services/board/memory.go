package board

import (
	"context"
	"maps"
	"sync"

	"github.com/tidwall/btree"
)

// Memory keeps boards in this process.
type Memory struct {
	mutex     sync.RWMutex
	published map[int64]*generation
	building  map[int64]*generation
}

type generation struct {
	head      Head
	standings map[int64][]byte
	tables    []memoryTable
}

type memoryTable struct {
	members          *btree.BTreeG[Member]
	holders, schools map[int64]int64
}

// NewMemory returns an empty store.
func NewMemory() *Memory {
	return &Memory{published: map[int64]*generation{}, building: map[int64]*generation{}}
}

// Name implements Store.
func (*Memory) Name() string { return "memory" }

// Head implements Store.
func (m *Memory) Head(_ context.Context, campaign int64) (Head, error) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if current := m.published[campaign]; current != nil {
		return current.head, nil
	}
	return Head{}, ErrGone
}

func (m *Memory) find(head Head) *generation {
	for _, g := range []*generation{m.published[head.Campaign], m.building[head.Campaign]} {
		if g != nil && g.head.Generation == head.Generation {
			return g
		}
	}
	return nil
}

func (m *Memory) read(head Head, work func(*generation) error) error {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if g := m.find(head); g != nil {
		return work(g)
	}
	return ErrGone
}

// Tables implements Store.
func (m *Memory) Tables(_ context.Context, head Head, wants ...Want) (tables []Table, err error) {
	err = m.read(head, func(g *generation) error {
		for _, want := range wants {
			stored := g.tables[want.Slot]
			table := Table{Holders: maps.Clone(stored.holders), Schools: maps.Clone(stored.schools)}
			stored.members.Scan(collect(&table.Leaders, want.Leaders))
			tables = append(tables, table)
		}
		return nil
	})
	return tables, err
}

// collect returns a tree visitor that stops after limit members.
func collect(members *[]Member, limit int) func(Member) bool {
	return func(member Member) bool {
		if len(*members) == limit {
			return false
		}
		*members = append(*members, member)
		return true
	}
}

// Standings implements Store.
func (m *Memory) Standings(_ context.Context, head Head, ids ...int64) ([]Standing, error) {
	standings := make([]Standing, len(ids))
	return standings, m.read(head, func(g *generation) (err error) {
		for i, id := range ids {
			if standings[i], err = decodeStanding(g.standings[id], len(head.Slots)); err != nil {
				return err
			}
		}
		return nil
	})
}

// EachStanding implements Store.
func (m *Memory) EachStanding(_ context.Context, head Head, visit func(int64, Standing)) error {
	return m.read(head, func(g *generation) error {
		for id, packed := range g.standings {
			standing, err := decodeStanding(packed, len(head.Slots))
			if err != nil {
				return err
			}
			visit(id, standing)
		}
		return nil
	})
}

func (m *Memory) near(_ context.Context, head Head, slot int, members []Member, reach int) (near [][]Member, err error) {
	err = m.read(head, func(g *generation) error {
		for _, member := range members {
			var above, below []Member
			g.tables[slot].members.Descend(member, collect(&above, reach+1))
			g.tables[slot].members.Ascend(member, collect(&below, reach+1))
			near = append(near, append(above, below...))
		}
		return nil
	})
	return near, err
}

func (m *Memory) begin(_ context.Context, head Head) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, g := range []*generation{m.published[head.Campaign], m.building[head.Campaign]} {
		if g != nil && g.head.Generation >= head.Generation {
			return ErrFenced
		}
	}
	fresh := &generation{head: head, standings: map[int64][]byte{}}
	ahead := func(a, b Member) bool { return Compare(a, b) < 0 }
	for range head.Slots {
		members := btree.NewBTreeGOptions(ahead, btree.Options{NoLocks: true})
		fresh.tables = append(fresh.tables, memoryTable{members, map[int64]int64{}, map[int64]int64{}})
	}
	m.building[head.Campaign] = fresh
	return nil
}

func (m *Memory) write(_ context.Context, head, next Head, change patch) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	g := m.find(head)
	if g == nil || g.head.Sequence != head.Sequence {
		return ErrFenced
	}
	for id, packed := range change.standings {
		if g.standings[id] = packed; packed == nil {
			delete(g.standings, id)
		}
	}
	for slot, tablePatch := range change.tables {
		table := g.tables[slot]
		for _, move := range tablePatch.moves {
			if move.from > 0 {
				table.members.Delete(Member{move.id, move.from})
			}
			if move.to > 0 {
				table.members.Set(Member{move.id, move.to})
			}
		}
		setCounts(table.holders, tablePatch.holders)
		setCounts(table.schools, tablePatch.schools)
	}
	g.head = next
	return nil
}

func setCounts(stored, values map[int64]int64) {
	for key, value := range values {
		if stored[key] = value; value == 0 {
			delete(stored, key)
		}
	}
}

func (m *Memory) publish(_ context.Context, head Head) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	g := m.find(head)
	if g == nil || g.head.Sequence != head.Sequence {
		return ErrFenced
	}
	if g == m.building[head.Campaign] {
		m.published[head.Campaign] = g
		delete(m.building, head.Campaign)
	}
	return nil
}
