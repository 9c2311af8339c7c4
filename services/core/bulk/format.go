package bulk

import (
	"bytes"
	"encoding/gob"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// These types are the stored format of a chunk. A chunk may outlive an upgrade, and gob matches fields by name, so add
// fields but never rename one.
type (
	storedChunk struct {
		Added, Changed []storedStudent
		Listed         []int64
		Moves          bool
		Attempts       []storedAttempt
		Districts      map[string]string
		Carried        []storedCohort
		DayGrants      DayGrants
	}
	storedCohort struct {
		SchoolID   int64
		Class      string
		StudentIDs []int64
		WithFormer bool
	}
	storedStudent struct {
		ID                                      int64
		School, Class, Number, NumberHash, Name string
		SealedCode                              []byte
		ConsentedAt, JoinedAt                   int64
		PublicName                              bool
		ArrivedOn                               int
	}
	storedAttempt struct {
		Entry                      storedScore
		StudentID, MadeAt, StaffID int64
		Source                     int
		Reason, Answers            string
		RightAnswers               int
	}
	storedScore struct {
		Day, Kind, Voids int
		Score            int64
	}
)

func (c Chunk) encode() ([]byte, error) {
	student := func(s model.Student) storedStudent {
		return storedStudent{
			ID: s.ID, School: s.School, Class: s.Class, Number: s.Number, NumberHash: s.NumberHash, Name: s.Name,
			SealedCode: s.EncryptedCode, ConsentedAt: s.ConsentedAt, JoinedAt: s.JoinedAt, PublicName: s.PublicName,
			ArrivedOn: int(s.ArrivedOn),
		}
	}
	attempt := func(e model.Entry) storedAttempt {
		score := storedScore{Day: int(e.Day), Kind: int(e.Kind), Voids: e.Voids, Score: e.Score}
		return storedAttempt{
			Entry: score, StudentID: e.StudentID, MadeAt: e.MadeAt, StaffID: e.StaffID, Source: int(e.Source), Reason: e.Reason,
			Answers: e.Answers, RightAnswers: e.RightAnswers,
		}
	}
	var body bytes.Buffer
	err := gob.NewEncoder(&body).Encode(storedChunk{
		Added: convert(c.Added, student), Changed: convert(c.Changed, student), Moves: c.Moves, Listed: c.Listed,
		Attempts: convert(c.Attempts, attempt), Districts: c.Districts, DayGrants: c.DayGrants,
		Carried: convert(c.Carried, func(cohort store.Cohort) storedCohort { return storedCohort(cohort) }),
	})
	return body.Bytes(), err
}

func decode(body []byte) (Chunk, error) {
	student := func(s storedStudent) model.Student {
		return model.Student{
			ID: s.ID, School: s.School, Class: s.Class, Number: s.Number, NumberHash: s.NumberHash, Name: s.Name,
			EncryptedCode: s.SealedCode, ConsentedAt: s.ConsentedAt, JoinedAt: s.JoinedAt, PublicName: s.PublicName,
			ArrivedOn: civil.Day(s.ArrivedOn),
		}
	}
	attempt := func(a storedAttempt) model.Entry {
		e := a.Entry
		return model.Entry{
			Entry:     scoring.Entry{Day: civil.Day(e.Day), Kind: scoring.EntryKind(e.Kind), Score: e.Score, Voids: e.Voids},
			StudentID: a.StudentID, MadeAt: a.MadeAt, StaffID: a.StaffID, Source: model.EntrySource(a.Source), Reason: a.Reason,
			Answers: a.Answers, RightAnswers: a.RightAnswers,
		}
	}
	var c storedChunk
	if err := gob.NewDecoder(bytes.NewReader(body)).Decode(&c); err != nil {
		return Chunk{}, err
	}
	return Chunk{
		Added: convert(c.Added, student), Changed: convert(c.Changed, student), Moves: c.Moves, Listed: c.Listed,
		Attempts: convert(c.Attempts, attempt), Districts: c.Districts, DayGrants: c.DayGrants,
		Carried: convert(c.Carried, func(cohort storedCohort) store.Cohort { return store.Cohort(cohort) }),
	}, nil
}

func convert[From, To any](items []From, each func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}
