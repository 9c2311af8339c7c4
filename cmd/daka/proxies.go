package main

import (
	"fmt"
	"net"
	"slices"
)

// parseProxies reads the value of --trusted-proxies.
func parseProxies(typed []string) (networks []*net.IPNet, err error) {
	if slices.Equal(typed, []string{"none"}) {
		return nil, nil
	}
	for _, proxy := range typed {
		if address := net.ParseIP(proxy); address != nil {
			networks = append(networks, &net.IPNet{IP: address, Mask: net.CIDRMask(8*net.IPv6len, 8*net.IPv6len)})
			continue
		}
		_, network, err := net.ParseCIDR(proxy)
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxies: %q isn't an address or a network such as 10.1.2.0/24; none must stand alone", proxy)
		}
		networks = append(networks, network)
	}
	return networks, nil
}
