package tasks

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"daka/services/core/access"
	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/platform/cache"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// BankState selects questions by what has become of them. The empty state selects all.
type BankState string

// The states. A struck question is also either asked or not.
const (
	Asked     BankState = "asked"
	NotAsked  BankState = "unasked"
	StruckOut BankState = "struck"
)

// ForEveryone selects the questions of no division. No division can have it as its name.
const ForEveryone = " "

// BankSearch is a search of the bank as typed.
type BankSearch struct {
	Words    string // all must occur in the question or its options
	Division string // empty for any
	State    BankState
	Page     int
}

// BankEntry is a bank's question with what has become of it.
type BankEntry struct {
	model.BankQuestion
	Days  []civil.Day // the days whose share has it
	Asked bool        // one of those has begun
	Share Share       // over all its days

	folded string // its wording, for searches
}

// BankList is one page of a search of the bank.
type BankList struct {
	model.Paged[BankEntry]
	Total, Found, Unasked int
	UnaskedDigest         confirm.Digest // confirms DeleteUnasked
	Divisions             []string       // those that questions belong to, present or former
	Age                   precompute.Age // of the shares
}

// bankCaches spare the bank's pages from reading the whole bank, and from counting answers.
type bankCaches struct {
	start   sync.Once
	entries *cache.Cache[int64, [3]int64, []BankEntry] // by the campaign's revision, and the bank's mark
	choices *cache.Cache[int64, [2]int64, agedChoices]
}

func (s *Service) bankCaches() *bankCaches {
	const held = 5 * model.MaxBank
	s.bank.start.Do(func() {
		s.bank.entries = cache.New[int64, [3]int64](held, func(entries []BankEntry) int { return 1 + len(entries) })
		s.bank.choices = cache.New[int64, [2]int64](held, func(c agedChoices) int { return 1 + len(c.Ended) + len(c.Recent) })
	})
	return &s.bank
}

// firstOpenDay returns the first day that hasn't begun. As for a deal, today begins with its first answer.
func (s *Service) firstOpenDay(ctx context.Context, q store.Queries, campaign *model.Campaign) (civil.Day, error) {
	today := campaign.Today(s.Now())
	begun, err := q.AnyAnswers(ctx, campaign.ID, today)
	if err != nil {
		return 0, fmt.Errorf("looking for today's answers: %w", err)
	}
	if begun {
		return today + 1, nil
	}
	return today, nil
}

// dayCounts reports whether a dealt day matters. One that was cut from the campaign does only if it had answers by then.
func dayCounts(ctx context.Context, q store.Queries, campaign *model.Campaign, day civil.Day) (bool, error) {
	if campaign.Includes(day) {
		return true, nil
	}
	return q.AnyAnswers(ctx, campaign.ID, day)
}

func (e BankEntry) askedBefore(day civil.Day) bool { return len(e.Days) > 0 && e.Days[0] < day }

func foldForSearch(text string) string { return strings.ToLower(input.Narrow(text)) }

// bankEntries returns the whole bank with each question's days. The result is shared, and must not be changed.
func (s *Service) bankEntries(ctx context.Context, campaign *model.Campaign) ([]BankEntry, error) {
	mark, err := s.DB.BankMark(ctx, campaign.ID)
	if err != nil {
		return nil, fmt.Errorf("counting the bank: %w", err)
	}
	version := [3]int64{campaign.Revision, mark[0], mark[1]}
	return s.bankCaches().entries.At(ctx, campaign.ID, version, func(ctx context.Context) ([]BankEntry, error) {
		return s.readBankEntries(ctx, campaign)
	})
}

func (s *Service) readBankEntries(ctx context.Context, campaign *model.Campaign) ([]BankEntry, error) {
	bank, err := s.DB.BankWithReplaced(ctx, campaign.ID)
	if err != nil {
		return nil, fmt.Errorf("loading the bank: %w", err)
	}
	days, err := daysByQuestion(ctx, s.DB.Queries, campaign)
	if err != nil {
		return nil, fmt.Errorf("loading the deal: %w", err)
	}
	entries := make([]BankEntry, len(bank))
	for i, question := range bank {
		entries[i] = BankEntry{
			BankQuestion: question, Days: slices.Compact(days[question.Number]), folded: foldForSearch(wordingOf(question.Question)),
		}
	}
	return entries, nil
}

func daysByQuestion(ctx context.Context, q store.Queries, campaign *model.Campaign) (map[int64][]civil.Day, error) {
	hands, err := q.Hands(ctx, campaign.ID, 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	days := map[int64][]civil.Day{}
	for _, hand := range hands {
		counts, err := dayCounts(ctx, q, campaign, hand.Day)
		if err != nil {
			return nil, err
		}
		if !counts {
			continue
		}
		for _, number := range hand.Numbers {
			days[number] = append(days[number], hand.Day)
		}
	}
	return days, nil
}

// unaskedIn lists the numbers of the questions that no day before open has asked, leaving out those kept for their answers.
func unaskedIn(entries []BankEntry, open civil.Day) (numbers []int64) {
	for _, entry := range entries {
		if !entry.askedBefore(open) && entry.ReplacedBy == 0 {
			numbers = append(numbers, entry.Number)
		}
	}
	return numbers
}

func (search BankSearch) finds(entry BankEntry, words []string) bool {
	inState := search.State == "" || search.State == StruckOut && entry.Struck ||
		search.State == Asked && entry.Asked || search.State == NotAsked && !entry.Asked
	inDivision := search.Division == "" || strings.TrimSpace(search.Division) == entry.Division
	return inState && inDivision && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(entry.folded, word) })
}

// SearchBank returns a page of the bank's questions, in the order added.
func (s *Service) SearchBank(ctx context.Context, actor access.Actor, campaign *model.Campaign, search BankSearch) (BankList, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return BankList{}, err
	}
	if !slices.Contains([]BankState{"", Asked, NotAsked, StruckOut}, search.State) {
		return BankList{}, problem.New(problem.NotFound, "no_page")
	}
	entries, err := s.bankEntries(ctx, campaign)
	if err != nil {
		return BankList{}, err
	}
	open, err := s.firstOpenDay(ctx, s.DB.Queries, campaign)
	if err != nil {
		return BankList{}, err
	}
	choices, err := s.latestChoices(ctx, campaign)
	if err != nil {
		return BankList{}, err
	}
	unasked := unaskedIn(entries, open)
	list := BankList{Total: len(entries), Unasked: len(unasked), UnaskedDigest: confirm.DigestOf(unasked), Age: choices.age}
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(foldForSearch(search.Words))))
	number := max(1, search.Page)
	limit, offset := model.PageBounds(number)
	var rows []BankEntry
	for _, entry := range entries {
		if entry.Division != "" && !slices.Contains(list.Divisions, entry.Division) {
			list.Divisions = append(list.Divisions, entry.Division)
		}
		if entry.Asked = entry.askedBefore(open); !search.finds(entry, words) {
			continue
		}
		if list.Found++; list.Found > offset && len(rows) < limit {
			entry.Share = choices.shareOf(entry.BankQuestion)
			rows = append(rows, entry)
		}
	}
	list.Paged = model.NewPaged(rows, number)
	return list, nil
}

// OpenBankQuestion returns one of the bank's questions, and says how current its share is.
func (s *Service) OpenBankQuestion(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, number int64,
) (BankEntry, precompute.Age, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return BankEntry{}, precompute.Age{}, err
	}
	entry, _, err := s.readBankEntry(ctx, s.DB.Queries, campaign, number)
	if err != nil {
		return BankEntry{}, precompute.Age{}, err
	}
	choices, err := s.latestChoices(ctx, campaign)
	entry.Share = choices.shareOf(entry.BankQuestion)
	return entry, choices.age, err
}

// readBankEntry reads a question without its share, and also returns the first day that hasn't begun.
func (s *Service) readBankEntry(
	ctx context.Context, q store.Queries, campaign *model.Campaign, number int64,
) (entry BankEntry, open civil.Day, err error) {
	found, err := q.BankQuestions(ctx, campaign.ID, number)
	if err != nil {
		return entry, 0, fmt.Errorf("loading the question: %w", err)
	}
	if len(found) == 0 {
		return entry, 0, problem.New(problem.NotFound, "bank_no_question")
	}
	days, err := q.DaysDealt(ctx, number)
	if err != nil {
		return entry, 0, fmt.Errorf("listing the question's days: %w", err)
	}
	entry.BankQuestion = found[0]
	for _, day := range days {
		counts, err := dayCounts(ctx, q, campaign, day)
		if err != nil {
			return entry, 0, fmt.Errorf("looking for the answers of %s: %w", day, err)
		}
		if counts {
			entry.Days = append(entry.Days, day)
		}
	}
	open, err = s.firstOpenDay(ctx, q, campaign)
	entry.Asked = entry.askedBefore(open)
	return entry, open, err
}
