package boardstore

import "github.com/redis/go-redis/v9"

// Some scripts reach keys that they weren't given. Those share the given keys' hash tag,
// so they are on the same cluster node.

// A generation's state lists its keys and counts those that exist, so that the loss of a single
// key, say to eviction, reads as the loss of the generation.
const countKeys = `
	local function count_keys(state)
		local owned = redis.call('HGET', state, 'owned')
		return owned and tostring(redis.call('EXISTS', unpack(cjson.decode(owned))))
	end
	local function is_whole(state)
		local count = count_keys(state)
		return count and count == redis.call('HGET', state, 'keys')
	end
`

// headScript returns the published generation's number and state, or nil if any of its keys is missing.
var headScript = redis.NewScript(countKeys + `
	local generation = redis.call('GET', KEYS[1])
	if not generation then return nil end
	local state = ARGV[1] .. generation .. ':state'
	if not is_whole(state) then return nil end
	return {generation, unpack(redis.call('HMGET', state, 'sequence', 'as_of', 'short', 'layout'))}
`)

// nearScript implements Store.near. It takes the reach, then pairs of a member and its score, and returns one line of such
// pairs for each.
var nearScript = redis.NewScript(`
	local state, students = unpack(KEYS)
	if redis.call('EXISTS', state) == 0 then return nil end
	local function place_of(member, score)
		if redis.call('ZSCORE', students, member) == score then return redis.call('ZRANK', students, member) end
		-- Find the member's place among those who hold its score.
		local low = redis.call('ZCOUNT', students, '-inf', '(' .. score)
		local high = redis.call('ZCOUNT', students, '-inf', score)
		while low < high do
			local middle = math.floor((low + high) / 2)
			if redis.call('ZRANGE', students, middle, middle)[1] < member then low = middle + 1 else high = middle end
		end
		return low
	end
	local reach, lines = tonumber(ARGV[1]), {}
	for at = 2, #ARGV, 2 do
		local place = place_of(ARGV[at], ARGV[at + 1])
		lines[at / 2] = table.concat(redis.call('ZRANGE', students, math.max(0, place - reach), place + reach, 'WITHSCORES'), ' ')
	end
	return lines
`)

// The generations hash lists each generation's keys, so that none is left behind.
const dropGenerations = `
	local function drop_generations(generations, below, spared)
		for _, generation in ipairs(redis.call('HKEYS', generations)) do
			if tonumber(generation) < below and generation ~= spared then
				redis.call('UNLINK', unpack(cjson.decode(redis.call('HGET', generations, generation))))
				redis.call('HDEL', generations, generation)
			end
		end
	end
`

// beginScript implements Store.begin. Like the other writing scripts, it returns 0 if the writer is fenced out.
var beginScript = redis.NewScript(dropGenerations + `
	local published, generations, state, student_scores = unpack(KEYS)
	local generation, owned, layout, as_of, present = unpack(ARGV)
	for _, other in ipairs(redis.call('HKEYS', generations)) do
		if tonumber(other) >= tonumber(generation) then return 0 end
	end
	drop_generations(generations, tonumber(generation), redis.call('GET', published))
	redis.call('HSET', generations, generation, owned)
	redis.call('HSET', state, 'sequence', 0, 'as_of', as_of, 'short', 0, 'layout', layout, 'owned', owned, 'keys', 2)
	redis.call('HSET', student_scores, present, 1)
	return 1
`)

// publishScript implements Store.publish. The optional fourth key is the predecessor's state. After it come pairs of a key
// to take over and its new name.
var publishScript = redis.NewScript(countKeys + dropGenerations + `
	local published, generations, state, predecessor = unpack(KEYS)
	local generation, sequence, predecessor_sequence = unpack(ARGV)
	if redis.call('HGET', state, 'sequence') ~= sequence then return 0 end
	if predecessor and redis.call('GET', published) ~= generation then
		if redis.call('HGET', predecessor, 'sequence') ~= predecessor_sequence or not is_whole(predecessor) then return 0 end
		for at = 5, #KEYS, 2 do
			if redis.call('EXISTS', KEYS[at]) == 1 then redis.call('RENAME', KEYS[at], KEYS[at + 1]) end
		end
		redis.call('HSET', state, 'keys', count_keys(state))
	end
	redis.call('SET', published, generation)
	drop_generations(generations, tonumber(generation))
	return 1
`)

var dropScript = redis.NewScript(dropGenerations + `
	drop_generations(KEYS[2], math.huge)
	return redis.call('DEL', KEYS[1])
`)

// writeScript takes the expected sequence, then for each key after the first:
// a command, its number of arguments, and those arguments.
var writeScript = redis.NewScript(countKeys + `
	if redis.call('HGET', KEYS[1], 'sequence') ~= ARGV[1] or not is_whole(KEYS[1]) then return 0 end
	local at = 2
	for key = 2, #KEYS do
		local count = tonumber(ARGV[at + 1])
		redis.call(ARGV[at], KEYS[key], unpack(ARGV, at + 2, at + 1 + count))
		at = at + 2 + count
	end
	redis.call('HSET', KEYS[1], 'keys', count_keys(KEYS[1]))
	return 1
`)
