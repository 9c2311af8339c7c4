package input

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Reach says from where a site's address can be opened.
type Reach string

// The reaches, from the narrowest.
const (
	SameMachine Reach = "machine"
	SameNetwork Reach = "network"
	Anywhere    Reach = "anywhere"
)

var (
	// carrierNetwork is the shared address space of RFC 6598, which clouds and VPNs use as a private one.
	carrierNetwork = netip.MustParsePrefix("100.64.0.0/10")
	localDomains   = []string{"local", "localdomain", "internal", "lan", "home", "corp", "arpa"}
)

// ReachOf classifies an origin, such as https://daka.example.com, by its host alone. It looks nothing up.
func ReachOf(origin string) Reach {
	site, err := url.Parse(origin)
	if err != nil {
		return SameMachine
	}
	host := strings.TrimSuffix(strings.ToLower(site.Hostname()), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return reachOfAddress(address.Unmap())
	}
	switch topLevel := host[strings.LastIndex(host, ".")+1:]; {
	case topLevel == "localhost":
		return SameMachine
	case topLevel == host || slices.Contains(localDomains, topLevel): // a bare name may be a proxy's name for its upstream
		return SameNetwork
	default:
		return Anywhere
	}
}

func reachOfAddress(address netip.Addr) Reach {
	switch {
	case address.IsLoopback() || address.IsUnspecified():
		return SameMachine
	case address.IsPrivate() || address.IsLinkLocalUnicast() || carrierNetwork.Contains(address):
		return SameNetwork
	default:
		return Anywhere
	}
}
