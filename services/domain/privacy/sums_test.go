package privacy

import (
	"fmt"
	"testing"
)

func TestCoverLeavesMoreThanOneWayToMakeTheTotal(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		counts []int64
		from   int
		want   string
	}{
		{[]int64{30, 0, 12}, 0, "[] true"},
		{[]int64{30, 4, 12}, 0, "[2] true"},
		{[]int64{30, 4, 5}, 0, "[] true"},
		{[]int64{30, 1, 1}, 0, "[0] true"},
		{[]int64{30, 9, 9}, 0, "[0] true"},
		{[]int64{30, 1, 10}, 0, "[2 0] true"},
		{[]int64{1, 10}, 0, "[1] false"},
		{[]int64{30, 4}, 1, "[] false"},
	} {
		if got := fmt.Sprintln(Cover(test.counts, test.from)); got != test.want+"\n" {
			t.Errorf("%v from %d: got %s, want %s", test.counts, test.from, got, test.want)
		}
	}
}
