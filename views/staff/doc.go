// Package staff holds the templates of the pages under /admin. Start at layout.templ.
package staff
