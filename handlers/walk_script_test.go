package handlers_test

import (
	"daka/handlers/webtest"
	"daka/services/testkit/testenv/fakewechat"
)

// validRequests uses every route, in the order of a campaign's life. A line is a method, a route with its query,
// and a form or JSON. ~ is a campaign's staff pages, and ^ its public ones. The value ? is that of the latest
// field of its name on a page, # is the code of an authenticator app, and @name is a file.
// What a line with + stores is kept. AT moves the clock.
const validRequests = `
GET /healthz
GET /readyz
GET /static/:name
GET /static/accent/:name
GET /static/art/:accent/:picture/:stage
GET /admin/teach/:school/:secret?step=
+POST /admin/teach/:school/:secret account=&staff_name=a&email=asker@example.com&password=correct+horse+battery&class=1班
GET /admin/link/:token
+POST /admin/link/:token email=admin@example.com&password=correct+horse+battery
GET /admin/signin
POST /admin/signin email=admin@example.com&password=correct+horse+battery
POST /admin/signout
GET /admin/forgot
POST /admin/forgot email=admin@example.com
GET /admin/account
POST /admin/account/name staff_name=a
POST /admin/signin/wechat
POST /admin/account/wechat wechat_password=correct+horse+battery
POST /admin/account/wechat/remove
+POST /admin/account secret=` + webtest.AuthenticatorSecret + `&code=%23&password=correct+horse+battery
AT 2026-12-10T12:01:00+08:00
POST /admin/account/second-factor code=%23&remove=
+POST /admin/signin email=guarded@example.com&password=correct+horse+battery
GET /admin/signin/code
POST /admin/signin/code code=%23
POST /admin/site/second-factor second_factor_required=
GET /admin?lang=en
GET /admin/campaigns
GET /admin/status
GET /admin/audit?page=1&campaign=read&actor=a&action=a&student=a&student_id=1&from=2026-12-01&to=2026-12-10
GET /admin/new-campaign?kind=reading
POST /admin/campaigns slug=new&kind=quiz&title=a&start=2027-01-01&end=2027-01-31&people_from=
GET /admin/site
+POST /admin/site site_logo=@picture&site_remove_logo=&` + validSite + `
+POST /admin/site/files root_file_name=robots.txt&root_file_content=a
POST /admin/site/files/delete name=robots.txt
+POST /admin/site/wechat ` + validWeChat + `
GET /admin/site/wechat
POST /admin/site/wechat/test
POST /admin/site/wechat/trial
+POST /admin/site/wechat/remove account=?
+POST /admin/people email=second@example.com
GET /admin/people?q=a&page=1
POST /admin/people/:person/reset
POST /admin/people/:person/second-factor
POST /admin/people/:person/demote
POST /admin/people/:person/remove
GET ~
GET ~/settings
POST ~/settings step=&` + validSettings + `
POST ~/settings _confirm=?&` + validSettings + `
GET ~/settings/:page
POST ~/settings/:page step=more&joining=link&division_name_1=低
POST ~/settings/:page step=&` + validDivisions + `
POST ~/settings/:page _confirm=?&` + validDivisions + `
POST ~/settings/credits step=&base_credits=10&bonus_every=7&bonus_credits=5&missed_day=reset&make_ups=1
POST ~/settings/daily step=&checking_in=task&reading_cap=60&goal=minutes&goal_each=5&goal_city=50
POST ~/settings/boards step=&class_boards=public&student_rows=50&school_rows=50&min_enrolment=1&min_named_school=1
POST ~/settings/publishing step=&publishing=frozen&frozen_at=2026-12-11T12:00
POST ~/settings/zone step=&zone=Asia/Urumqi
POST ~/rebuild
GET ~/front
+POST ~/front title=a&accent=112233&introduction=a&cover=@picture&backer_name_1=a&backer_role_1=sponsor&backer_logo_1=@picture
GET ^/pictures/:tag
GET ~/notices?page=1
+POST ~/notices wording=a&audience=families&district=&school=1&from=2026-12-10&to=2026-12-20
GET ~/notices/:notice
POST ~/notices/:notice wording=b&audience=staff&district=&school=1&from=2026-12-10&to=2026-12-20
POST ~/notices/:notice/withdraw
GET ~/badges
POST ~/badges badge_name_1=a&badge_motif_1=kite&badge_measure_1=days&badge_need_1=2&badge_remove_1=
GET ~/publish
POST ~/publish
POST /admin/delete-campaign campaign_id=2&delete_slug=other
GET ~/copy
POST /admin/campaigns step=&people_from=read&kind=quiz&slug=next&title=a&start=2027-01-01&end=2027-01-31&next_year=
POST /admin/campaigns _confirm=?&people_from=read&kind=quiz&slug=next&title=a&start=2027-01-01&end=2027-01-31&next_year=
GET ~/schools?q=a&page=1&copied=
POST ~/schools school=三小&district=东区
POST ~/schools/copy from=other
GET ~/schools/:school
+POST ~/schools/:school school=一小&district=东区
POST ~/schools/district renamed=东区&new_name=新区
GET ~/schools/:school/merge?into=2&apart=on
POST ~/schools/:school/merge into=2&apart=on&_confirm=?
POST ~/schools/:school/join-link
POST ~/schools/:school/teacher-link
POST ~/schools/:school/askers/:asker/approve
POST ~/schools/:school/askers/:asker/decline
POST ~/schools/:school/staff email=teacher@example.com&role=teacher&class=1班
GET ~/schools/:school/staff/:person/name
POST ~/schools/:school/staff/:person/name staff_name=a
POST ~/schools/:school/staff/:person/reset
POST ~/schools/:school/staff/:person/remove class=1班&back=people
GET ~/team
POST ~/team email=observer@example.com&office=observer&district=东区
POST ~/team/:person/remove
GET ~/launch/import
GET ~/launch/import/template
+POST ~/launch/import file=@schools&pasted=&encoding=utf-8
+POST ~/launch/import/apply ticket=?&_confirm=?&encoding=utf-8
GET ~/launch?district=东区&stage=roster&page=1
GET ~/launch/export?district=东区&stage=&format=csv
GET ~/launch/invitations/export?district=东区&stage=&everyone=&format=csv
GET ~/launch/invitations/messages?district=东区&stage=
POST ~/launch/invitations?district=东区&stage=
GET ~/schools/:school/teachers
GET ~/schools/:school/teachers/template
+POST ~/schools/:school/teachers file=@teachers&pasted=&encoding=utf-8
+POST ~/schools/:school/teachers/apply ticket=?&_confirm=?&encoding=utf-8
GET ~/schools/:school/invitations/export?format=csv
GET ~/schools/:school/invitations/messages
POST ~/schools/:school/invitations
GET ~/schools/:school/letter
GET ~/roster
GET ~/roster/template
GET ~/roster/export?format=csv
+POST ~/roster?page=1 file=@roster&pasted=&encoding=utf-8&school=&class=
POST ~/roster/preview?page=1 ticket=?&mapped=on&header_row=1&column_school=0&column_class=1&column_student_no=2&column_name=3
POST ~/roster/preview ticket=?&encoding=utf-8&school=&class=&leave_out=&take_in=
POST ~/roster/apply ticket=?&_confirm=?&encoding=utf-8&move=&move_all=
GET ~/students/:student/delete
POST ~/students/:student/delete
GET ~/classes?school=1
GET ~/classes?q=a&page=1
GET ~/schools/:school/class?class=1班
+POST ~/schools/:school/class?class=1班 day=2026-12-10&student=1
GET ~/schools/:school/new-student?class=1班
POST ~/schools/:school/new-student class=1班&student_no=A9&name=新同学
GET ~/schools/:school/class-board?period=week
GET ~/schools/:school/class-goal?class=1班
GET ~/schools/:school/class-days?class=1班&page=1&show=reached
GET ~/schools/:school/class-days/export?class=1班&format=csv
GET ~/schools/:school/slips?class=1班&student=1
GET ~/students?q=a&page=1
GET ~/students/:student?day=&entry=
GET ~/students/:student/edit
POST ~/students/:student/name name=新名字
POST ~/students/:student/number student_no=A7&swap=
POST ~/students/:student/untick day=2026-12-10
GET ~/students/:student/merge?q=a
GET ~/students/:student/merge?into=4
POST ~/students/:student/merge into=4&_confirm=?
GET ~/schools/:school/classes
POST ~/schools/:school/classes grade_1=3&number_1=1
GET ~/schools/:school/classes/:class
POST ~/schools/:school/classes/:class class=向日葵班&grade=3&number=1
GET ~/schools/:school/classes/:class/merge?into=4
POST ~/schools/:school/classes/:class/merge into=4&same=1&_confirm=?
POST ~/students/:student/code
POST ~/students/:student/adjust day=2026-12-09&credits=5&reason=a
POST ~/students/:student/grant day=2026-12-09&reason=a
+POST ~/students/:student/void entry=2026-12-10+%231&reason=a
+POST ~/students/:student/restore entry=2026-12-10+%231&reason=a
POST ~/students/:student/move school=1&class=2班&student_no=A9&reason=a
+POST ~/students/:student/disqualify reason=a
+POST ~/students/:student/reinstate reason=a
GET ~/enrolment?page=1
+POST ~/enrolment locked=on
POST ~/enrolment/:school?page=1 enrolment=30
+GET ~/bulletins?period=latest
POST ~/bulletins proof=?&headline_en=a
POST ~/bulletins/keep proof=?
POST ~/bulletins/withdraw period=2026-12-09
GET ~/embed?board=students&period=overall&rows=5&theme=dark&accent=112233&language=en&tabs=on&district=东区
POST ~/embed/origins origins=https://news.example
GET ~/keys
POST ~/keys name=a
POST ~/keys partner=1
POST ~/keys/:key/revoke
GET ~/webhooks
+POST ~/webhooks url=https://partner.example/hook&day.closed=on
+POST ~/webhooks/:hook/ping
GET ~/webhooks/:hook?page=1
POST ~/webhooks/:hook/resend
POST ~/webhooks/:hook/resend/:delivery
POST ~/webhooks/:hook/remove
GET ~/rewards
+POST ~/rewards ` + validReward + `
GET ~/rewards/:reward
POST ~/rewards/:reward remove_picture=&` + validReward + `
POST ~/rewards/:reward/withdraw
POST ~/rewards/:reward/restore

GET /?lang=en
GET /logo
GET /privacy
GET /help
GET /help/:guide
GET /deleted
GET /signin
GET ^
GET ^/rules
GET ^/boards/:board/:period?district=东区&division=&school=
GET ^/schools/:school
GET /embed/:slug/:board/:period?rows=5&theme=dark&accent=112233&lang=en&tabs=on&district=东区
GET /embed/:slug/goal?theme=dark&accent=112233&lang=en
GET /oembed?url=/c/read/boards/students/overall&maxwidth=300&maxheight=300
GET ^/join/:school/:token
POST ^/join/:school/:token name=报名生&class=1班&other_class=
GET ^/signup?district=东区&q=一
GET ^/signup/:school?again=on
POST ^/signup/:school name=申请生&class=1班&other_class=&consent=on
GET ^/missing-school?district=东区
POST ^/missing-school school=九小&district=东区
POST ~/schools/dismiss-wanted school=九小&district=东区
GET ^/class/:class/:token?again=on
+POST ^/class/:class/:token name=申请生&consent=on
GET ^/waiting
POST ^/waiting/tap request=?
+POST ^/waiting/withdraw request=?
GET ~/joined?school=1&page=1
GET ~/joined/:student/remove
POST ~/joined/:student/remove
GET ~/requests?school=1
GET ~/schools/:school/class?class=2班
POST ~/schools/:school/class-requests?class=2班 request=?
POST ~/schools/:school/class-link?class=2班
GET ~/requests/:request?child=new
POST ~/requests/:request?child=new _confirm=?
POST ~/requests/:request/decline
POST ~/requests/:request/class request_class=1班
GET ~/students/:student/approvals/:approval
POST ~/students/:student/approvals/:approval _confirm=?&remove_child=
+POST /api/v1/campaigns/:slug/reader-links {"reader":"a"}
+GET /r/:token
+GET /s/:code
GET /signin/confirm?failed=
POST /signin/confirm student=1
+POST /signin code=?
GET /wechat/back?to=a&code=a&state=a
POST /wechat/signin
POST /wechat/link/start child=1
GET /wechat/link?child=1
POST /wechat/link child=1&remind=on
POST /wechat/link/decline child=1
GET /link
+POST /link child=1&remind=on
GET /me
GET ^/consent?student=1
+POST ^/consent student=1&consent=on&public_name=on
GET ^/me?student=1
GET ^/me/ranks?student=1&period=week
GET ^/me/progress?student=1
POST ^/checkin student=1
POST ^/reading student=1&day=2026-12-10&book=a&minutes=5
GET ^/me/badges
GET ^/me/books
GET ^/me/days
GET ^/me/mistakes?at=0&answer_1=A
GET ^/me/keepsake?name=on&certificate=0
POST ^/make-up student=1&day=2026-12-09
GET ^/me/code
GET ^/me/data
GET ^/me/data.json?campaigns=all
POST ^/me/links/:link/reminder student=1&remind=on
POST ^/me/links/:link/remove student=1
POST ^/me/public-name student=1&public_name=
GET ^/me/delete
POST ^/me/delete student=1&erase_child=on
POST ^/signout-everywhere student=1
POST /signout student=1
GET ^/rewards?claim=made
GET ^/rewards/:reward/picture
+POST ^/rewards/:reward/claim student=1&seen=0&cost=1
GET ~/claims?q=a&school=1&status=claimed&page=1
GET ~/claims/export?q=a&school=1&status=claimed&format=csv
POST ~/claims/:claim/hand-over
POST ~/claims/:claim/cancel

GET ~/questions/new
+POST ~/questions/new bank_picture=@picture&bank_division=&task_question_1=b&task_options_1=a%0Ab&task_right_1=A
GET ~/questions
GET ~/tasks
POST ~/tasks file=@tasks&encoding=utf-8
POST ~/questions/deal step=&deal_draw=1&task_credits=2&task_attempts=2
POST ~/questions/deal _confirm=?&deal_draw=1&task_credits=2&task_attempts=2
POST ~/questions/deal/stop
GET ~/tasks/:day
+POST ~/tasks/:day task_picture=@picture&remove_task_picture=&` + validTask + `
GET ~/tasks/:day/preview?division=&past=
GET ~/rehearsal?day=2026-12-10&division=0&missed=
GET ~/rehearsal/:day/:division/:step
POST ~/rehearsal/:day/:division/:step
GET ~/tasks/:day/answers?division=
GET ~/tasks/export?format=csv&all_columns=on
POST ~/tasks/:day/remove
+POST ~/questions/upload file=@questions&file_division=&file_draw=
POST ~/questions/preview?page=1 ticket=?&header_row_1=1&column_1_question=0&column_1_right=1
POST ~/questions/import ticket=?&_confirm=?&encoding=utf-8&skip_bad=
GET ~/questions/export?format=csv&all_columns=on
GET ~/questions/:question
POST ~/questions/:question remove_bank_picture=&task_question_1=c&task_options_1=a%0Ab&task_right_1=B&task_change=correction
POST ~/questions/:question/delete
GET ~/questions?q=b&division=&state=unasked&page=1
POST ~/questions/delete-unasked _confirm=?
GET ^/task?day=2026-12-10&repeated=
POST ^/task student=1&day=2026-12-10&version=?&attempt=1&answer_1=A

GET /api/v1/openapi.json
GET /api/v1/campaigns/:slug/reminders?after=00&limit=10
GET /api/v1/campaigns/:slug/boards/:board/:period?district=东区&lang=en
GET /api/v1/campaigns/:slug/me/rank?period=overall&student=1
GET /api/v1/campaigns/:slug/students/rank?period=overall&school=一小&class=1班&student_no=A1&neighbours=2
GET /api/v1/campaigns/:slug/daily-counts?from=2026-12-01&to=2026-12-10
POST /api/v1/campaigns/:slug/checkins {"school":"一小","class":"1班","student_no":"A1","score":5}
+POST /api/v1/campaigns/:slug/checkins {"items":[{"school":"二小","student_no":"A2"}]}
GET ~/statistics?from=2026-12-01&to=2026-12-10&school=1&page=1
GET ~/statistics?school_name=yixiao
GET ~/statistics/arrivals?day=2026-12-10&school=1&page=1
GET ~/statistics/export/arrivals?day=2026-12-10&school=1&format=csv
GET ~/statistics/export/board?board=students&period=overall&format=csv
GET ~/statistics/export/checkins?format=csv&all_columns=on
GET ~/statistics/export/:table?from=2026-12-01&to=2026-12-10&school=1&format=csv
GET ~/report?district=东区&school=
GET ~/report/export?district=&school=1&table=&format=xlsx
GET ~/review?page=1
GET ~/review/export?format=csv
GET ~/review/schools/:school?class_id=
POST ~/review/schools/:school/preview?class_id= kind=void&from=2026-12-01&to=2026-12-10&flagged=&student=1
+POST ~/review/schools/:school?class_id= kind=void&from=2026-12-01&to=2026-12-10&flagged=&reason=a&_confirm=?
+POST ~/review/rulings/:ruling/reverse reason=a
POST ~/granted-days step=&day=2026-12-08&district=&school=1&class=&reason=a
+POST ~/granted-days day=2026-12-08&district=&school=1&class=&reason=a&_confirm=?
GET ~/granted-days?page=1
GET ~/granted-days/:grant/reverse
+POST ~/granted-days/:grant/reverse reason=a

AT 2026-12-13T12:00:00+08:00
GET ^/bulletin
GET ^/bulletin/:day
GET ^/bulletin/:day/picture
GET ^/bulletin/:day/picture.svg?lang=en
GET ^/boards/:board/:period/picture?district=东区
GET ^/boards/:board/:period/picture.svg?district=东区&lang=en
GET /embed/:slug/bulletin/:day?theme=dark&accent=112233&lang=en
GET /api/v1/campaigns/:slug/bulletin/:day?lang=en
+POST ~/results/announce appeal_until=2026-12-20
POST ~/results/finishers finish_days=1
+POST ~/results/tiers title=一等奖&board=students&measure=rank&bound=1
+POST ~/results/tiers title=优秀奖&board=students&within=district&measure=score&bound=1
+POST ~/results/tiers title=组织奖&board=schools&measure=judges
+POST ~/results/tiers/:tier/picks member=1&q=一小
GET ~/results/tiers/:tier/picks?q=一小&page=1
POST ~/results/tiers/:tier/picks/:pick/remove
GET ~/results/provisional?school=1&page=1
GET ^/results/awards/:tier?group=1&page=1
POST ~/results/tiers/:tier/remove
+POST ~/results/tiers/:tier ties=lots
+POST ~/results/draw source=a&known_at=2026-12-14T12:00
POST ~/results/withdraw-draw
AT 2026-12-15T12:00:00+08:00
+POST ~/results/seed seed=a
GET ~/results
GET ~/results/draws/:draw/:file
+POST ~/results/confirm _confirm=?&early=on
GET ~/results/winners?school=1&format=csv
GET ~/results/design
POST ~/results/design wording_winner=a&signature=a&signature_picture=@picture&seal=@picture
GET ~/results/design/specimens
GET ~/results/certificates?school=1&class=1班
GET ~/results/certificates?school=1&class=&for=organisers
GET ^/results
GET ^/results/draws/:draw/:file
GET ^/me/certificate
GET ^/me/keepsake.svg?name=on&certificate=1
GET ^/certificates/:token
POST ~/results/reopen reason=a
POST ~/archive
POST ~/unarchive
POST ~/results/purge purge=read
`

const (
	validSettings = "title=a&accent=112233&start=2026-12-01&end=2026-12-12&opens=06:00&closes=22:00" +
		"&excused_from_1=2026-12-05&excused_to_1=2026-12-06&excused_remove_1="
	validDivisions = "joining=link&division_name_1=低&division_from_1=1&division_to_1=3&divisions_remove_1="
	validSite      = "site_name=a&site_contact=a&site_privacy=a&site_privacy_english=a&site_icp=a&site_police=a"
	validReward    = "title=a&stock=5&per_student=1&cost=1&min_days=0&min_run=0&opens_at=2026-12-01T12:00&picture=@picture"
	validTask      = "task_text=a&task_link=https://news.example&task_credits=2&task_attempts=2" +
		"&task_question_1=a&task_options_1=a%0Ab&task_right_1=A&task_explanation_1=a&task_fixed_1=B&task_struck_1=&task_draw=1"
)

const validWeChat = `wechat_app_id=` + fakewechat.AppID + `&wechat_secret=` + fakewechat.Secret +
	`&wechat_template=` + fakewechat.TemplateID + `&wechat_hour=19&wechat_limit=10&wechat_wording=`
