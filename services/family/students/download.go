package students

import (
	"context"
	"encoding/json"
	"time"

	"daka/services/activity/rewards"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

var kindNames = map[scoring.EntryKind]string{scoring.Attempt: "attempt", scoring.Adjustment: "adjustment", scoring.Void: "void"}

// recordFile is the guardian's download for one campaign. Its JSON field names must not change.
type recordFile struct {
	Campaign     string          `json:"campaign"`
	ID           int64           `json:"id"`
	Name         string          `json:"name"`
	School       string          `json:"school"`
	Class        string          `json:"class"`
	Number       string          `json:"student_no"`
	NumberHashed bool            `json:"student_no_hashed"`
	Code         string          `json:"code"`
	PublicName   bool            `json:"public_name"`
	Disqualified bool            `json:"disqualified"`
	JoinedAt     string          `json:"joined_at,omitempty"`
	EnrolledFrom string          `json:"enrolled_from"`
	SignedInAt   string          `json:"first_signed_in_at,omitempty"`
	ConsentedAt  string          `json:"consented_at,omitempty"`
	Entries      []entryLine     `json:"entries"`
	Claims       []claimLine     `json:"claims"`
	OtherCodes   []string        `json:"other_codes,omitempty"`
	Former       []formerLine    `json:"former_details,omitempty"`
	Links        []linkLine      `json:"app_links,omitempty"`
	Admissions   []admissionLine `json:"phones_let_in,omitempty"`
	Requests     []requestLine   `json:"requests,omitempty"`
	Readings     []readingLine   `json:"readings,omitempty"`
	Answers      []answerLine    `json:"answers,omitempty"`
	Rulings      []rulingLine    `json:"rulings,omitempty"`
	Picks        []pickLine      `json:"judges_picks,omitempty"`
	Awards       []string        `json:"awards,omitempty"`
}

type pickLine struct {
	Award    string `json:"award"`
	PickedAt string `json:"picked_at"`
}

type rulingLine struct {
	Kind       model.RulingKind `json:"kind"`
	Reason     string           `json:"reason"`
	MadeAt     string           `json:"made_at"`
	ReversedAt string           `json:"reversed_at,omitempty"`
}

type readingLine struct {
	Day            string `json:"day"`
	Book           string `json:"book"`
	Minutes        int    `json:"minutes"`
	NotedAt        string `json:"noted_at,omitempty"`
	EarlierMinutes int    `json:"earlier_minutes,omitempty"`
}

// answerLine omits the right answer, which would give away the key of a day that is still open.
type answerLine struct {
	Day      string   `json:"day"`
	Attempt  int      `json:"attempt"`
	Question string   `json:"question"` // empty if staff have since removed it
	Letters  string   `json:"letters"`  // empty while the answer is secret
	Chosen   []string `json:"chosen"`
}

type linkLine struct {
	App      string `json:"app"`
	LinkedAt string `json:"linked_at"`
	Remind   bool   `json:"reminder"`
	Reader   string `json:"reader,omitempty"`

	RemindedOn string          `json:"last_reminded_on,omitempty"`
	Unreached  model.Unreached `json:"last_reminder_failed,omitempty"`
}

type requestLine struct {
	Name     string   `json:"name_as_typed"`
	Class    string   `json:"class"`
	Digits   string   `json:"digits"`
	AskedAt  string   `json:"asked_at"`
	TappedAt []string `json:"tapped_at,omitempty"`
	Kept     bool     `json:"kept_for_wechat,omitempty"`
}

type admissionLine struct {
	Digits     string `json:"digits"`
	ApprovedAt string `json:"approved_at"`
}

type formerLine struct {
	Name         string `json:"name"`
	School       string `json:"school"`
	Class        string `json:"class"`
	Number       string `json:"student_no"`
	NumberHashed bool   `json:"student_no_hashed"`
}

type claimLine struct {
	Reward    string            `json:"reward"`
	Cost      int64             `json:"cost"`
	Code      string            `json:"pick_up_code"`
	Status    model.ClaimStatus `json:"status"`
	ClaimedAt string            `json:"claimed_at"`
	SettledAt string            `json:"settled_at,omitempty"`
}

type entryLine struct {
	Day      string `json:"day"`
	Sequence int    `json:"sequence"`
	Kind     string `json:"kind"`
	Source   string `json:"source"`
	Score    int64  `json:"score"`
	Voids    *int   `json:"voids,omitempty"`
	Arrival  int    `json:"arrival,omitempty"`
	Reason   string `json:"reason,omitempty"`
	MadeAt   string `json:"made_at,omitempty"`
	StoredAt string `json:"stored_at"`
}

// JSON writes the record as the guardian's download, with times in the campaign's zone.
func (r Record) JSON(campaign *model.Campaign) ([]byte, error) {
	return json.MarshalIndent(r.file(campaign), "", "  ")
}

// WholeJSON is the guardian's download of every campaign that a child is in.
func (s *Service) WholeJSON(ctx context.Context, student model.Student) ([]byte, error) {
	if err := student.Phone.RefuseIfGuarded(); err != nil {
		return nil, err
	}
	places, err := s.allPlaces(ctx, student.ChildID)
	if err != nil {
		return nil, err
	}
	files := make([]recordFile, len(places))
	for i, place := range places {
		record, err := s.Record(ctx, place.Student)
		if err != nil {
			return nil, err
		}
		files[i] = record.file(place.Campaign)
	}
	return json.MarshalIndent(map[string]any{"campaigns": files}, "", "  ")
}

func (r Record) file(campaign *model.Campaign) recordFile {
	instant := func(milliseconds int64) string {
		if milliseconds == 0 {
			return ""
		}
		return time.UnixMilli(milliseconds).In(campaign.Zone).Format(time.RFC3339)
	}
	file := recordFile{
		Campaign: campaign.Title, ID: r.ID, Name: r.Name, School: r.School, Class: r.Class, Code: r.Code,
		Number: r.Number, NumberHashed: r.NumberHash != "", PublicName: r.PublicName, Disqualified: r.Disqualified,
		EnrolledFrom: max(r.CountsFrom, campaign.First).String(),
		JoinedAt:     instant(r.JoinedAt), SignedInAt: instant(r.SignedInAt), ConsentedAt: instant(r.ConsentedAt),
		Entries: make([]entryLine, len(r.Entries)), Claims: make([]claimLine, len(r.Claims)), OtherCodes: r.OtherCodes,
	}
	for _, was := range r.Former {
		file.Former = append(file.Former, formerLine{
			Name: was.Name, School: was.School, Class: was.Class, Number: was.Number, NumberHashed: was.NumberHash != "",
		})
	}
	for _, reading := range r.Readings {
		file.Readings = append(file.Readings, readingLine{
			Day: reading.Day.String(), Book: reading.Title, Minutes: reading.Minutes,
			NotedAt: instant(reading.NotedAt), EarlierMinutes: reading.EarlierMinutes,
		})
	}
	for _, given := range r.Answers {
		line := answerLine{Day: given.Day.String(), Attempt: given.Attempt, Question: given.Prompt, Chosen: given.ChosenOptions()}
		if !given.Hidden { // the letters are those before shuffling, and many banks put the right option first
			line.Letters = given.Chosen
		}
		file.Answers = append(file.Answers, line)
	}
	for _, ruling := range r.Rulings {
		file.Rulings = append(file.Rulings, rulingLine{
			Kind: ruling.Kind, Reason: ruling.Made.Reason, MadeAt: instant(ruling.Made.At), ReversedAt: instant(ruling.Reversed.At),
		})
	}
	file.Awards = r.Awards
	for _, pick := range r.Picks {
		file.Picks = append(file.Picks, pickLine{Award: pick.Award, PickedAt: instant(pick.PickedAt)})
	}
	for _, link := range r.Links {
		line := linkLine{
			App: link.PartnerName, LinkedAt: instant(link.LinkedAt), Remind: link.Remind, Reader: r.Reminded[link.ID], Unreached: link.Unreached,
		}
		if link.RemindedOn != 0 {
			line.RemindedOn = link.RemindedOn.String()
		}
		file.Links = append(file.Links, line)
	}
	for _, request := range r.Requests {
		line := requestLine{
			Name: request.Name, Class: request.Class, Digits: request.Digits, AskedAt: instant(request.AskedAt), Kept: request.Kept,
		}
		for _, tap := range request.Taps {
			line.TappedAt = append(line.TappedAt, instant(tap.MadeAt))
		}
		file.Requests = append(file.Requests, line)
	}
	for _, admission := range r.Admissions {
		file.Admissions = append(file.Admissions, admissionLine{Digits: admission.Digits, ApprovedAt: instant(admission.ApprovedAt)})
	}
	for i, claim := range r.Claims {
		file.Claims[i] = claimLine{
			Reward: claim.Reward, Cost: claim.Cost, Code: rewards.PrintedCode(claim.Code), Status: claim.Status,
			ClaimedAt: instant(claim.ClaimedAt), SettledAt: instant(claim.SettledAt),
		}
	}
	for i, entry := range r.Entries {
		file.Entries[i] = entryLine{
			Day: entry.Day.String(), Sequence: entry.Seq, Kind: kindNames[entry.Kind], Source: entry.Source.Name(),
			Score: entry.Score, Arrival: entry.Arrival, Reason: entry.Reason,
			MadeAt: instant(entry.MadeAt), StoredAt: instant(entry.StoredAt),
		}
		if entry.Kind == scoring.Void {
			file.Entries[i].Voids = &entry.Voids
		}
	}
	return file
}
