package input

import "testing"

func TestAnOriginsReachFollowsItsHost(t *testing.T) {
	t.Parallel()
	for want, hosts := range map[Reach][]string{
		SameMachine: {"127.0.0.1:8080", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0:80", "LOCALHOST.", "daka.localhost:8080"},
		SameNetwork: {"192.168.1.5:8080", "10.0.0.1", "100.64.0.1", "[fd00::1]", "[fe80::1]", "daka", "daka:8080", "office.local"},
		Anywhere:    {"daka.example.com", "localhost.example.com", "打卡.example", "203.0.113.7:8080", "[2001:db8::1]"},
	} {
		t.Run(string(want), func(t *testing.T) {
			for _, host := range hosts {
				if got := ReachOf("http://" + host); got != want {
					t.Errorf("%s reaches %q, want %q", host, got, want)
				}
			}
		})
	}
}
