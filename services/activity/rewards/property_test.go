package rewards_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"daka/services/activity/rewards"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

type modelReward struct {
	id                 int64
	stock, limit, cost int
}

func (r *modelReward) form() rewards.Form {
	return rewards.Form{"stock": fmt.Sprint(r.stock), "per_student": fmt.Sprint(r.limit), "cost": fmt.Sprint(r.cost)}
}

type modelClaim struct {
	id                    int64
	student, reward, cost int
	status                model.ClaimStatus
}

// expected is a naive model of stock and balances, to compare with the service.
type expected struct {
	shop
	rewards []*modelReward
	claims  []*modelClaim
	credits [3]int // the first day's attempt and corrections, before the floor of 0
}

func (m *expected) count(matches func(*modelClaim) bool) (made, live, cost int) {
	for _, claim := range m.claims {
		if !matches(claim) {
			continue
		}
		if made++; claim.status != model.ClaimCancelled {
			live, cost = live+1, cost+claim.cost
		}
	}
	return made, live, cost
}

func (m *expected) balance(student int) int {
	_, _, spent := m.count(func(c *modelClaim) bool { return c.student == student })
	return max(0, m.credits[student]) - spent
}

func (m *expected) unpaid(claim *modelClaim) bool {
	_, _, later := m.count(func(c *modelClaim) bool {
		return c.student == claim.student && c.status == model.ClaimWaiting && c.id > claim.id
	})
	return claim.cost > 0 && m.balance(claim.student)+later < 0
}

func (m *expected) taken(reward int) int {
	_, live, _ := m.count(func(c *modelClaim) bool { return c.reward == reward })
	return live
}

func (m *expected) expect(err error, refusal string) bool {
	if m.T.Helper(); refusal == "" {
		m.Must(err)
	} else {
		apptest.Refused(m.T, err, refusal)
	}
	return refusal == ""
}

func (m *expected) claimTwice(t *rapid.T) {
	student, which := rapid.IntRange(0, 2).Draw(t, "student"), rapid.IntRange(0, 1).Draw(t, "reward")
	reward, refusal := m.rewards[which], ""
	made, live, _ := m.count(func(c *modelClaim) bool { return c.student == student && c.reward == which })
	switch {
	case live >= reward.limit:
		refusal = "reward_limit"
	case m.taken(which) == reward.stock:
		refusal = "reward_gone"
	case reward.cost > 0 && m.balance(student) < reward.cost:
		refusal = "reward_needs_credits"
	}
	for range 2 {
		m.expect(m.try(m.students[student], reward.id, fmt.Sprint(made)), refusal)
	}
	if refusal == "" {
		m.claims = append(m.claims, &modelClaim{m.account(m.students[student]).Claims[0].ID, student, which, reward.cost, model.ClaimWaiting})
	}
}

func (m *expected) settling(status model.ClaimStatus, settle func(int64) error) func(*rapid.T) {
	return func(t *rapid.T) {
		if len(m.claims) == 0 {
			t.Skip("nothing is claimed")
		}
		claim, refusal := rapid.SampledFrom(m.claims).Draw(t, "claim"), ""
		switch {
		case claim.status != model.ClaimWaiting && claim.status != status:
			refusal = "claim_was_" + string(claim.status)
		case claim.status == model.ClaimHandedOver:
			refusal = "claim_handed_over_twice"
		case status == model.ClaimHandedOver && m.unpaid(claim):
			refusal = "claim_unpaid"
		}
		if m.expect(settle(claim.id), refusal) {
			claim.status = status
		}
	}
}

func (m *expected) correct(t *rapid.T) {
	student, credits := rapid.IntRange(0, 2).Draw(t, "student"), rapid.SampledFrom([]int{-70, -20, 15, 60}).Draw(t, "credits")
	m.adjust(m.students[student], int64(credits))
	m.credits[student] += credits
}

func (m *expected) change(t *rapid.T) {
	which, refusal := rapid.IntRange(0, 1).Draw(t, "reward"), ""
	changed := *m.rewards[which]
	changed.stock, changed.cost = rapid.IntRange(0, 6).Draw(t, "stock"), 20*rapid.IntRange(0, 4).Draw(t, "cost")
	if changed.stock < m.taken(which) {
		refusal = "reward_stock_below_claimed"
	}
	if m.expect(m.edit(changed.id, changed.form()), refusal) {
		*m.rewards[which] = changed
	}
}

func (m *expected) check(*rapid.T) {
	for which, reward := range m.rewards {
		m.wantLeft(reward.id, reward.stock-m.taken(which))
	}
	for i, student := range m.students {
		m.wantBalance(student, int64(m.balance(i)))
	}
}

func TestWhatIsLeftAndLiveClaimsAlwaysMakeTheStock(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		rapid.Check(t, func(t *rapid.T) {
			own := *app
			own.T = t
			m := &expected{shop: newShop(&own, 3), credits: [3]int{earned, earned, earned}}
			m.rewards = []*modelReward{{stock: 2, limit: 1, cost: 60}, {stock: 5, limit: 3, cost: 25}}
			for _, reward := range m.rewards {
				reward.id = m.offer(reward.form())
			}
			t.Repeat(map[string]func(*rapid.T){
				"claim": m.claimTwice, "claim more": m.claimTwice, "correct": m.correct, "edit": m.change, "": m.check,
				"cancel": m.settling(model.ClaimCancelled, m.cancel), "hand over": m.settling(model.ClaimHandedOver, m.handOver),
			})
		})
	})
}
