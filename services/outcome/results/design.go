package results

import (
	"context"
	"errors"
	"fmt"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/picture"
	"daka/services/storage/store"
)

// The picture fields of DesignForm.
const (
	SignatureField = "signature_picture"
	SealField      = "seal"
)

// WordingField returns the name of the field that holds a kind's wording.
func WordingField(kind model.CertificateKind) string { return "wording_" + string(kind) }

// DesignForm returns the certificates' design, for editing. A picture's value is its tag.
func DesignForm(campaign *model.Campaign) editconflict.Values {
	design := campaign.Branding.Certificates
	form := editconflict.Values{"signature": design.Signature, SignatureField: design.SignaturePicture, SealField: design.Seal}
	for _, kind := range model.CertificateKinds() {
		form[WordingField(kind)] = design.Wordings[kind]
	}
	return form
}

// SetDesign stores the fields of DesignForm. pictures holds the uploads and removals, by field name.
func (s *Service) SetDesign(
	ctx context.Context, actor access.Actor, campaignID int64, form map[string]string, pictures map[string]picture.Change,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	design := model.CertificateDesign{
		Wordings: map[model.CertificateKind]string{}, Signature: readLines(&check, "signature", form["signature"], MaxSignature),
	}
	for _, kind := range model.CertificateKinds() {
		if text := readWording(&check, WordingField(kind), form[WordingField(kind)], kind); text != "" {
			design.Wordings[kind] = text
		}
	}
	fitted := map[string]picture.Fitted{}
	for field, change := range pictures {
		if added := change.Fit(&check, field, picture.Small); added.Tag != "" {
			fitted[field] = picture.Fitted{Tag: model.PrivateTagPrefix + added.Tag, Content: added.Content}
		}
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "certificate_design", AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		stored := DesignForm(tx.Campaign)
		if err := editconflict.Check(ctx, stored); err != nil {
			return err
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		for _, added := range fitted {
			if err := tx.AddPicture(ctx, campaignID, added.Tag, added.Content); err != nil {
				return fmt.Errorf("storing a picture: %w", err)
			}
		}
		tagOf := func(field string) string { return pictures[field].Over(stored[field], fitted[field]) }
		design.SignaturePicture, design.Seal = tagOf(SignatureField), tagOf(SealField)
		tx.Campaign.Branding.Certificates, tx.Detail = design, tx.Campaign.Title
		if err := tx.UpdateCampaign(ctx, *tx.Campaign); err != nil {
			return fmt.Errorf("storing the design: %w", err)
		}
		return tx.DropUnusedPictures(ctx, campaignID)
	})
}

// Marks holds the files of the pictures that make a certificate official. Either may be empty.
type Marks struct{ Signature, Seal []byte }

// MarksFor returns the pictures to show with some certificates. Whoever has no certificate gets none.
func (s *Service) MarksFor(ctx context.Context, campaign *model.Campaign, certificates []CertificateText) (marks Marks, err error) {
	load := func(tag string) ([]byte, error) {
		if tag == "" || len(certificates) == 0 {
			return nil, nil
		}
		file, err := s.DB.Picture(ctx, campaign.ID, tag)
		if errors.Is(err, store.ErrNotFound) { // it has just been replaced
			return nil, nil
		}
		return file, err
	}
	if marks.Signature, err = load(campaign.Branding.Certificates.SignaturePicture); err != nil {
		return marks, fmt.Errorf("loading the signature: %w", err)
	}
	if marks.Seal, err = load(campaign.Branding.Certificates.Seal); err != nil {
		return marks, fmt.Errorf("loading the seal: %w", err)
	}
	return marks, nil
}

// Invented holds the names on specimens, in the reader's language.
type Invented struct{ Child, Teacher, Coordinator, School, Class, Award string }

// Specimens returns a certificate of each kind, in the order of model.CertificateKinds. They have no token, and so verify nothing.
func Specimens(campaign *model.Campaign, names Invented) []CertificateText {
	days := FinishDays(campaign)
	specimen := func(board rankings.Kind, award string, rank int64, days int, score int64) CertificateText {
		c := CertificateText{Serial: "0000-0000-0000"}
		c.Placing = model.Placing{Board: string(board), Rank: rank, Days: days, Score: score}
		c.School, c.Award = names.School, award
		switch rankings.ParseAwardBoard(c.Board).Kind {
		case rankings.Students:
			c.Name, c.Class = names.Child, names.Class
		case teacher:
			c.Recipient, c.Classes = names.Teacher, []string{names.Class}
		case coordinator:
			c.Recipient = names.Coordinator
		}
		return c
	}
	judged := rankings.AwardBoard{Kind: rankings.Students, By: rankings.ByJudges, Group: 1}
	const credits, class, school = 10, 40, 800
	checkins := func(students int) int64 { return int64(students * days) }
	return []CertificateText{
		specimen(rankings.Students, names.Award, 3, days, credits*checkins(1)),
		specimen(rankings.Students, names.Award, 0, days, credits*checkins(1)),
		specimen(rankings.Kind(judged.String()), names.Award, 0, 0, 0),
		specimen(rankings.Students, "", 0, days, credits*checkins(1)),
		specimen(rankings.Schools, names.Award, 2, 0, credits*checkins(school)),
		specimen(teacher, "", 0, class, checkins(class)),
		specimen(coordinator, "", 0, school, checkins(school)),
	}
}
