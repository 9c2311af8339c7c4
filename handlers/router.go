package handlers

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/staff"
	"daka/handlers/web"
	"daka/services/platform/problem"
)

// router is like Echo's Group, but answers HEAD too, and adds no catch-all route that would turn
// a wrong method into a 404.
type router struct {
	echo       *echo.Echo
	prefix     string
	middleware []echo.MiddlewareFunc
	site       *web.Site
}

func (r router) under(prefix string, middleware ...echo.MiddlewareFunc) router {
	return router{echo: r.echo, prefix: r.prefix + prefix, middleware: slices.Concat(r.middleware, middleware), site: r.site}
}

func (r router) get(path string, handler echo.HandlerFunc) {
	r.echo.Match([]string{http.MethodGet, http.MethodHead}, r.prefix+path, handler, r.middleware...)
}

// post adds an idempotent form route (see web.Site.Once). A form without its token is shown again.
func (r router) post(path string, handler echo.HandlerFunc) {
	r.postRepeatable(path, func(c echo.Context) error { return r.site.Once(c, 0, handler) })
}

// postTokenOptional is post for a documented route that programs may call, and whose service detects repeats by itself.
func (r router) postTokenOptional(path string, handler echo.HandlerFunc) {
	r.postRepeatable(path, func(c echo.Context) error {
		if !web.HasToken(c) {
			return handler(c)
		}
		return r.site.Once(c, 0, handler)
	})
}

// postRepeatable adds a POST route that is safe to repeat, and so needs no idempotency token.
func (r router) postRepeatable(path string, handler echo.HandlerFunc) {
	r.echo.POST(r.prefix+path, handler, r.middleware...)
}

// staffRouter adds routes for signed-in staff. It parses a form's body only after authenticating its sender.
type staffRouter struct {
	router    router
	handlers  staff.Handlers
	formBytes int64
	pictures  bool
}

func (r staffRouter) under(prefix string) staffRouter {
	r.router = r.router.under(prefix)
	return r
}

// taking raises the routes' body limit by the size of a file.
func (r staffRouter) taking(fileBytes int64) staffRouter {
	r.formBytes += fileBytes
	return r
}

// takingPicture admits a body as large as a phone's photo, so that an oversized picture is refused on its form, with all that was typed.
func (r staffRouter) takingPicture() staffRouter {
	r.pictures = true
	return r.taking(photoBytes)
}

func (r staffRouter) get(path string, handle func(staff.Request) error) {
	r.router.get(path, r.handlers.SignedIn(handle))
}

func (r staffRouter) post(path string, handle func(staff.Request) error) {
	r.postRepeatable(path, r.handlers.Once(handle))
}

func (r staffRouter) postRepeatable(path string, handle func(staff.Request) error) {
	r.router.postRepeatable(path, r.handlers.SignedIn(func(request staff.Request) error {
		err := web.ParseForm(r.formBytes)(func(echo.Context) error { return handle(request) })(request)
		if r.pictures && problem.Is(err, problem.TooLarge) {
			return problem.New(problem.TooLarge, "picture_too_large")
		}
		return err
	}))
}
