package backup_test

import (
	"fmt"
	"testing"

	"daka/services/core/access"
)

func TestAnEarlierPasswordOutlastsAPromotionOnlyIfAdministratorsAloneSawItsLink(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		p.Secret = fixtureSecret
		p.exec(string(read(t, "testdata/schema-12."+database+".sql")))
		p.exec(`INSERT INTO staff (email, password_hash, administrator) VALUES
				('head@example.com', '', FALSE), ('once@example.com', '', FALSE), ('reset@example.com', '', FALSE),
				('listed@example.com', '', FALSE);
			UPDATE staff SET password_hash = 'set' WHERE NOT administrator;
			INSERT INTO audit_log (at, actor, action, campaign_id, student_id, detail) VALUES
				(1, 'admin@example.com', 'invite_coordinator', 1, 0, 'head@example.com · 一小'),
				(2, 'head@example.com', 'export_invitations', 1, 0, '× 3'),
				(3, 'admin@example.com', 'invite_teacher', 1, 0, 'once@example.com · 一小 1班'),
				(4, 'admin@example.com', 'invite_administrator', 0, 0, 'former@example.com'),
				(5, 'former@example.com', 'staff_reset', 0, 0, 'reset@example.com'),
				(6, 'command line', 'invite_coordinator', 9, 0, 'listed@example.com · 二小'),
				(7, 'former@example.com', 'export_invitations', 9, 0, '× 1')`)
		app := p.open()
		same(t, fmt.Sprint(p.column(`SELECT count(*) FROM staff WHERE password_hash = ''`)), "[0]")
		for name, want := range map[string]bool{"head": false, "teacher": true, "once": true, "reset": true, "listed": true} {
			t.Run(name, func(t *testing.T) {
				handover, err := app.Accounts.InviteAdministrator(app.Ctx, access.Operator(), name+"@example.com", "")
				if err != nil || handover.Voided != want {
					t.Errorf("got %+v, %v", handover, err)
				}
			})
		}
	})
}
