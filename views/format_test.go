package views

import (
	"testing"
	"time"
)

func TestADurationIsWrittenInOneUnit(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		duration time.Duration
		key      string
		count    int
	}{
		"never negative":    {duration: -time.Second, key: "format.milliseconds", count: 0},
		"under two seconds": {duration: 1500 * time.Millisecond, key: "format.milliseconds", count: 1500},
		"under two minutes": {duration: 60100 * time.Millisecond, key: "format.seconds", count: 60},
		"under two hours":   {duration: 10 * time.Minute, key: "format.minutes", count: 10},
		"longer":            {duration: 50 * time.Hour, key: "format.hours", count: 50},
	} {
		t.Run(name, func(t *testing.T) {
			for _, locale := range []*Locale{English, Chinese} {
				if got, want := locale.Duration(c.duration), locale.T(c.key, "Count", c.count); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		})
	}
}

func TestAZoneIsNamedAsPeopleSayIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ chinese, english string }{
		"Asia/Shanghai": {chinese: "北京时间", english: "Beijing time"},
		"Europe/London": {chinese: "“Europe/London”时区", english: "Europe/London time"},
	} {
		t.Run(name, func(t *testing.T) {
			zone := time.FixedZone(name, 0)
			if chinese, english := Chinese.Zone(zone), English.Zone(zone); chinese != c.chinese || english != c.english {
				t.Errorf("got %q and %q, want %q and %q", chinese, english, c.chinese, c.english)
			}
		})
	}
}
