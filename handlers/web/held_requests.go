package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"daka/services/family/joinrequests"
)

const requestCookie = "daka_requests"

// Requests returns the join requests that this device holds, the oldest first. A collected one counts only while the device has its
// sign-in, valid or not, so that it goes with a child who is signed out here, and stays to explain an approval that was undone.
func (s *Sessions) Requests(c echo.Context) []joinrequests.Held {
	return slices.DeleteFunc(slices.Clone(s.requests.read(c)), func(held joinrequests.Held) bool {
		return held.Collected() && s.AdmittedBy(c, held) == Child{}
	})
}

// AdmittedBy returns the sign-in that a request was collected as, or zero.
func (s *Sessions) AdmittedBy(c echo.Context, held joinrequests.Held) Child {
	for _, child := range s.Children(c) {
		if held.Collected() && child.AdmissionID == held.AdmissionID {
			return child
		}
	}
	return Child{}
}

// HoldRequest adds or updates a request. On a full device, one that was collected makes room, or else the oldest.
func (s *Sessions) HoldRequest(c echo.Context, held joinrequests.Held) error {
	all := s.Requests(c)
	if at := slices.IndexFunc(all, func(other joinrequests.Held) bool { return other.ID == held.ID }); at >= 0 {
		all[at] = held
		return s.requests.write(c, all)
	}
	if len(all) >= MaxChildren {
		at := max(0, slices.IndexFunc(all, joinrequests.Held.Collected))
		all = slices.Delete(all, at, at+1)
	}
	return s.requests.write(c, append(all, held))
}

// DropRequest makes this device forget a request.
func (s *Sessions) DropRequest(c echo.Context, id int64) error {
	all := slices.DeleteFunc(s.Requests(c), func(held joinrequests.Held) bool { return held.ID == id })
	if len(all) == 0 {
		s.requests.remove(c)
		return nil
	}
	return s.requests.write(c, all)
}

// requestsBeyond returns the requests whose IDs aren't among others.
func requestsBeyond(requests, others []joinrequests.Held) []joinrequests.Held {
	return slices.DeleteFunc(slices.Clone(requests), func(held joinrequests.Held) bool {
		return slices.ContainsFunc(others, func(other joinrequests.Held) bool { return other.ID == held.ID })
	})
}
