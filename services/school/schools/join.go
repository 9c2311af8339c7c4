package schools

import (
	"context"
	"encoding/hex"
	"fmt"
	"strconv"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/secret"
)

// JoinToken returns the unguessable part of a school's join link.
func JoinToken(keys *secret.Keys, school model.School) string {
	const tokenBytes = 10
	return hex.EncodeToString(keys.Hash("join links", fmt.Sprint(school.ID, " ", school.JoinVersion))[:tokenBytes])
}

// JoinToken returns the token of a school's current join link.
func (s *Service) JoinToken(school model.School) string { return JoinToken(s.Keys, school) }

// JoinLinkState is the edit-conflict state of the form that replaces the join link.
func JoinLinkState(school model.School) editconflict.Values {
	return editconflict.Values{"join_link": strconv.FormatInt(school.JoinVersion, 10)}
}

// ReplaceJoinLink gives a school a new join link. Students who joined by the old link stay.
func (s *Service) ReplaceJoinLink(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	if _, err := actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, id); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "join_link_replace", AfterFinal: true, KeepRevision: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		school, err := actor.School(ctx, tx.Queries, access.Coordinator, campaignID, id)
		if err != nil {
			return err
		}
		if err := editconflict.Check(ctx, JoinLinkState(school)); err != nil {
			return err
		}
		tx.Detail = school.Name
		return tx.ReplaceJoinLink(ctx, id)
	})
}
