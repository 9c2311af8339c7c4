package webhooks

import (
	"net/netip"
	"strings"
	"testing"
)

// These addresses are only classified; nothing connects to them.
func TestOnlyPublicAndAllowedAddressesPassTheGuard(t *testing.T) {
	allowed := []netip.Prefix{netip.MustParsePrefix("10.1.2.0/24"), netip.MustParsePrefix("fd12::/64")}
	for passes, addresses := range map[bool]string{
		true: `1.2.3.4 172.32.0.1 100.128.0.1 2400::1 10.1.2.3 fd12::7`,
		false: `127.0.0.1 127.8.9.1 0.0.0.0 10.1.3.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1
			255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd13::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			t.Run(address, func(t *testing.T) {
				if err := guard(allowed).SafeAddrPort(netip.AddrPortFrom(netip.MustParseAddr(address), 8443)); (err == nil) != passes {
					t.Errorf("got %v, want passing to be %t", err, passes)
				}
			})
		}
	}
}
