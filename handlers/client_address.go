package handlers

import (
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/core/ratelimit"
)

// subscriberBits is the length of the IPv6 prefix that a household can't choose freely.
const subscriberBits = 64

// clientAddress returns the address by which a visitor is rate-limited. It trusts X-Forwarded-For from the given proxies only,
// whereas Echo would trust every private address.
func clientAddress(proxies []*net.IPNet) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		trust = append(trust, echo.TrustIPRange(proxy))
	}
	extract := echo.ExtractIPFromXFFHeader(trust...)
	return func(r *http.Request) string {
		hops := withoutPorts(r.Header.Values(echo.HeaderXForwardedFor))
		return subscriber(extract(&http.Request{RemoteAddr: r.RemoteAddr, Header: http.Header{echo.HeaderXForwardedFor: hops}}))
	}
}

// addressFromLocalProxy is clientAddress for a server on loopback, which only a proxy on the same machine can reach.
// That proxy adds the last forwarded address; any before it are the visitor's own claims.
func addressFromLocalProxy(r *http.Request) string {
	hops := withoutPorts(r.Header.Values(echo.HeaderXForwardedFor))
	if len(hops) == 0 {
		return ratelimit.UnknownAddress
	}
	last, err := netip.ParseAddr(strings.Trim(hops[len(hops)-1], "[] \t"))
	if err != nil || last.IsLoopback() { // a second local proxy hides the visitor
		return ratelimit.UnknownAddress
	}
	return subscriber(last.Unmap().String())
}

// withoutPorts drops the ports that some proxies add, for which Echo would discard the whole header.
func withoutPorts(forwarded []string) (hops []string) {
	for _, line := range forwarded {
		for hop := range strings.SplitSeq(line, ",") {
			if host, _, err := net.SplitHostPort(strings.TrimSpace(hop)); err == nil {
				hop = host
			}
			hops = append(hops, hop)
		}
	}
	return hops
}

func subscriber(text string) string {
	address, err := netip.ParseAddr(text)
	if err != nil || address.Unmap().Is4() {
		return text
	}
	return netip.PrefixFrom(address, subscriberBits).Masked().String()
}
