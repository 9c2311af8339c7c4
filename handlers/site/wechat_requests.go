package site

import (
	"slices"

	"github.com/labstack/echo/v4"

	"daka/services/family/joinrequests"
	"daka/services/partner/readers"
)

// ThroughWeChatUnlessAsked is ThroughWeChat for a class link and the waiting page. A phone that still holds its request needs no trip,
// so a family's daily tap on the link doesn't depend on WeChat.
func (h Handlers) ThroughWeChatUnlessAsked(next echo.HandlerFunc) echo.HandlerFunc {
	through := h.ThroughWeChat(next)
	return func(c echo.Context) error {
		if !h.InWeChat(c) {
			return next(c)
		}
		held := h.heldHere(c)
		if way, err := wayOf(c); err == nil {
			held = slices.DeleteFunc(held, func(held joinrequests.Held) bool { return held.Way != way })
		}
		open, err := h.unsettled(c, held)
		if err != nil {
			return err
		}
		revoked := slices.ContainsFunc(open, func(status joinrequests.Status) bool { return status.Standing == joinrequests.TakenBack })
		if len(held) == 0 || revoked || c.QueryParams().Has("again") {
			return through(c)
		}
		return next(c)
	}
}

// keepRequest stores a new request under whoever holds the phone, if WeChat has said who that is.
func (h Handlers) keepRequest(c echo.Context, held joinrequests.Held) error {
	if reader, known := h.WeChatReader(c); known {
		return h.JoinRequests.Keep(c.Request().Context(), reader, held)
	}
	return nil
}

// bringRequests gives a WeChat user's requests back to a phone that has lost them, and reports whether there were any.
func (h Handlers) bringRequests(c echo.Context, reader readers.Reader) (bool, error) {
	if len(h.Sessions.Requests(c)) > 0 || h.Sessions.WeChatHold(c).Family {
		return false, nil
	}
	kept, err := h.JoinRequests.Kept(c.Request().Context(), reader)
	if err != nil {
		return false, err
	}
	for _, held := range kept {
		if err := h.Sessions.HoldRequest(c, held); err != nil {
			return false, err
		}
	}
	return len(kept) > 0, nil
}
