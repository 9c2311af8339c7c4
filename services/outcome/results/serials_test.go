package results

import (
	"strings"
	"testing"

	"daka/services/platform/secret"
)

func TestSerialNumbersNeverChangeOrRepeat(t *testing.T) {
	t.Parallel()
	keys, err := secret.New(strings.Repeat("ab", 32))
	if err != nil {
		t.Fatal(err)
	}
	s := Service{Keys: keys}
	if got := s.serial(1, 0, 0, 0, 1); got != "AEV2-ZEAN-0CRJ" {
		t.Errorf("a printed number has become %s", got)
	}
	seen := map[string]bool{}
	for member := range int64(500) {
		for _, where := range [][3]byte{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 2, 1}, {1, 2, 2}} {
			seen[s.serial(1, where[0], where[1], where[2], member)] = true
			seen[s.serial(1, where[0], where[1], where[2], member+1<<40)] = true
		}
	}
	if len(seen) != 5000 {
		t.Errorf("5000 certificates have %d numbers", len(seen))
	}
}
