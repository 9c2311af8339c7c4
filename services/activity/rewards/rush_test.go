package rewards_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"daka/services/activity/rewards"
	"daka/services/platform/problem"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// atOnce starts every call together, and waits for all.
func atOnce(calls int, call func(int)) {
	var group sync.WaitGroup
	start := make(chan struct{})
	for i := range calls {
		group.Go(func() {
			<-start
			call(i)
		})
	}
	close(start)
	group.Wait()
}

func TestAThousandStudentsClaimAHundredTwiceEach(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newShop(app, 1000)
		id := s.offer(rewards.Form{"stock": "100"})
		var accepted atomic.Int64
		atOnce(2*len(s.students), func(i int) {
			made, err := s.Rewards.Claim(s.Ctx, s.campaign, s.students[i/2], rewards.Request{RewardID: id})
			if made {
				accepted.Add(1)
			}
			if err != nil && err.Error() != "reward_gone" {
				t.Errorf("got %v", err)
			}
		})
		balances := map[int64]int{}
		for _, student := range s.students {
			balances[s.account(student).Balance()]++
		}
		if accepted.Load() != 100 || balances[earned-30] != 100 || balances[earned] != 900 {
			t.Errorf("%d claims were accepted, and the students by balance are %v", accepted.Load(), balances)
		}
		s.wantLeft(id, 0)
	})
}

func TestTheSameClaimSentManyTimesAtOnceDebitsOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newShop(app, 1)
		id := s.offer(rewards.Form{"stock": "9", "per_student": "9"})
		for round, seen := range []string{"", "1"} {
			atOnce(20, func(int) {
				if err := s.try(s.students[0], id, seen); err != nil {
					t.Error(err)
				}
			})
			s.wantBalance(s.students[0], earned-30*int64(round+1))
		}
		s.wantLeft(id, 7)
	})
}

func TestClaimsOfManyRewardsAtOnceCantOverspend(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newShop(app, 1)
		var ids []int64
		for range 10 {
			ids = append(ids, s.offer(nil))
		}
		atOnce(len(ids), func(i int) {
			if err := s.try(s.students[0], ids[i], ""); err != nil && !problem.Is(err, problem.Conflict) {
				t.Error(err)
			}
		})
		s.wantBalance(s.students[0], 10)
	})
}

func TestCancellingManyTimesAtOnceReturnsOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newShop(app, 2)
		id := s.offer(nil)
		s.claim(s.students[1], id)
		claim := s.claim(s.students[0], id)
		atOnce(20, func(int) {
			if err := s.cancel(claim); err != nil {
				t.Error(err)
			}
		})
		s.wantLeft(id, 1)
		s.wantBalance(s.students[0], earned)
	})
}

func TestASoldOutRewardIsRefusedWithoutAWrite(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newShop(app, 2)
		id := s.offer(rewards.Form{"stock": "1"})
		s.claim(s.students[0], id)
		// A claim that tried to write would wait for this lock until its context ended.
		ctx, stop := context.WithTimeout(s.Ctx, time.Minute)
		defer stop()
		s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error {
			s.Must(tx.LockReward(s.Ctx, id))
			_, err := s.Rewards.Claim(ctx, s.campaign, s.students[1], rewards.Request{RewardID: id})
			apptest.Refused(t, err, "reward_gone")
			return nil
		}))
	})
}
