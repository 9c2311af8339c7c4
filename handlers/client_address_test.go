package handlers

import (
	"net"
	"net/http"
	"testing"

	"daka/services/core/ratelimit"
)

func TestVisitorsAreCountedByTheirOwnAddressOrNetwork(t *testing.T) {
	t.Parallel()
	_, proxies, _ := net.ParseCIDR("192.0.2.0/28")
	const proxy = "192.0.2.1:443"
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"203.0.113.7:5000", nil, "203.0.113.7"},
		{"203.0.113.7:5000", []string{"198.51.100.1:80"}, "203.0.113.7"},
		{"127.0.0.1:5000", []string{"198.51.100.1"}, "127.0.0.1"},
		{proxy, []string{"203.0.113.7"}, "203.0.113.7"},
		{proxy, []string{"203.0.113.7:5000"}, "203.0.113.7"},
		{proxy, []string{"198.51.100.1, 203.0.113.7:5000 , 192.0.2.2:81"}, "203.0.113.7"},
		{proxy, []string{"198.51.100.1", "203.0.113.7:5000"}, "203.0.113.7"},
		{proxy, []string{"::ffff:203.0.113.7"}, "203.0.113.7"},
		{proxy, []string{"unknown"}, "192.0.2.1"},
		{proxy, []string{"2001:db8:1:2:3:4:5:6"}, "2001:db8:1:2::/64"},
		{proxy, []string{"[2001:db8:1:2::9]:5000"}, "2001:db8:1:2::/64"},
		{proxy, []string{"[2001:db8:1:3::9]"}, "2001:db8:1:3::/64"},
		{"[2001:db8:1:2::a]:5000", nil, "2001:db8:1:2::/64"},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := clientAddress([]*net.IPNet{proxies})(request); got != c.want {
			t.Errorf("%s forwarding %q counts as %s, want %s", c.peer, c.forwarded, got, c.want)
		}
	}
}

func TestOnlyTheLastAddressOfALocalProxyIsBelieved(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		forwarded []string
		want      string
	}{
		{[]string{"203.0.113.7"}, "203.0.113.7"},
		{[]string{"198.51.100.1, 203.0.113.7"}, "203.0.113.7"},
		{[]string{"198.51.100.1", "10.0.0.7:5000"}, "10.0.0.7"},
		{[]string{"::ffff:203.0.113.7"}, "203.0.113.7"},
		{[]string{"198.51.100.1, [2001:db8:1:2::9]"}, "2001:db8:1:2::/64"},
		{[]string{"198.51.100.1, 127.0.0.1"}, ratelimit.UnknownAddress},
		{[]string{"198.51.100.1, unknown"}, ratelimit.UnknownAddress},
		{nil, ratelimit.UnknownAddress},
	} {
		request := &http.Request{RemoteAddr: "127.0.0.1:5000", Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := addressFromLocalProxy(request); got != c.want {
			t.Errorf("forwarding %q counts as %q, want %q", c.forwarded, got, c.want)
		}
	}
}
