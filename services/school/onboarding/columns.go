package onboarding

import (
	"slices"
	"strings"

	"daka/services/platform/sheet"
	"daka/services/school/rosters"
)

const (
	schoolKey      = "school"
	districtKey    = "district"
	gradeKey       = "grade"
	classKey       = "class"
	coordinatorKey = "coordinator"
	teacherKey     = "teacher"
	emailKey       = "email"
)

const (
	emailNames = "email emailaddress 邮箱 电子邮箱 电子邮件 邮箱地址 邮件地址 邮件 郵箱 電子郵件 電郵 mail " +
		"联系人邮箱 联系邮箱 负责人邮箱 coordinatoremail contactemail 教师邮箱 老师邮箱 班主任邮箱 teacheremail"
	coordinatorNames = "coordinator coordinatorname 联系人 联系人姓名 学校联系人 联络人 联络员 聯繫人 聯絡人 " +
		"负责人 学校负责人 活动负责人 负责老师 负责人姓名 負責人 contactperson contactname contact 姓名"
	teacherNames = "teacher teachername 教师 教师姓名 老师 老师姓名 班主任 班主任姓名 任课教师 教師 老師 姓名 name"
)

// rosterColumns returns the roster's columns with the given keys, so that both kinds of file accept the same headers.
func rosterColumns(keys ...string) []sheet.Column {
	return slices.DeleteFunc(rosters.Columns(), func(column sheet.Column) bool { return !slices.Contains(keys, column.Key) })
}

func schoolsLayout() *sheet.Layout {
	return &sheet.Layout{Lead: schoolKey, Columns: append(rosterColumns(schoolKey, districtKey),
		sheet.Column{Key: coordinatorKey, Names: strings.Fields(coordinatorNames)},
		sheet.Column{Key: emailKey, Names: strings.Fields(emailNames)})}
}

func teachersLayout() *sheet.Layout {
	columns := rosterColumns(schoolKey, gradeKey, classKey)
	class := &columns[slices.IndexFunc(columns, func(column sheet.Column) bool { return column.Key == classKey })]
	class.Names = append(strings.Fields("任教班级 所带班级 负责班级 classes"), class.Names...)
	return &sheet.Layout{Lead: emailKey, Columns: append(columns,
		sheet.Column{Key: teacherKey, Names: strings.Fields(teacherNames)},
		sheet.Column{Key: emailKey, Names: strings.Fields(emailNames)})}
}
