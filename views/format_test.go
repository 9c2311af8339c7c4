package views

import (
	"testing"
	"time"
)

func TestADurationIsWrittenInOneUnit(t *testing.T) {
	t.Parallel()
	for d, want := range map[time.Duration][2]string{
		-time.Second:             {"0 ms", "0 毫秒"},
		1500 * time.Millisecond:  {"1,500 ms", "1,500 毫秒"},
		60100 * time.Millisecond: {"60 s", "60 秒"},
		10 * time.Minute:         {"10 min", "10 分钟"},
		50 * time.Hour:           {"50 h", "50 小时"},
	} {
		if got := [2]string{English.Duration(d), Chinese.Duration(d)}; got != want {
			t.Errorf("%v: got %q, want %q", d, got, want)
		}
	}
}
