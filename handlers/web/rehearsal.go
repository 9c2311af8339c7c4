package web

import (
	"github.com/labstack/echo/v4"

	"daka/services/family/rehearsal"
)

// Rehearsal returns what this browser's invented child has done.
func (s *Sessions) Rehearsal(c echo.Context) rehearsal.Script { return s.rehearsals.read(c) }

// SetRehearsal remembers what this browser's invented child has done.
func (s *Sessions) SetRehearsal(c echo.Context, script rehearsal.Script) error {
	return s.rehearsals.write(c, script)
}
