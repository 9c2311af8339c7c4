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

// post adds a form that is carried out once, however often it is sent. Without its token, it is shown again.
func (r router) post(path string, handler echo.HandlerFunc) {
	r.postRepeatable(path, func(c echo.Context) error { return r.site.Once(c, 0, handler) })
}

// postTokenOptional is post for a documented route that programs may call, and whose use case knows a repeat by itself.
func (r router) postTokenOptional(path string, handler echo.HandlerFunc) {
	r.postRepeatable(path, func(c echo.Context) error {
		if !web.HasToken(c) {
			return handler(c)
		}
		return r.site.Once(c, 0, handler)
	})
}

// postRepeatable adds a route that gives a repeat the first outcome by its nature, and so needs no receipt.
func (r router) postRepeatable(path string, handler echo.HandlerFunc) {
	r.echo.POST(r.prefix+path, handler, r.middleware...)
}

// staffRouter adds routes for signed-in staff. It reads a form only once it knows who sent it.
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

// taking allows a form to carry a file of some size.
func (r staffRouter) taking(fileBytes int64) staffRouter {
	r.formBytes += fileBytes
	return r
}

// takingPicture lets a phone's photo through, so that its form can come back with the real limit and all that was typed.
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
