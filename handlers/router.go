package handlers

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/staff"
	"daka/handlers/web"
)

// router is like Echo's Group, but answers HEAD too, and adds no catch-all route that would turn
// a wrong method into a 404.
type router struct {
	echo       *echo.Echo
	prefix     string
	middleware []echo.MiddlewareFunc
}

func (r router) under(prefix string, middleware ...echo.MiddlewareFunc) router {
	return router{r.echo, r.prefix + prefix, slices.Concat(r.middleware, middleware)}
}

func (r router) get(path string, handler echo.HandlerFunc) {
	r.echo.Match([]string{http.MethodGet, http.MethodHead}, r.prefix+path, handler, r.middleware...)
}

func (r router) post(path string, handler echo.HandlerFunc) {
	r.echo.POST(r.prefix+path, handler, r.middleware...)
}

// staffRouter adds routes for signed-in staff. It reads a form only once it knows who sent it.
type staffRouter struct {
	router    router
	handlers  staff.Handlers
	formBytes int64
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

func (r staffRouter) get(path string, handle func(staff.Request) error) {
	r.router.get(path, r.handlers.SignedIn(handle))
}

func (r staffRouter) post(path string, handle func(staff.Request) error) {
	r.router.post(path, r.handlers.SignedIn(func(request staff.Request) error {
		return web.ParseForm(r.formBytes)(func(echo.Context) error { return handle(request) })(request)
	}))
}
