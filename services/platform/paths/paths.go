// Package paths builds the address of each route in handlers/routes.go. Its results begin with a slash, and are escaped.
//
// It lies among the services because mail, webhooks and exports carry links too, and services may not import handlers.
package paths

import (
	"net/url"
	"strconv"
	"strings"
)

// WithQuery adds parameters to an address, which may have some already. Pairs alternates names and values.
func WithQuery(address string, pairs ...string) string {
	for i := 0; i+1 < len(pairs); i += 2 {
		address = WithRawQuery(address, url.QueryEscape(pairs[i])+"="+url.QueryEscape(pairs[i+1]))
	}
	return address
}

// WithValues is WithQuery for url.Values.
func WithValues(address string, values url.Values) string {
	return WithRawQuery(address, values.Encode())
}

// WithRawQuery is WithQuery for parameters that are already escaped.
func WithRawQuery(address, query string) string {
	switch {
	case query == "":
		return address
	case strings.Contains(address, "?"):
		return address + "&" + query
	default:
		return address + "?" + query
	}
}

func segment(text string) string { return "/" + url.PathEscape(text) }

func idSegment(id int64) string { return "/" + strconv.FormatInt(id, 10) }
