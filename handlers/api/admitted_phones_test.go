package api_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/activity/rewards"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/views"
)

// admittedReader links the reader "1001" as a guarded phone would.
func (p partnerSite) admittedReader(student model.Student) (admissionID int64) {
	p.T.Helper()
	now := p.Clock.Now()
	p.Must(p.DB.Write(p.Ctx, func(tx *store.Tx) (err error) {
		admissionID, err = tx.AddAdmission(p.Ctx, model.Admission{
			ChildID: student.ChildID, Digits: "4826", ApprovedAt: now.UnixMilli(), GuardedUntil: now.Add(model.GuardTime).UnixMilli(),
		})
		return err
	}))
	partner, err := p.Readers.PartnerOf(p.Ctx, p.Readers.IssuedTo(p.linkFor("1001")[len("/r/"):]))
	p.Must(err)
	student.Phone.AdmissionID = admissionID
	p.Must(p.Readers.Link(p.Ctx, partner, "1001", student, false))
	return admissionID
}

func TestAGuardedPhoneCanOnlyTakePart(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		p := newPartnerSite(t, app)
		family, admissionID, id := p.Student(p.Zhang), p.admittedReader(p.Zhang), views.ID(p.Zhang.ID)
		phone := p.Visitor()
		consent := phone.Get(p.linkFor("1001")).IsAt("/c/read/consent").Hides(`name="public_name"`)
		phone.Post("/c/read/consent", "consent", "on", "public_name", "on").Is(http.StatusForbidden)
		consent.Submit(webtest.ConsentForm, "consent", "on").Submit(webtest.CheckInForm).Is(http.StatusOK)
		if entries, err := p.DB.Entries(p.Ctx, p.Zhang.ID); err != nil || len(entries) != 1 || entries[0].AdmissionID != admissionID {
			t.Errorf("the ledger is %+v (%v), want one entry of admission %d", entries, err, admissionID)
		}

		p.Copy(p.Campaign, nil)
		phone.Post(webtest.ScanConfirmPath, "student", id).Is(http.StatusOK) // signing in again must not shed the admission
		for _, campaign := range []string{"/c/next", "/c/read"} {
			phone.Get(campaign+"/me/data").Is(http.StatusOK).Hides(p.Code(p.Zhang), "S7001")
			for _, page := range []string{"/me/code", "/me/data.json", "/me/data.json?campaigns=all", "/me/delete"} {
				phone.Get(campaign+page).Is(http.StatusForbidden).Says("main", "error.phone_guarded")
			}
		}
		for _, form := range []string{"/me/delete", "/me/public-name", "/signout-everywhere"} {
			phone.Post("/c/read"+form, "student", id, "erase_child", "on", "campaigns", "all", "public_name", "on").Is(http.StatusForbidden)
		}
		family.Get(webtest.MePath+"/data").Shows("#details", p.Code(p.Zhang), "4826")

		p.Clock.Advance(model.GuardTime)
		phone.Get(webtest.MePath+"/data").Shows("#details", p.Code(p.Zhang))
	})
}

func TestASlipEndsAPhonesGuard(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	p.admittedReader(p.Consenting(p.Zhang))
	phone := p.Visitor()
	phone.Get(p.linkFor("1001"))
	phone.Get("/s/" + p.Code(p.Zhang)).Submit(webtest.ScanConfirmForm)
	phone.Get(webtest.MePath+"/data").Shows("#details", p.Code(p.Zhang))
}

func TestAGuardedPhoneCantSignTheFamilyOut(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	mother := p.linked("mother", "on", p.Zhang)
	p.admittedReader(p.Zhang)
	phone := p.Visitor()
	phone.Get(p.linkFor("1001"))
	phone.Post(webtest.MePath+"/links/1/remove", "student", views.ID(p.Zhang.ID)).Is(http.StatusNotFound)
	phone.Get(webtest.MePath+"/data").Submit(`#links form[action$="/remove"]`).Says(".notice", "done.reader_unlinked")
	mother.Get(webtest.MePath).IsAt(webtest.MePath)
	p.wantReminders("mother")
}

func TestAGuardedPhoneSeesNoPickUpCode(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	webtest.OfferReward(p.App, p.Campaign, rewards.Form{"per_student": "2"})
	p.CheckedIn(p.Zhang).Post(webtest.ClaimPath)
	p.admittedReader(p.Zhang)
	phone := p.Visitor()
	phone.Get(p.linkFor("1001"))
	shelf := phone.Get(webtest.RewardsPath).Submit(webtest.ClaimForm).Says(".notice", "admitted.claim_made")
	claims, err := p.DB.ClaimsOf(p.Ctx, p.Zhang.ID)
	p.Must(err)
	codes := []string{rewards.PrintedCode(claims[0].Code), rewards.PrintedCode(claims[1].Code)}
	shelf.Hides(codes...)
	p.Clock.Advance(model.GuardTime)
	phone.Get(webtest.RewardsPath).Shows("#claims", codes...)
}
