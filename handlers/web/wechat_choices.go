package web

import (
	"slices"

	"github.com/labstack/echo/v4"
)

// WeChatHold says who signed out on this device, and so mustn't be signed in by WeChat unasked. Its field names are stored.
type WeChatHold struct {
	Family, Staff bool
	Students      []int64 // signed out singly
}

// maxNoted bounds a cookie's list of ids.
const maxNoted = 4 * MaxChildren

func withNoted(ids []int64, id int64) []int64 {
	ids = append([]int64{id}, withoutNoted(ids, id)...)
	return ids[:min(len(ids), maxNoted)]
}

func withoutNoted(ids []int64, id int64) []int64 {
	return slices.DeleteFunc(slices.Clone(ids), func(other int64) bool { return other == id })
}

// WeChatHold returns the device's hold.
func (s *Sessions) WeChatHold(c echo.Context) WeChatHold { return s.weChatHolds.read(c) }

func (s *Sessions) changeHold(c echo.Context, change func(*WeChatHold)) error {
	if !isWeChat(c) {
		return nil
	}
	hold := s.WeChatHold(c)
	change(&hold)
	return s.weChatHolds.write(c, hold)
}

// HoldFamily keeps WeChat from signing any child in on this device or, with false, lets it sign all of them in again.
func (s *Sessions) HoldFamily(c echo.Context, held bool) error {
	return s.changeHold(c, func(hold *WeChatHold) { hold.Family, hold.Students = held, nil })
}

// HoldStudent is HoldFamily for one child.
func (s *Sessions) HoldStudent(c echo.Context, id int64) error {
	return s.changeHold(c, func(hold *WeChatHold) { hold.Students = withNoted(hold.Students, id) })
}

// HoldStaff is HoldFamily for a staff account.
func (s *Sessions) HoldStaff(c echo.Context, held bool) error {
	return s.changeHold(c, func(hold *WeChatHold) { hold.Staff = held })
}

// WeChatOffered reports whether the guardian has yet to answer the offer to link a child to WeChat.
func (s *Sessions) WeChatOffered(c echo.Context, childID int64) bool {
	return slices.Contains(s.weChatOffers.read(c), childID)
}

// OpenWeChatOffer notes that a child's guardian is to be offered the link.
func (s *Sessions) OpenWeChatOffer(c echo.Context, childID int64) error {
	return s.weChatOffers.write(c, withNoted(s.weChatOffers.read(c), childID))
}

// CloseWeChatOffer notes that the offer was answered.
func (s *Sessions) CloseWeChatOffer(c echo.Context, childID int64) error {
	return s.weChatOffers.write(c, withoutNoted(s.weChatOffers.read(c), childID))
}
