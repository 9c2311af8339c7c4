package handlers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// leastRoles lists every staff route under the lowest role that may use it. ~ is a campaign's pages.
var leastRoles = map[access.Role]string{
	access.Outsider: `
		GET /admin, GET /admin/campaigns, POST /admin/signout,
		GET /admin/account, POST /admin/account, POST /admin/account/name, POST /admin/account/second-factor,
		POST /admin/account/wechat, POST /admin/account/wechat/remove`,
	access.Teacher: `
		GET ~/rehearsal, GET ~/rehearsal/:day/:division/:step, POST ~/rehearsal/:day/:division/:step,
		GET ~, GET ~/classes, GET ~/joined, GET ~/joined/:student/remove, POST ~/joined/:student/remove,
		GET ~/requests, GET ~/requests/:request, POST ~/requests/:request, POST ~/requests/:request/decline,
		POST ~/schools/:school/class-link, POST ~/schools/:school/class-requests,
		GET ~/students/:student/approvals/:approval, POST ~/students/:student/approvals/:approval,
		GET ~/roster, POST ~/roster, GET ~/roster/template, GET ~/roster/export,
		POST ~/roster/preview, POST ~/roster/apply,
		GET ~/schools/:school/class, POST ~/schools/:school/class, GET ~/schools/:school/slips,
		GET ~/schools/:school/class-board, GET ~/schools/:school/class-goal,
		GET ~/schools/:school/class-days, GET ~/schools/:school/class-days/export, GET ~/schools/:school/letter,
		GET ~/schools/:school/new-student, POST ~/schools/:school/new-student,
		GET ~/claims, GET ~/claims/export, POST ~/claims/:claim/hand-over, POST ~/claims/:claim/cancel,
		GET ~/results, GET ~/results/provisional, GET ~/results/winners, GET ~/results/certificates,
		GET ~/students, GET ~/students/:student, GET ~/students/:student/edit,
		POST ~/students/:student/name, POST ~/students/:student/code,
		POST ~/students/:student/number, POST ~/students/:student/untick,
		GET ~/students/:student/delete, POST ~/students/:student/delete, GET ~/students/:student/merge, POST ~/students/:student/merge`,
	access.Coordinator: `
		POST ~/requests/:request/class,
		GET ~/schools, GET ~/schools/:school, POST ~/schools/:school/join-link, POST ~/schools/:school/staff,
		POST ~/schools/:school/teacher-link, POST ~/schools/:school/askers/:asker/approve, POST ~/schools/:school/askers/:asker/decline,
		GET ~/schools/:school/staff/:person/name, POST ~/schools/:school/staff/:person/name,
		POST ~/schools/:school/staff/:person/reset, POST ~/schools/:school/staff/:person/remove,
		POST ~/students/:student/adjust, POST ~/students/:student/grant, POST ~/students/:student/void,
		POST ~/students/:student/restore,
		GET ~/schools/:school/invitations/export, POST ~/schools/:school/invitations, GET ~/schools/:school/invitations/messages,
		GET ~/schools/:school/teachers, GET ~/schools/:school/teachers/template,
		POST ~/schools/:school/teachers, POST ~/schools/:school/teachers/apply,
		POST ~/students/:student/move,
		GET ~/notices, POST ~/notices, GET ~/notices/:notice, POST ~/notices/:notice, POST ~/notices/:notice/withdraw,
		GET ~/schools/:school/classes, POST ~/schools/:school/classes, GET ~/schools/:school/classes/:class,
		POST ~/schools/:school/classes/:class, GET ~/schools/:school/classes/:class/merge, POST ~/schools/:school/classes/:class/merge,
		GET ~/statistics, GET ~/statistics/arrivals, GET ~/statistics/export/arrivals, GET ~/statistics/export/:table,
		GET ~/report, GET ~/report/export`,
	access.Administrator: `
		GET /admin/status, GET /admin/audit, GET /admin/new-campaign, POST /admin/campaigns,
		GET /admin/site, POST /admin/site, POST /admin/site/files, POST /admin/site/files/delete,
		GET /admin/site/wechat, POST /admin/site/wechat, POST /admin/site/wechat/test, POST /admin/site/wechat/remove,
		POST /admin/site/wechat/trial,
		GET /admin/people, POST /admin/people, POST /admin/people/:person/reset,
		POST /admin/people/:person/demote, POST /admin/people/:person/remove,
		POST /admin/people/:person/second-factor, POST /admin/site/second-factor,
		GET ~/settings, POST ~/settings, GET ~/settings/:page, POST ~/settings/:page,
		POST ~/rebuild, GET ~/front, POST ~/front, GET ~/copy,
		GET ~/publish, POST ~/publish, POST ~/archive, POST ~/unarchive, POST /admin/delete-campaign,
		GET ~/team, POST ~/team, POST ~/team/:person/remove,
		GET ~/launch, GET ~/launch/export, GET ~/launch/invitations/export, POST ~/launch/invitations, GET ~/launch/invitations/messages,
		GET ~/launch/import, GET ~/launch/import/template, POST ~/launch/import, POST ~/launch/import/apply,
		POST ~/results/announce, POST ~/results/finishers, POST ~/results/tiers, POST ~/results/tiers/:tier,
		POST ~/results/tiers/:tier/remove, POST ~/results/draw, POST ~/results/seed, POST ~/results/withdraw-draw,
		GET ~/results/tiers/:tier/picks, POST ~/results/tiers/:tier/picks, POST ~/results/tiers/:tier/picks/:pick/remove,
		GET ~/results/draws/:draw/:file, POST ~/results/confirm, POST ~/results/reopen, POST ~/results/purge,
		GET ~/results/design, POST ~/results/design, GET ~/results/design/specimens,
		GET ~/enrolment, POST ~/enrolment, POST ~/enrolment/:school,
		GET ~/bulletins, GET ~/embed, POST ~/embed/origins, GET ~/keys, POST ~/keys, POST ~/keys/:key/revoke,
		POST ~/bulletins, POST ~/bulletins/withdraw, POST ~/bulletins/keep,
		GET ~/webhooks, POST ~/webhooks, GET ~/webhooks/:hook, POST ~/webhooks/:hook/remove, POST ~/webhooks/:hook/ping,
		POST ~/webhooks/:hook/resend, POST ~/webhooks/:hook/resend/:delivery,
		GET ~/questions,
		GET ~/tasks, POST ~/tasks, GET ~/tasks/export, GET ~/tasks/:day, POST ~/tasks/:day, POST ~/tasks/:day/remove,
		GET ~/questions/new, POST ~/questions/new, GET ~/questions/:question, POST ~/questions/:question,
		POST ~/questions/:question/delete, POST ~/questions/delete-unasked,
		POST ~/questions/deal, POST ~/questions/deal/stop,
		POST ~/questions/upload, POST ~/questions/preview, POST ~/questions/import, GET ~/questions/export,
		GET ~/tasks/:day/preview, GET ~/tasks/:day/answers, GET ~/badges, POST ~/badges,
		GET ~/rewards, POST ~/rewards, GET ~/rewards/:reward, POST ~/rewards/:reward,
		POST ~/rewards/:reward/withdraw, POST ~/rewards/:reward/restore,
		POST ~/schools/dismiss-wanted, POST ~/schools, POST ~/schools/copy, POST ~/schools/district, POST ~/schools/:school,
		GET ~/schools/:school/merge, POST ~/schools/:school/merge,
		POST ~/students/:student/disqualify, POST ~/students/:student/reinstate,
		GET ~/granted-days, POST ~/granted-days, GET ~/granted-days/:grant/reverse, POST ~/granted-days/:grant/reverse,
		GET ~/review, GET ~/review/export, GET ~/review/schools/:school, POST ~/review/schools/:school,
		POST ~/review/schools/:school/preview, POST ~/review/rulings/:ruling/reverse,
		GET ~/statistics/export/board, GET ~/statistics/export/checkins`,
}

// campaignRoleRoutes lists what those who see no child may use, beyond what an outsider may.
var campaignRoleRoutes = map[model.CampaignRole]string{
	model.Editor: `
		GET ~/rehearsal, GET ~/rehearsal/:day/:division/:step, POST ~/rehearsal/:day/:division/:step,
		GET ~/notices, POST ~/notices, GET ~/notices/:notice, POST ~/notices/:notice, POST ~/notices/:notice/withdraw,
		GET ~, GET ~/front, POST ~/front, GET ~/bulletins, GET ~/embed, POST ~/embed/origins,
		POST ~/bulletins, POST ~/bulletins/withdraw, POST ~/bulletins/keep,
		GET ~/questions,
		GET ~/tasks, POST ~/tasks, GET ~/tasks/export, GET ~/tasks/:day, POST ~/tasks/:day, POST ~/tasks/:day/remove,
		GET ~/questions/new, POST ~/questions/new, GET ~/questions/:question, POST ~/questions/:question,
		POST ~/questions/:question/delete, POST ~/questions/delete-unasked,
		POST ~/questions/deal, POST ~/questions/deal/stop,
		POST ~/questions/upload, POST ~/questions/preview, POST ~/questions/import, GET ~/questions/export,
		GET ~/tasks/:day/preview, GET ~/tasks/:day/answers, GET ~/badges, POST ~/badges`,
	model.Observer: `
		GET ~/rehearsal, GET ~/rehearsal/:day/:division/:step, POST ~/rehearsal/:day/:division/:step,
		GET ~, GET ~/launch, GET ~/launch/export, GET ~/statistics, GET ~/statistics/export/:table, GET ~/report, GET ~/report/export`,
}

var routesBeforeSignIn = []string{
	"/admin/signin", "/admin/signin/code", "/admin/signin/wechat", "/admin/forgot", "/admin/link/:token",
	"/admin/teach/:school/:secret",
}

func routesIn(list string) []string {
	return strings.Split(strings.Join(strings.Fields(list), " "), ", ")
}

func roleMay(role access.Role, route string) bool {
	for least, routes := range leastRoles {
		if role >= least && slices.Contains(routesIn(routes), route) {
			return true
		}
	}
	return false
}

func campaignRoleMay(office model.CampaignRole, route string) bool {
	return roleMay(access.Outsider, route) || slices.Contains(routesIn(campaignRoleRoutes[office]), route)
}

func abbreviated(route string) string {
	return strings.Replace(route, "/admin/campaigns/:slug", "~", 1)
}

// staffRoom has two schools in the campaign "read", and a third in the campaign "other".
type staffRoom struct {
	*webtest.Site
	visitors                                    map[access.Role]*webtest.Visitor
	officers                                    map[model.CampaignRole]*webtest.Visitor
	own, otherClass, otherSchool, otherCampaign model.Student
	person                                      int64 // a teacher at the first school
}

func newStaffRoom(t *testing.T) staffRoom {
	room := staffRoom{Site: webtest.Serve(t, apptest.Open(t, apptest.Stores{}))}
	read := room.Campaign(campaigns.Form{"joining": "link"})
	students := room.Enrol(read, "东湖小学,1班,1,陈晓彤\n东湖小学,2班,1,隔壁班\n南沙小学,1班,9,外校生")
	room.otherClass, room.otherSchool = students[1], students[2]
	room.otherCampaign = room.Enrol(room.Campaign(campaigns.Form{"slug": "other"}), "东湖小学,1班,1,别处生")[0]
	joined := model.Student{
		CampaignID: read.ID, SchoolID: students[0].SchoolID, Class: "1班", Name: "报名生", EncryptedCode: []byte{1}, JoinedAt: 1,
	}
	room.Must(room.DB.Write(room.Ctx, func(tx *store.Tx) error { return tx.AddStudents(room.Ctx, []model.Student{joined}) }))
	var err error
	room.own, err = room.DB.StudentByCode(room.Ctx, joined.EncryptedCode)
	room.Must(err)

	webtest.ClaimFreeReward(room.App, read, room.own, room.otherClass, room.otherSchool)

	room.Staff("colleague@example.com", room.own.SchoolID, "1班")
	colleague, err := room.DB.StaffByLogin(room.Ctx, "colleague@example.com")
	room.Must(err)
	room.person = colleague.ID
	room.visitors = map[access.Role]*webtest.Visitor{
		access.Outsider:      room.Staff("outsider@example.com", room.otherCampaign.SchoolID),
		access.Teacher:       room.Staff("teacher@example.com", room.own.SchoolID, "1班"),
		access.Coordinator:   room.Staff("coordinator@example.com", room.own.SchoolID),
		access.Administrator: room.Administrator(),
	}
	room.District(read, room.own.SchoolID, "东区")
	room.officers = map[model.CampaignRole]*webtest.Visitor{
		model.Editor: room.WithCampaignRole("editor@example.com", model.RoleAssignment{CampaignID: read.ID, Role: model.Editor}),
		model.Observer: room.WithCampaignRole("observer@example.com",
			model.RoleAssignment{CampaignID: read.ID, Role: model.Observer, District: "东区"}),
	}
	_, err = room.Partners.CreateKey(room.Ctx, access.Operator(), read.ID, "A partner")
	room.Must(err)
	_, err = room.Webhooks.Register(room.Ctx, access.Operator(), read.ID, "https://partner.example", outbox.DayClosed)
	room.Must(err)
	room.Settle()
	return room
}

// try uses a route on one student, their class and their school.
func (room staffRoom) try(visitor *webtest.Visitor, route string, student model.Student) *webtest.Reply {
	method, path, _ := strings.Cut(route, " ")
	path = strings.NewReplacer(
		"~", "/admin/campaigns/read", ":school", fmt.Sprint(student.SchoolID), ":student", fmt.Sprint(student.ID),
		":pick", "1", ":reward", "1", ":claim", "1", ":class", "1", ":notice", "1",
		":person", fmt.Sprint(room.person), ":table", "days", ":tier", "1", ":day", "2026-12-10", ":key", "1",
		":grant", "1", ":request", "1", ":approval", "1", ":asker", "1", ":question", "1",
		":page", "credits", ":hook", "1", ":delivery", "1", ":ruling", "1",
	).Replace(path)
	path += fmt.Sprintf("?class=%s&school=%d&into=%d&board=students&period=overall",
		url.QueryEscape(student.Class), student.SchoolID, room.otherSchool.SchoolID)
	if method == http.MethodPost {
		return visitor.Staying().Post(path, "class", student.Class, "name", "新同学")
	}
	return visitor.Staying().Get(path)
}

func (room staffRoom) refuses(t *testing.T, role access.Role, route string, student model.Student) {
	t.Helper()
	reply := room.try(room.visitors[role], route, student).Hides(student.Name)
	if reply.Status != http.StatusForbidden && reply.Status != http.StatusNotFound {
		t.Errorf("role %d got %d for %s on %s", role, reply.Status, route, student.Name)
	}
}

func TestEveryStaffRouteRefusesThoseWhoMayNotUseIt(t *testing.T) {
	t.Parallel()
	unlisted := map[string]bool{}
	shared := newStaffRoom(t)
	for _, route := range shared.Echo.Routes() {
		if strings.HasPrefix(route.Path, "/admin") && route.Method != http.MethodHead && !slices.Contains(routesBeforeSignIn, route.Path) {
			unlisted[route.Method+" "+abbreviated(route.Path)] = true
		}
	}
	for least, routes := range leastRoles {
		for _, route := range routesIn(routes) {
			if !unlisted[route] {
				t.Errorf("there is no route %s", route)
			}
			delete(unlisted, route)
			shared.Case(route, func(t *testing.T) {
				checkRefusals(t, shared, least, route)
				checkOfficers(t, shared, route)
			})
		}
	}
	if len(unlisted) > 0 {
		t.Errorf("say who may use these routes: %v", unlisted)
	}
}

func checkRefusals(t *testing.T, room staffRoom, least access.Role, route string) {
	if reply := room.try(room.Visitor(), route, room.own); reply.Header.Get("Location") != "/admin/signin" {
		t.Errorf("someone who isn't signed in got %d for %s", reply.Status, route)
	}
	namesStudent, namesSchool := strings.Contains(route, ":student"), strings.Contains(route, ":school")
	for role := range room.visitors {
		switch {
		case role < least:
			room.refuses(t, role, route, room.own)
		case namesStudent || namesSchool:
			room.refuses(t, role, route, room.otherCampaign)
			if role < access.Administrator {
				room.refuses(t, role, route, room.otherSchool)
			}
			// The empty form of a new student belongs to no class, and the board of classes and the letter to the whole school.
			ofNoClass := routesIn("GET ~/schools/:school/new-student, GET ~/schools/:school/class-board, GET ~/schools/:school/letter")
			if role == access.Teacher && !slices.Contains(ofNoClass, route) {
				room.refuses(t, role, route, room.otherClass)
			}
		case role < access.Administrator && strings.HasPrefix(route, "GET"):
			room.try(room.visitors[role], route, room.otherSchool).Hides(room.otherSchool.Name, room.otherCampaign.Name)
			if role == access.Teacher {
				room.try(room.visitors[role], route, room.otherClass).Hides(room.otherClass.Name)
			}
		}
	}
}

func checkOfficers(t *testing.T, room staffRoom, route string) {
	for office, visitor := range room.officers {
		if campaignRoleMay(office, route) && strings.HasPrefix(route, "POST") {
			continue
		}
		reply := room.try(visitor, route, room.own).Hides(room.own.Name, room.otherClass.Name, room.otherSchool.Name, "陈晓彤")
		if !campaignRoleMay(office, route) && reply.Status != http.StatusForbidden && reply.Status != http.StatusNotFound {
			t.Errorf("an %s got %d for %s", office, reply.Status, route)
		}
		if office == model.Observer {
			room.try(visitor, route, room.otherSchool).Hides(room.otherSchool.School)
		}
	}
}

// The walk fails on anything but a success. The other walks are an administrator's.
func TestEveryRoleSucceedsOnEveryRouteThatItMayUse(t *testing.T) {
	t.Parallel()
	for role, post := range map[access.Role]model.SchoolRole{
		access.Outsider:    {SchoolID: 3}, // of another campaign
		access.Teacher:     {SchoolID: 1, Classes: []string{"1班", "2班"}},
		access.Coordinator: {SchoolID: 1},
	} {
		t.Run(fmt.Sprint("role ", role), func(t *testing.T) {
			t.Parallel()
			run := newRouteWalk(t, apptest.Open(t, apptest.Stores{}))
			visitor := webtest.Serve(t, run.App).Staff("role@example.com", post.SchoolID, post.Classes...)
			run.walkAs(visitor, func(route string) bool { return roleMay(role, route) })
		})
	}
	for office, district := range map[model.CampaignRole]string{model.Editor: "", model.Observer: "东区"} {
		t.Run(string(office), func(t *testing.T) {
			t.Parallel()
			run := newRouteWalk(t, apptest.Open(t, apptest.Stores{}))
			visitor := webtest.Serve(t, run.App).
				WithCampaignRole("role@example.com", model.RoleAssignment{CampaignID: 1, Role: office, District: district})
			run.walkAs(visitor, func(route string) bool { return campaignRoleMay(office, route) })
		})
	}
}

func (r *routeWalk) walkAs(visitor *webtest.Visitor, mayUse func(route string) bool) {
	r.mayUse, r.roleCookie = mayUse, visitor.Jar.Cookies(&url.URL{Scheme: "http", Host: "127.0.0.1", Path: "/admin"})[0].String()
	r.settle()
	r.walk(func(valid draftRequest) {
		if valid.method == http.MethodGet { // a later line may need a field that only an administrator sees
			valid.header = withValue(valid.header, cookieHeader(r.cookies), "Cookie")
			r.learn(r.read(r.send(valid)))
		}
	})
}

func TestStaffRoutesNeedALiveStaffSession(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	revoked := f.Administrator()
	f.Visitor().Post("/admin/signin", "email", "admin@example.com", "password", webtest.Password).Submit(`form[action$="/signout"]`)
	parameter := regexp.MustCompile(`:\w+`)
	for _, visitor := range []*webtest.Visitor{f.Visitor(), f.Student(f.Zhang), revoked} {
		for _, route := range f.Echo.Routes() {
			if !strings.HasPrefix(route.Path, "/admin") || slices.Contains(routesBeforeSignIn, route.Path) {
				continue
			}
			reply := visitor.Staying().Send(route.Method, parameter.ReplaceAllString(route.Path, "read"), "", nil)
			reply.Is(http.StatusSeeOther).HasHeader("Location", "/admin/signin")
		}
	}
}
