package handlers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"daka/handlers/web"
	"daka/services/ops/metrics"
	"daka/services/platform/problem"
)

const slowRequest = 2 * time.Second

// observer gives each request an ID, counts it in the metrics, and logs it if it failed or was slow.
type observer struct {
	metrics  *metrics.Metrics
	log      *slog.Logger
	logAll   bool
	warnings *rate.Limiter // limits the log during an outage, when every request fails
	process  string
	count    atomic.Uint64
}

func newObserver(m *metrics.Metrics, config Config) *observer {
	return &observer{
		metrics: m, log: cmp.Or(config.Log, slog.Default()), logAll: config.LogRequests,
		warnings: rate.NewLimiter(5, 50), process: rand.Text()[:6] + "-",
	}
}

func (o *observer) middleware(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		started := time.Now()
		id := o.process + strconv.FormatUint(o.count.Add(1), 36)
		c.Response().Header()[echo.HeaderXRequestID] = []string{id}
		err := recovering(next, c)
		broken := err != nil && c.Response().Committed
		if err != nil && !broken {
			web.HandleError(err, c)
		}
		o.record(c, id, time.Since(started), err, broken)
		if broken {
			// Part of a download has gone out. Only a broken connection tells the client that it isn't whole.
			panic(http.ErrAbortHandler)
		}
		return nil
	}
}

// record logs the route's pattern and never the path or query, which may hold a code, a token or a name.
func (o *observer) record(c echo.Context, id string, took time.Duration, err error, broken bool) {
	method, status := c.Request().Method, c.Response().Status
	o.metrics.Request(method, c.Path(), status, took)
	failed := (broken || status >= http.StatusInternalServerError) && !errors.Is(err, context.Canceled)
	level := slog.LevelInfo
	switch {
	case failed && status == http.StatusInternalServerError:
		level = slog.LevelError
	case (failed || took >= slowRequest) && o.warnings.Allow():
		level = slog.LevelWarn
	case !o.logAll:
		return
	}
	line := []any{"id", id, "method", method, "route", c.Path(), "status", status, "ms", float64(took.Microseconds()) / 1000}
	if problems := problem.All(err); failed && err != nil && (problems == nil || problems[0].Kind == problem.Unavailable) {
		line = append(line, "error", err.Error())
	} else if problems != nil {
		line = append(line, "refusal", problems[0].Key) // its values may quote what was typed
	}
	o.log.Log(c.Request().Context(), level, "request", line...)
}

func recovering(next echo.HandlerFunc, c echo.Context) (err error) {
	defer problem.CatchPanic(&err)
	return next(c)
}
