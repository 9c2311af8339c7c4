package joinrequests

import (
	"context"
	"encoding/hex"
	"fmt"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// ClassLink holds the parameters of a class's link. Its address is paths.CampaignPages.ClassLink.
type ClassLink struct {
	ClassID int64  `json:"class"`
	Token   string `json:"token"`
}

// State is the edit-conflict state of the form that replaces the link.
func (l ClassLink) State() editconflict.Values { return editconflict.Values{"class_link": l.Token} }

func (s *Service) token(classID, version int64) string {
	const tokenBytes = 10
	return hex.EncodeToString(s.Keys.Hash("class links", fmt.Sprint(classID, " ", version))[:tokenBytes])
}

// ClassLink returns the link of the class with a label, to its teachers and those above them.
func (s *Service) ClassLink(ctx context.Context, actor access.Actor, campaignID, schoolID int64, label string) (ClassLink, error) {
	link, _, err := s.classLink(ctx, s.DB.Queries, actor, campaignID, schoolID, label)
	return link, err
}

// classLink also returns the school's and the class's names, for the audit log.
func (s *Service) classLink(
	ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID int64, label string,
) (ClassLink, string, error) {
	school, err := actor.School(ctx, q, access.Teacher, campaignID, schoolID)
	if err != nil {
		return ClassLink{}, "", err
	}
	classes, err := q.Classes(ctx, schoolID)
	if err != nil {
		return ClassLink{}, "", fmt.Errorf("loading the classes: %w", err)
	}
	class, found := classes.Follow(label)
	if _, scope := actor.RoleIn(campaignID); !scope.Holds(schoolID, class.Label) {
		return ClassLink{}, "", problem.New(problem.Forbidden, "forbidden")
	}
	if !found {
		return ClassLink{}, "", problem.New(problem.NotFound, "no_class")
	}
	linked, err := q.LinkedClass(ctx, class.ID)
	if err != nil {
		return ClassLink{}, "", fmt.Errorf("loading the class's link: %w", err)
	}
	return ClassLink{ClassID: class.ID, Token: s.token(class.ID, linked.Version)}, school.Name + " " + class.Label, nil
}

// ReplaceClassLink gives a class a new link. Requests that came by the old one stay.
func (s *Service) ReplaceClassLink(ctx context.Context, actor access.Actor, campaignID, schoolID int64, label string) error {
	if _, err := s.ClassLink(ctx, actor, campaignID, schoolID, label); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "class_link_replace", AfterFinal: true, KeepRevision: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		link, name, err := s.classLink(ctx, tx.Queries, actor, campaignID, schoolID, label)
		if err != nil {
			return err
		}
		if err := editconflict.Check(ctx, link.State()); err != nil {
			return err
		}
		tx.Detail = name
		return tx.ReplaceClassLink(ctx, link.ClassID)
	})
}
