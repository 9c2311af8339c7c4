package boardstore

import (
	"encoding/binary"
	"errors"

	"daka/services/domain/scoring"
)

// Final results store Parts in this format, so it must never change: integers are varints, and each list or string is
// preceded by its length.

// ErrDamaged says that stored bytes can't be unpacked.
var ErrDamaged = errors.New("a stored board is damaged")

// Pack appends integers as varints.
func Pack(packed []byte, numbers ...int64) []byte {
	for _, number := range numbers {
		packed = binary.AppendVarint(packed, number)
	}
	return packed
}

func packBytes[Bytes string | []byte](packed []byte, bytes Bytes) []byte {
	return append(Pack(packed, int64(len(bytes))), bytes...)
}

// Unpacker reads what Pack wrote. After an error it returns zeros, so check Err once at the end.
type Unpacker struct {
	Rest []byte
	Err  error
}

// Number reads an integer.
func (u *Unpacker) Number() int64 {
	number, size := binary.Varint(u.Rest)
	if size <= 0 {
		u.Rest, u.Err = nil, ErrDamaged
		return 0
	}
	u.Rest = u.Rest[size:]
	return number
}

// Numbers fills a slice with the next integers. It is quicker than Number where most take one byte.
func (u *Unpacker) Numbers(into []int64) {
	rest := u.Rest
	for i := range into {
		if len(rest) > 0 && rest[0] < 0x80 {
			into[i], rest = int64(rest[0]>>1)^-int64(rest[0]&1), rest[1:]
			continue
		}
		u.Rest = rest
		into[i] = u.Number()
		rest = u.Rest
	}
	u.Rest = rest
}

// Sum reads credits and days.
func (u *Unpacker) Sum() scoring.Sum { return scoring.Sum{Credits: u.Number(), Days: u.Number()} }

// Length reads how many items follow.
func (u *Unpacker) Length() int {
	length := u.Number()
	if length < 0 || length > int64(len(u.Rest)) {
		u.Rest, u.Err = nil, ErrDamaged
		return 0
	}
	return int(length)
}

// Bytes reads a length-prefixed byte string, without copying it.
func (u *Unpacker) Bytes() []byte {
	length := u.Length()
	bytes := u.Rest[:length]
	u.Rest = u.Rest[length:]
	return bytes
}

// encode returns nil for an empty part.
func (p Part) encode() []byte {
	if len(p.Leaders)+len(p.Holders)+len(p.Groups) == 0 {
		return nil
	}
	const usualItem = 8
	packed := make([]byte, 0, usualItem*(len(p.Leaders)+len(p.Holders)+len(p.Groups)+len(p.Ties)))
	packed = Pack(packed, int64(len(p.Leaders)))
	for _, leader := range p.Leaders {
		packed = Pack(packed, leader.ID, leader.Score)
	}
	packed = Pack(packed, int64(len(p.Holders)))
	for score, count := range p.Holders {
		packed = Pack(packed, score, count)
	}
	packed = Pack(packed, int64(len(p.Groups)))
	for group, sum := range p.Groups {
		packed = Pack(packed, group.School, group.Class, sum.Credits, sum.Days)
	}
	packed = Pack(packed, int64(len(p.Ties)))
	for tie, count := range p.Ties {
		packed = Pack(packed, tie.Score, tie.School, count)
	}
	return packed
}

func decodePart(packed []byte) (Part, error) {
	if len(packed) == 0 {
		return NewPart(), nil
	}
	u := Unpacker{Rest: packed}
	p := Part{Leaders: make([]Member, u.Length())}
	for i := range p.Leaders {
		p.Leaders[i] = Member{ID: u.Number(), Score: u.Number()}
	}
	p.Holders = unpackMap(&u, func() (int64, int64) { return u.Number(), u.Number() })
	p.Groups = unpackMap(&u, func() (Group, scoring.Sum) { return Group{School: u.Number(), Class: u.Number()}, u.Sum() })
	p.Ties = unpackMap(&u, func() (Tie, int64) { return Tie{Score: u.Number(), School: u.Number()}, u.Number() })
	return p, u.Err
}

func unpackMap[Key comparable, Value any](u *Unpacker, item func() (Key, Value)) map[Key]Value {
	length := u.Length()
	items := make(map[Key]Value, length)
	for range length {
		key, value := item()
		items[key] = value
	}
	return items
}

// Encode packs a whole table.
func (all Parts) Encode() []byte {
	packed := Pack(nil, int64(len(all)))
	for name, part := range all {
		packed = packBytes(packBytes(packed, name), part.encode())
	}
	return packed
}

// DecodeParts reads what Encode wrote.
func DecodeParts(packed []byte) (Parts, error) {
	u, all := Unpacker{Rest: packed}, Parts{}
	for range u.Length() {
		name := string(u.Bytes())
		part, err := decodePart(u.Bytes())
		if err != nil {
			return nil, err
		}
		all[name] = part
	}
	return all, u.Err
}
