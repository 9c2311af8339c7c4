package rewards

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"daka/services/core/access"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
)

// Claims returns one page of the claims that the actor may see. The query may name a "school" and a
// "status", and hold in "q" a pick-up code, or words of a student's name, number, class or school.
func (s *Service) Claims(
	ctx context.Context, actor access.Actor, campaignID int64, query map[string]string, page int,
) (none model.Paged[model.ClaimLine], err error) {
	filter, err := s.filter(ctx, actor, campaignID, query)
	if err != nil {
		return none, err
	}
	var check input.Checker
	filter.Words = enrolment.SearchWords(&check, s.Keys, query["q"])
	if err := check.Problems.Err(); err != nil {
		return none, err
	}
	// A pick-up code overrides the other filters, so that staff see if the claim was already handed over.
	if code, ok := parseCode(input.Tidy(query["q"])); ok {
		_, scope := actor.RoleIn(campaignID)
		found, err := s.findClaims(ctx, store.ClaimFilter{Scope: scope, Code: code}, 1)
		if err != nil {
			return none, fmt.Errorf("finding a claim by its code: %w", err)
		}
		if len(found.Items) > 0 {
			return found, nil
		}
	}
	return s.findClaims(ctx, filter, page)
}

func (s *Service) findClaims(ctx context.Context, filter store.ClaimFilter, page int) (model.Paged[model.ClaimLine], error) {
	found, err := s.DB.FindClaims(ctx, filter, page)
	if err != nil {
		return found, err
	}
	return found, s.fillLacking(ctx, s.DB.Queries, filter.Scope.CampaignID, found.Items)
}

// Statuses lists the statuses that a search for claims can ask for.
func Statuses() []model.ClaimStatus {
	return []model.ClaimStatus{model.ClaimWaiting, OnHold, model.ClaimHandedOver, model.ClaimCancelled}
}

func (s *Service) filter(ctx context.Context, actor access.Actor, campaignID int64, query map[string]string) (store.ClaimFilter, error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return store.ClaimFilter{}, err
	}
	if query["school"] != "" {
		id, _ := strconv.ParseInt(query["school"], 10, 64) // an invalid number parses as 0, which matches no school
		if _, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, id); err != nil {
			return store.ClaimFilter{}, err
		}
		scope.SchoolID = id
	}
	var check input.Checker
	filter := store.ClaimFilter{Scope: scope}
	if query["status"] != "" {
		filter.Status = input.OneOf(&check, "status", query["status"], Statuses()...)
	}
	if filter.Status == OnHold {
		held, err := s.onHold(ctx, s.DB.Queries, scope)
		return store.ClaimFilter{Scope: scope, IDs: held}, err
	}
	return filter, check.Problems.Err()
}

// Export writes every claim that the actor may see.
func (s *Service) Export(ctx context.Context, actor access.Actor, campaign *model.Campaign, out sheet.Writer) error {
	return s.export(ctx, actor, campaign, nil, out, false)
}

// ExportForPickUp is Export with each claim's code, time, ID and hold added, filtered by the query's "school" and "status".
func (s *Service) ExportForPickUp(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, query map[string]string, out sheet.Writer,
) error {
	return s.export(ctx, actor, campaign, query, out, true)
}

func (s *Service) export(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, query map[string]string, out sheet.Writer, withCodes bool,
) error {
	filter, err := s.filter(ctx, actor, campaign.ID, query)
	if err != nil {
		return err
	}
	var school model.School
	if filter.Scope.SchoolID != 0 {
		if school, err = s.DB.School(ctx, filter.Scope.SchoolID); err != nil {
			return fmt.Errorf("loading the school: %w", err)
		}
	}
	if err := s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_claims", campaign.ID, school.Name)); err != nil {
		return fmt.Errorf("auditing the export: %w", err)
	}
	header := []any{"reward", "school", "class", "student_no", "name", "status"}
	if withCodes {
		header = append(header, "pick_up_code", "claimed_at", "claim_id", "on_hold")
	}
	out.Row(header...)
	return s.Bulk.Read(ctx, func(q store.Queries) (err error) {
		var held []int64
		if withCodes { // only that list has the column, and finding the holds reads ledgers
			if held, err = s.onHold(ctx, q, filter.Scope); err != nil {
				return err
			}
		}
		return q.EachClaim(ctx, filter, func(line model.ClaimLine) error {
			hold := ""
			if _, found := slices.BinarySearch(held, line.ID); found {
				hold = "yes"
			}
			claimedAt := time.UnixMilli(line.ClaimedAt).In(campaign.Zone).Format(time.RFC3339)
			row := []any{
				line.Reward, line.School, line.Class, line.Number, line.Name, string(line.Status),
				PrintedCode(line.Code), claimedAt, line.ID, hold,
			}
			out.Row(row[:len(header)]...)
			return nil
		})
	})
}
