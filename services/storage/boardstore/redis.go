package boardstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// Redis keeps boards in Redis or Valkey. docs/developing/internals.md lists the keys.
//
// Scores are stored negated and member keys are padded to one length, so that a sorted set's own order is that of Compare.
type Redis struct {
	client       redis.UniversalClient
	installation string
}

// NewRedis returns a store whose keys carry the installation's id.
func NewRedis(client redis.UniversalClient, installation string) *Redis {
	return &Redis{client: client, installation: installation}
}

// Name implements Store.
func (*Redis) Name() string { return "Redis" }

// keys names one generation's keys. The braces put a campaign's keys in one cluster slot.
type keys struct {
	campaign, generation string
}

func (r *Redis) keys(campaign, generation int64) keys {
	prefix := "daka:{" + r.installation + ":" + strconv.FormatInt(campaign, 10) + "}:"
	return keys{campaign: prefix, generation: prefix + strconv.FormatInt(generation, 10) + ":"}
}

func (k keys) published() string          { return k.campaign + "published" }
func (k keys) generations() string        { return k.campaign + "generations" }
func (k keys) state() string              { return k.generation + "state" }
func (k keys) studentScores() string      { return k.generation + "standings" }
func (k keys) sortedSet(slot Slot) string { return k.generation + "students:" + slot.Name }
func (k keys) parts(slot Slot) string     { return k.generation + "parts:" + slot.Name }

// keyBase makes a zsetOrder key 12 characters long, the most that fit one of Redis's 16-byte strings.
const keyBase = 32

func memberName(key int64) string { return strconv.FormatInt(1<<keyBits|key, keyBase)[1:] }

// Head implements Store.
func (r *Redis) Head(ctx context.Context, campaign int64) (Head, error) {
	keys := r.keys(campaign, 0)
	reply, err := headScript.Run(ctx, r.client, []string{keys.published()}, keys.campaign).StringSlice()
	if errors.Is(err, redis.Nil) {
		return Head{}, ErrGone
	}
	if err != nil {
		return Head{}, err
	}
	var numbers numberReader
	head := Head{
		Campaign:    campaign,
		Generation:  numbers.read(reply[0]),
		Sequence:    numbers.read(reply[1]),
		AsOf:        time.UnixMilli(numbers.read(reply[2])),
		NeedsRefill: numbers.read(reply[3]) != 0,
	}
	// Unreadable state counts as lost, so that the boards are made again.
	if numbers.err != nil {
		return Head{}, fmt.Errorf("%w: %w", ErrGone, numbers.err)
	}
	if err := json.Unmarshal([]byte(reply[4]), &head.Layout); err != nil {
		return Head{}, fmt.Errorf("%w: %w", ErrGone, err)
	}
	return head, nil
}

func (r *Redis) parts(ctx context.Context, head Head, names map[int][]string) (map[int]map[string][]byte, error) {
	keys, pipe := r.keys(head.Campaign, head.Generation), r.client.TxPipeline()
	exists := pipe.Exists(ctx, keys.state())
	all, some := map[int]*redis.MapStringStringCmd{}, map[int]*redis.SliceCmd{}
	for slot, wanted := range names {
		if key := keys.parts(head.Slots[slot]); wanted == nil {
			all[slot] = pipe.HGetAll(ctx, key)
		} else {
			some[slot] = pipe.HMGet(ctx, key, wanted...)
		}
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, err
	}
	if exists.Val() == 0 {
		return nil, ErrGone
	}
	tables := map[int]map[string][]byte{}
	for slot, wanted := range names {
		tables[slot] = map[string][]byte{}
		if wanted == nil {
			for name, packed := range all[slot].Val() {
				tables[slot][name] = []byte(packed)
			}
		}
		for i, name := range wanted {
			packed, _ := some[slot].Val()[i].(string)
			tables[slot][name] = []byte(packed)
		}
	}
	return tables, nil
}

func (r *Redis) sorted(ctx context.Context, head Head, slot, count int) ([]Member, error) {
	keys, pipe := r.keys(head.Campaign, head.Generation), r.client.TxPipeline()
	exists := pipe.Exists(ctx, keys.state())
	set := pipe.ZRangeWithScores(ctx, keys.sortedSet(head.Slots[slot]), 0, int64(max(count-1, -1)))
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, err
	}
	if exists.Val() == 0 {
		return nil, ErrGone
	}
	var numbers numberReader
	members := make([]Member, len(set.Val()))
	for i, member := range set.Val() {
		name, _ := member.Member.(string)
		members[i] = Member{ID: numbers.parse(name, keyBase), Score: -int64(member.Score)}
	}
	return members, numbers.err
}

// presentField is in every generation's hash of student scores, so that one HMGET tells an unknown student from a lost key.
const presentField = "present"

// StudentScores implements Store.
func (r *Redis) StudentScores(ctx context.Context, head Head, ids ...int64) ([]StudentScores, error) {
	fields := make([]string, len(ids), len(ids)+1)
	for i, id := range ids {
		fields[i] = strconv.FormatInt(id, 10)
	}
	key := r.keys(head.Campaign, head.Generation).studentScores()
	values, err := r.client.HMGet(ctx, key, append(fields, presentField)...).Result()
	if err != nil {
		return nil, err
	}
	if values[len(ids)] == nil {
		return nil, ErrGone
	}
	students := make([]StudentScores, len(ids))
	for i := range ids {
		packed, _ := values[i].(string)
		if students[i], err = decodeStudentScores([]byte(packed)); err != nil {
			return nil, err
		}
	}
	return students, nil
}

// EachStudent implements Store.
func (r *Redis) EachStudent(ctx context.Context, head Head, visit func(int64, StudentScores)) error {
	const pageSize = 5000
	seen := map[int64]bool{} // a scan may return a field twice
	scan := r.client.HScan(ctx, r.keys(head.Campaign, head.Generation).studentScores(), 0, "", pageSize).Iterator()
	var field string // replies alternate between a field and its value
	for reply := range scan.Vals(ctx) {
		if field == "" {
			field = reply
			continue
		}
		id, err := strconv.ParseInt(field, 10, 64)
		field = ""
		if err != nil || seen[id] {
			continue
		}
		seen[id] = true
		studentScores, err := decodeStudentScores([]byte(reply))
		if err != nil {
			return err
		}
		visit(id, studentScores)
	}
	if scan.Err() != nil {
		return scan.Err()
	}
	// If the generation was dropped meanwhile, the scan just ended early. Check that it is still there.
	_, err := r.StudentScores(ctx, head)
	return err
}

func (r *Redis) near(ctx context.Context, head Head, slot int, members []Member, reach int) ([][]Member, error) {
	keys, args := r.keys(head.Campaign, head.Generation), []any{reach}
	for _, member := range members {
		args = append(args, memberName(member.ID), -member.Score)
	}
	replies, err := nearScript.Run(ctx, r.client, []string{keys.state(), keys.sortedSet(head.Slots[slot])}, args...).StringSlice()
	if errors.Is(err, redis.Nil) {
		return nil, ErrGone
	}
	if err != nil {
		return nil, err
	}
	var numbers numberReader
	near := make([][]Member, len(replies))
	for i, reply := range replies {
		for words := strings.Fields(reply); len(words) >= 2; words = words[2:] {
			near[i] = append(near[i], Member{ID: numbers.parse(words[0], keyBase), Score: -numbers.read(words[1])})
		}
	}
	return near, numbers.err
}

// numberReader parses integers from Redis replies, and remembers the first error.
type numberReader struct{ err error }

func (n *numberReader) read(text string) int64 { return n.parse(text, 10) }

func (n *numberReader) parse(text string, base int) int64 {
	number, err := strconv.ParseInt(text, base, 64)
	if n.err == nil {
		n.err = err
	}
	return number
}
