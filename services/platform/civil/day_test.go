package civil_test

import (
	"testing"
	"time"

	"daka/services/platform/civil"
)

func TestEveryDayStartsAtItsFirstInstant(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Asia/Shanghai", "America/New_York", "America/Santiago", "Asia/Beirut", "America/Havana", "Asia/Amman"} {
		t.Run(name, func(t *testing.T) {
			zone, err := time.LoadLocation(name)
			if err != nil {
				t.Fatal(err)
			}
			for day := civil.DayOn(2021, time.January, 1); day < civil.DayOn(2028, time.January, 1); day++ {
				start := day.Start(zone)
				if civil.DayOf(start, zone) != day || civil.DayOf(start.Add(-time.Millisecond), zone) != day-1 {
					t.Errorf("%s starts at %s", day, start)
				}
			}
		})
	}
}

func TestTimesOfDay(t *testing.T) {
	t.Parallel()
	for text, valid := range map[string]bool{"00:00": true, "06:30": true, "24:00": true, "24:01": false, "06:60": false, "": false} {
		t.Run(text, func(t *testing.T) {
			clock, ok := civil.ParseTimeOfDay(text)
			if ok != valid || (clock.String() == text) != valid {
				t.Errorf("got %s, %t; want valid = %t", clock, ok, valid)
			}
		})
	}
}
