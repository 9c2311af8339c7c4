package boardstore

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
	head     Head
	students map[int64][]byte
	tables   []memoryTable
}

type memoryTable struct {
	members *btree.BTreeG[Member]
	parts   map[string][]byte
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

// Drop implements Store.
func (m *Memory) Drop(_ context.Context, campaign int64) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	delete(m.published, campaign)
	delete(m.building, campaign)
	return nil
}

func (m *Memory) parts(_ context.Context, head Head, names map[int][]string) (map[int]map[string][]byte, error) {
	tables := map[int]map[string][]byte{}
	return tables, m.read(head, func(g *generation) error {
		for slot, wanted := range names {
			tables[slot] = map[string][]byte{}
			if wanted == nil {
				maps.Copy(tables[slot], g.tables[slot].parts)
			}
			for _, name := range wanted {
				tables[slot][name] = g.tables[slot].parts[name]
			}
		}
		return nil
	})
}

func (m *Memory) sorted(_ context.Context, head Head, slot, count int) (members []Member, err error) {
	err = m.read(head, func(g *generation) error {
		g.tables[slot].members.Scan(collect(&members, count))
		return nil
	})
	return members, err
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

// StudentScores implements Store.
func (m *Memory) StudentScores(_ context.Context, head Head, ids ...int64) ([]StudentScores, error) {
	students := make([]StudentScores, len(ids))
	return students, m.read(head, func(g *generation) (err error) {
		for i, id := range ids {
			if students[i], err = decodeStudentScores(g.students[id]); err != nil {
				return err
			}
		}
		return nil
	})
}

// EachStudent implements Store.
func (m *Memory) EachStudent(_ context.Context, head Head, visit func(int64, StudentScores)) error {
	return m.read(head, func(g *generation) error {
		for id, packed := range g.students {
			studentScores, err := decodeStudentScores(packed)
			if err != nil {
				return err
			}
			visit(id, studentScores)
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
	fresh := &generation{head: head, students: map[int64][]byte{}}
	ahead := func(a, b Member) bool { return Compare(a, b) < 0 }
	for range head.Slots {
		members := btree.NewBTreeGOptions(ahead, btree.Options{NoLocks: true})
		fresh.tables = append(fresh.tables, memoryTable{members: members, parts: map[string][]byte{}})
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
	setAll(g.students, change.students)
	for slot, parts := range change.parts {
		setAll(g.tables[slot].parts, parts)
	}
	for slot, moves := range change.moves {
		for _, move := range moves {
			if move.from > 0 {
				g.tables[slot].members.Delete(Member{ID: move.key, Score: move.from})
			}
			if move.to > 0 {
				g.tables[slot].members.Set(Member{ID: move.key, Score: move.to})
			}
		}
	}
	g.head = next
	return nil
}

func setAll[Key comparable](stored, values map[Key][]byte) {
	for key, value := range values {
		if value == nil {
			delete(stored, key)
		} else {
			stored[key] = value
		}
	}
}

func (m *Memory) publish(_ context.Context, head Head, predecessor *Head) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	g := m.find(head)
	if g == nil || g.head.Sequence != head.Sequence {
		return ErrFenced
	}
	if g != m.building[head.Campaign] {
		return nil
	}
	if predecessor != nil {
		old := m.find(*predecessor)
		if old == nil || old.head.Sequence != predecessor.Sequence {
			return ErrFenced
		}
		g.students = old.students
		for index, slot := range head.Slots {
			if inherited, ok := predecessor.Slot(slot.Name); ok {
				g.tables[index].members = old.tables[inherited].members
			}
		}
	}
	m.published[head.Campaign] = g
	delete(m.building, head.Campaign)
	return nil
}
