package model

import "testing"

func TestTargetsKeepTwoSignificantDigits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ target, want int64 }{
		"two digits":   {target: 99, want: 99},
		"three digits": {target: 109, want: 100},
		"a city's":     {target: 1_289_999, want: 1_200_000},
	} {
		t.Run(name, func(t *testing.T) {
			if got := roundedTarget(c.target); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}
