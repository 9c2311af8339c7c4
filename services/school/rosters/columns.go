package rosters

import (
	"strings"

	"daka/services/platform/sheet"
)

// The keys of a roster's columns.
const (
	schoolKey   = "school"
	gradeKey    = "grade"
	classKey    = "class"
	numberKey   = "student_no"
	nameKey     = "name"
	districtKey = "district"
	// A user can't map these columns: they are found only by their headers.
	givenKey  = "given_name"
	familyKey = "family_name"
	roleKey   = "role"
	staffKey  = "staff"
)

// IdentityColumns returns the columns that say which student a row is about.
func IdentityColumns() []sheet.Column {
	return []sheet.Column{
		{Key: schoolKey, Names: strings.Fields(
			"school schoolname nameofschool 学校 学校名称 学校全称 校名 所在学校 所属学校 就读学校 學校 學校名稱 单位 单位名称")},
		{Key: gradeKey, Names: strings.Fields("grade gradelevel yeargroup 年级 年级名称 所在年级 就读年级 年級")},
		{Key: classKey, Names: strings.Fields(
			"class classname 班级 班级名称 所在班级 所属班级 就读班级 现班级 年级班级 班别 班次 班号 行政班 班 班級 " +
				"classno classnumber homeroom classroom form section")},
		{Key: numberKey, Telling: true, Names: strings.Fields(
			"studentno studentnumber studentid studentnum 学号 学生学号 班内学号 校内学号 學號 学生编号 " +
				"学籍号 学籍号码 全国学籍号 学籍辅号 pupilno pupilnumber pupilid rollno rollnumber admissionno " +
				"座号 考号 编号 number id " + nationalIDs)},
	}
}

// Columns returns the columns of a roster that a user can map.
func Columns() []sheet.Column {
	district := sheet.Column{Key: districtKey, Names: strings.Fields("district 区县 所在区县 所属区县 学校区县 县区 区县名称 區縣")}
	name := sheet.Column{Key: nameKey, Required: true, Telling: true, Names: strings.Fields(
		"studentname studentsname 学生姓名 學生姓名 name fullname 姓名 名字 学员姓名 幼儿姓名 孩子姓名 " +
			"nameofstudent pupilname childname childsname " + givenNames + " student pupil 学生")}
	return append(IdentityColumns(), name, district)
}

const (
	givenNames  = "givenname firstname forename 名"
	nationalIDs = "身份证号 身份证号码 身份证件号 身份证 证件号码 nationalid idnumber"
)

func newLayout() *sheet.Layout {
	values, distinct := strings.Fields("student pupil 学生 名"), strings.Fields(nationalIDs+" "+givenNames)
	return &sheet.Layout{Lead: nameKey, Values: values, Distinct: distinct, Columns: append(Columns(),
		sheet.Column{Key: givenKey, Aside: true, Names: strings.Fields(givenNames + " 名字")},
		sheet.Column{Key: familyKey, Aside: true, Names: strings.Fields("familyname lastname surname 姓 姓氏")},
		sheet.Column{Key: roleKey, Aside: true, Names: strings.Fields("role usertype 角色 身份 人员类型 用户类型 人员类别 type 类型 类别 职务")},
		sheet.Column{Key: staffKey, Aside: true, Names: strings.Fields("工号 教工号 职称 任教学科 任教科目 任教班级 staffid employeeid jobtitle")})}
}
