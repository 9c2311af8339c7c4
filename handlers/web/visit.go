package web

import (
	"github.com/labstack/echo/v4"

	"daka/services/partner/readers"
)

// Visit records the user of a partner's app (a reader) who last opened a link on this device. Its field names are stored.
type Visit struct {
	readers.Reader
	// Until is the Unix time before which a child whose slip is entered here may be linked to the reader.
	Until int64
	// Offered is the child whose slip was entered since the arrival.
	Offered int64
}

// Visit returns the device's visit, which is zero if there was none.
func (s *Sessions) Visit(c echo.Context) Visit { return s.readers.read(c) }

// SetVisit stores the device's visit.
func (s *Sessions) SetVisit(c echo.Context, visit Visit) error { return s.readers.write(c, visit) }
