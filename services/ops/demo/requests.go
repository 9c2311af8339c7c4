package demo

import (
	"context"
	"time"

	"daka/services/domain/model"
	"daka/services/storage/store"
)

// ensureRequests leaves two requests waiting in a student's class, unless some wait already: one for that student, who has a phone,
// and one for a name that the roster lacks.
func (s *Service) ensureRequests(ctx context.Context, student model.Student) error {
	now := s.Now()
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		waiting, err := tx.WaitingRequests(ctx, student.SchoolID, now.Add(-model.RequestLifetime).UnixMilli())
		if err != nil || len(waiting) > 0 {
			return err
		}
		for _, request := range []model.JoinRequest{
			{Name: student.Name, Digits: "4826", AskedAt: now.Add(-model.TeacherTime - time.Hour).UnixMilli()},
			{Name: "林小满", Digits: "7351", AskedAt: now.Add(-time.Hour).UnixMilli()},
		} {
			request.CampaignID, request.SchoolID, request.Class = student.CampaignID, student.SchoolID, student.Class
			request.ConsentedAt = request.AskedAt
			if _, err := tx.AddJoinRequest(ctx, request); err != nil {
				return err
			}
		}
		return nil
	})
}
