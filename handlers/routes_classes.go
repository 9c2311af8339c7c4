package handlers

import "daka/handlers/staff"

func addClassesRoutes(_, campaign staffRouter, h staff.Handlers) {
	campaign.get("/classes", h.ClassList)
	campaign.get("/schools/:school/class", h.ClassToday)
	campaign.post("/schools/:school/class", h.RecordClass)
	campaign.get("/schools/:school/new-student", h.NewStudentForm)
	campaign.post("/schools/:school/new-student", h.AddStudent)
	campaign.get("/schools/:school/slips", h.Slips)
	campaign.get("/students/:student/edit", h.EditStudentForm)
	campaign.post("/students/:student/name", h.RenameStudent)
	campaign.post("/students/:student/code", h.ReissueCode)
	campaign.get("/joined", h.JoinedList)
	campaign.get("/joined/:student/remove", h.RemoveJoinedForm)
	campaign.post("/joined/:student/remove", h.RemoveJoined)
}
