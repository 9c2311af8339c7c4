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
	mobileKey      = "mobile"
	phoneKey       = "phone"
	landlineKey    = "landline"
	studentKey     = "student"
)

const (
	emailNames = "email emailaddress 邮箱 电子邮箱 电子邮件 邮箱地址 邮件地址 邮件 郵箱 電子郵件 電郵 mail " +
		"联系人邮箱 联系邮箱 负责人邮箱 coordinatoremail contactemail 教师邮箱 老师邮箱 班主任邮箱 teacheremail"
	landlineNames = "landline 座机 座机号 座机号码 座機 固定电话 固话 办公电话 办公室电话 办公座机 单位电话 学校电话 值班电话 辦公電話 officephone schoolphone"
	// studentNames mark a roster, in which 姓名 is a child and 联系电话 a parent's number.
	studentNames     = "学号 学籍号 学生姓名 家长 家长姓名 监护人 studentno studentname parent guardian"
	coordinatorNames = "coordinator coordinatorname 联系人 联系人姓名 学校联系人 联络人 联络员 聯繫人 聯絡人 " +
		"负责人 学校负责人 活动负责人 负责老师 负责人姓名 負責人 contactperson contactname contact 姓名"
	teacherNames = "teacher teachername 教师 教师姓名 老师 老师姓名 班主任 班主任姓名 任课教师 教師 老師 姓名 name"
)

// headersOf returns some words alone, and after each word for the person whose number it is.
func headersOf(words string) (names []string) {
	for _, whose := range append([]string{""}, strings.Fields(
		"联系 联系人 学校联系人 联络 联络人 联络员 负责人 学校负责人 活动负责人 负责老师 教师 老师 班主任 本人 个人 常用 聯繫 聯絡 聯絡人 contact coordinator teacher")...) {
		for word := range strings.FieldsSeq(words) {
			names = append(names, whose+word)
		}
	}
	return names
}

// The columns of numbers are Aside, since a form may have one for each of several people: see choosePhoneColumns.
func mobileColumn() sheet.Column {
	return sheet.Column{Key: mobileKey, Aside: true, Names: headersOf(
		"mobile 手机号 手机 手机号码 移动电话 手机长号 长号 手机微信 手机号微信号 手机电话 手機 手機號 手機號碼 行動電話 " +
			"mobilenumber mobileno mobilephone cell cellphone")}
}

func phoneColumn() sheet.Column {
	return sheet.Column{Key: phoneKey, Aside: true, Names: append(headersOf(
		"联系电话 电话 电话号码 联系方式 联系号码 电话手机 電話 電話號碼 聯絡方式 phone phonenumber phoneno tel telephone"),
		"contactnumber", "contactno", "邮箱或手机号", "邮箱手机", "邮箱手机号", "手机邮箱", "手机号邮箱", "emailormobile")}
}

func reachColumns() []sheet.Column {
	return []sheet.Column{
		{Key: emailKey, Names: strings.Fields(emailNames)}, mobileColumn(), phoneColumn(),
		{Key: landlineKey, Aside: true, Names: strings.Fields(landlineNames)},
		{Key: studentKey, Aside: true, Names: strings.Fields(studentNames)},
	}
}

// rosterColumns returns the roster's columns with the given keys, so that both kinds of file accept the same headers.
func rosterColumns(keys ...string) []sheet.Column {
	return slices.DeleteFunc(rosters.Columns(), func(column sheet.Column) bool { return !slices.Contains(keys, column.Key) })
}

func schoolsLayout() *sheet.Layout {
	return &sheet.Layout{Lead: schoolKey, Columns: slices.Concat(rosterColumns(schoolKey, districtKey),
		[]sheet.Column{{Key: coordinatorKey, Names: strings.Fields(coordinatorNames)}}, reachColumns())}
}

func teachersLayout() *sheet.Layout {
	columns := rosterColumns(schoolKey, gradeKey, classKey)
	class := &columns[slices.IndexFunc(columns, func(column sheet.Column) bool { return column.Key == classKey })]
	class.Names = append(strings.Fields("任教班级 所带班级 负责班级 classes"), class.Names...)
	return &sheet.Layout{Lead: classKey, Columns: slices.Concat(columns,
		[]sheet.Column{{Key: teacherKey, Names: strings.Fields(teacherNames)}}, reachColumns())}
}
