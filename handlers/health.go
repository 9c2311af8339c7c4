package handlers

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"daka/services"
)

const readyTimeout = 2 * time.Second

func healthy(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }

// ready reports whether check-ins can be accepted, which needs the database but not Redis.
func ready(app *services.App) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
		defer cancel()
		if err := app.Ping(ctx); err != nil {
			return c.String(http.StatusServiceUnavailable, "the database doesn't answer\n")
		}
		return healthy(c)
	}
}
