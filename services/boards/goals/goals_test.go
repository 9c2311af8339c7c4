package goals

import "testing"

func TestOnlyAReachedGoalHas100Percent(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		goal Goal
		want int
	}{
		"no goal":   {goal: Goal{}, want: 0},
		"one short": {goal: Goal{Done: 999, Target: 1000}, want: 99},
		"reached":   {goal: Goal{Done: 1000, Target: 1000}, want: 100},
		"passed":    {goal: Goal{Done: 3000, Target: 1000}, want: 100},
	} {
		t.Run(name, func(t *testing.T) {
			if got := c.goal.Percent(); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}
