package results

import (
	"context"
	"fmt"
	"math"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/cache"
	"daka/services/platform/confirm"
	"daka/services/storage/boardstore"
)

// cachedWinners is enough for every student of a large city to win on several award boards.
const cachedWinners = 1_500_000

// Cache keeps each campaign's winners, which cost a pass over its students. It holds no student's name.
type Cache struct {
	rolls *cache.Cache[int64, rollVersion, *roll]
	draws *cache.Cache[int64, drawVersion, bool] // whether a draw stands, which may take a pass over the ledger
}

type rollVersion struct {
	scores                   rankings.ScoresVersion
	revision, rosterRevision int64
}

type drawVersion struct {
	scores         rankings.ScoresVersion
	rosterRevision int64
	awards         confirm.Digest
}

// NewCache returns an empty Cache.
func NewCache() Cache {
	return Cache{
		rolls: cache.New[int64, rollVersion](cachedWinners, func(r *roll) int { return r.size }),
		draws: cache.New[int64, drawVersion](1000, func(bool) int { return 1 }),
	}
}

// winner is someone who wins an award, or may yet.
type winner struct {
	memberID, schoolID int64
	rank, score        int64
	days               int
	label              string // of a class
	tied               bool   // in a tie for the last places, which is yet to be settled
}

func (w winner) placing(on rankings.AwardBoard) model.Placing {
	return model.Placing{
		Board: on.String(), MemberID: w.memberID, SchoolID: w.schoolID, Rank: w.rank, Score: w.score, Days: w.days, Label: w.label,
	}
}

type cutKey struct {
	tier       int64
	awardBoard string
}

func (c Cut) key() cutKey { return cutKey{tier: c.ID, awardBoard: c.AwardBoard.String()} }

// lists has the winners of each cut, the best first, and after them those who are still tied.
type lists map[cutKey][]winner

// roll is all of a campaign's winners at one version. It is shared between requests: don't modify it.
type roll struct {
	cuts          []Cut
	staff, public lists                     // they differ in classes, whose public boards wait for midnight
	students      map[cutKey]map[int64]bool // before the results are final: each student who is listed, and whether they are tied
	drawOutdated  bool
	size          int
}

func (s *Service) roll(ctx context.Context, campaign *model.Campaign, view rankings.View) (*roll, error) {
	version := rollVersion{scores: view.ScoresVersion(), rosterRevision: campaign.RosterRevision} // a renamed district may change places
	build := s.finalRoll
	if !campaign.Final() {
		version.revision, build = campaign.Revision, s.provisionalRoll
	}
	return s.Cache.rolls.At(ctx, campaign.ID, version, func(ctx context.Context) (*roll, error) {
		r, err := build(ctx, campaign, view)
		if err != nil {
			return nil, err
		}
		r.size = 1 + len(r.cuts)
		for _, winners := range r.staff {
			r.size += len(winners)
		}
		return r, nil
	})
}

func (s *Service) finalRoll(ctx context.Context, campaign *model.Campaign, view rankings.View) (*roll, error) {
	a, err := s.Awards(ctx, campaign, view)
	if err != nil {
		return nil, err
	}
	winners := lists{}
	for _, tier := range a.Tiers {
		if campaign.Purged() && rankings.AwardBoardOf(tier).Kind.Unit() == rankings.Student {
			continue
		}
		placings, err := s.DB.TierPlacings(ctx, campaign.ResultsID, tier.ID)
		if err != nil {
			return nil, fmt.Errorf("loading the winners: %w", err)
		}
		for _, p := range placings {
			winners.add(tier.ID, p, false)
		}
	}
	winners.sort(a.eligible.Order())
	return &roll{cuts: a.Cuts, staff: winners, public: winners}, nil
}

// provisionalRoll finds the winners on the boards, by the same steps as Confirm does in the ledger.
func (s *Service) provisionalRoll(ctx context.Context, campaign *model.Campaign, view rankings.View) (*roll, error) {
	a, err := s.Awards(ctx, campaign, view)
	if err != nil {
		return nil, err
	}
	students, err := contenders(ctx, view, a.Cuts)
	if err != nil {
		return nil, err
	}
	o := s.outcomeOf(campaign, a, students)
	if o.draw = a.Draw(); o.draw.ID != 0 {
		if o.fixed, err = s.DB.Candidates(ctx, o.draw.ID); err != nil {
			return nil, fmt.Errorf("loading the candidates: %w", err)
		}
		version := drawVersion{
			scores: view.ScoresVersion(), rosterRevision: campaign.RosterRevision,
			awards: confirm.DigestOf(o.candidates, o.cuts, a.eligible.Barred),
		}
		o.drawStands, err = s.Cache.draws.At(ctx, o.draw.ID, version, func(ctx context.Context) (bool, error) {
			return s.drawStands(ctx, s.DB.Queries, o, a.Tiers)
		})
		if err != nil {
			return nil, err
		}
	}
	// Just after the announcement the boards may still be held back, and then say nothing about the draw.
	r := &roll{cuts: a.Cuts, staff: s.listWinners(o), drawOutdated: o.draw.ID != 0 && !o.drawStands && view.Cutoff().Live()}
	r.indexStudents()
	r.public, err = s.withPublicClasses(ctx, view, o, r.staff)
	return r, err
}

// contenders lists the students who have enough credits or days for one of the cuts.
func contenders(ctx context.Context, view rankings.View, cuts []Cut) ([]model.Placing, error) {
	score, days := int64(math.MaxInt64), math.MaxInt
	for _, cut := range cuts {
		if cut.Measure == model.ByDays {
			days = min(days, int(cut.Bound))
		} else if cut.AwardBoard.Kind == rankings.Students && cut.AwardBoard.Ranks() {
			score = min(score, cut.Score)
		}
	}
	if score == math.MaxInt64 && days == math.MaxInt {
		return nil, nil
	}
	return view.StudentsFrom(ctx, score, days)
}

// outcomeOf returns the outcome of awards that were computed from the boards, without its draw.
func (s *Service) outcomeOf(campaign *model.Campaign, a Awards, students []model.Placing) outcome {
	o := outcome{campaign: *campaign, eligible: a.eligible, cuts: a.Cuts, picks: a.picks}
	o.Overall = a.eligible.OverallBoards
	for _, kind := range rankings.Kinds() {
		o.Placings = append(o.Placings, o.Overall.Placings(rankings.AwardBoard{Kind: kind}, students)...)
	}
	s.complete(&o, a.Tiers)
	return o
}

// withPublicClasses returns the lists with the classes that win on the public class boards.
func (s *Service) withPublicClasses(ctx context.Context, view rankings.View, live outcome, staff lists) (lists, error) {
	waits := func(cut Cut) bool { return cut.AwardBoard.Kind.Unit() == rankings.Class && cut.AwardBoard.Ranks() }
	if !slices.ContainsFunc(live.cuts, waits) {
		return staff, nil
	}
	boards, err := view.PublicOverallBoards(ctx)
	if err != nil {
		return nil, err
	}
	a, err := s.awardsOn(ctx, &live.campaign, view, boards)
	if err != nil {
		return nil, err
	}
	a.Cuts = slices.DeleteFunc(a.Cuts, func(cut Cut) bool { return !waits(cut) })
	o := s.outcomeOf(&live.campaign, a, nil)
	o.draw, o.fixed = live.draw, live.fixed
	o.drawStands = live.drawStands && isAmong(o.candidates, o.fixed)
	public := s.listWinners(o)
	for _, cut := range live.cuts {
		if !waits(cut) {
			public[cut.key()] = staff[cut.key()]
		}
	}
	return public, nil
}

// listWinners lists an outcome's winners. Until a tie is settled, all who are in it are listed under the best award that they may win.
func (s *Service) listWinners(o outcome) lists {
	drawn := o.drawStands && o.draw.Seed != ""
	awardBoards, winners := byAwardBoard(o.cuts), lists{}
	if !drawn {
		o.fixed = "" // each of the tied then counts as drawn first
	}
	for _, p := range s.award(o) {
		if p.TierID == 0 {
			continue
		}
		tied := slices.ContainsFunc(awardBoards[p.Board], func(cut Cut) bool {
			return cut.ID == p.TierID && cut.Score == p.Score && (cut.Open() || cut.ByLots() && !drawn)
		})
		winners.add(p.TierID, p, tied)
	}
	winners.sort(o.Overall.Order())
	return winners
}

func (l lists) add(tierID int64, p model.Placing, tied bool) {
	key := cutKey{tier: tierID, awardBoard: p.Board}
	l[key] = append(l[key], winner{
		memberID: p.MemberID, schoolID: p.SchoolID, rank: p.Rank, score: p.Score, days: p.Days, label: p.Label, tied: tied,
	})
}

// sort breaks ties as the boards do, so that those who were enrolled or picked first aren't favoured.
func (l lists) sort(order boardstore.TieOrder) {
	for key, winners := range l {
		byDays := rankings.ParseAwardBoard(key.awardBoard).By == rankings.ByDays
		member := func(w winner) boardstore.Member {
			if byDays {
				return boardstore.Member{ID: w.memberID, Score: int64(w.days)}
			}
			return boardstore.Member{ID: w.memberID, Score: w.score}
		}
		slices.SortFunc(winners, func(a, b winner) int { return order.Compare(member(a), member(b)) })
	}
}

func (r *roll) indexStudents() {
	r.students = map[cutKey]map[int64]bool{}
	for _, cut := range r.cuts {
		if cut.AwardBoard.Kind != rankings.Students {
			continue
		}
		winners := r.staff[cut.key()]
		tied := make(map[int64]bool, len(winners))
		for _, w := range winners {
			tied[w.memberID] = w.tied
		}
		r.students[cut.key()] = tied
	}
}

// DrawOutdated reports whether scores or awards have changed so that the draw in force can no longer decide.
func (s *Service) DrawOutdated(ctx context.Context, campaign *model.Campaign) (bool, error) {
	if campaign.StageAt(s.Now()) != model.StageProvisional {
		return false, nil
	}
	draws, err := s.DB.Draws(ctx, campaign.ID)
	if err != nil {
		return false, fmt.Errorf("loading the draws: %w", err)
	}
	if inForce(draws).ID == 0 {
		return false, nil
	}
	r, err := s.latestRoll(ctx, campaign)
	if err != nil {
		return false, err
	}
	return r.drawOutdated, nil
}

func (s *Service) latestRoll(ctx context.Context, campaign *model.Campaign) (*roll, error) {
	view, err := s.Rankings.View(ctx, campaign)
	if err != nil {
		return nil, err
	}
	return s.roll(ctx, campaign, view)
}
