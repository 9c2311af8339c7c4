package handlers

import "daka/handlers/staff"

func addDisputesRoutes(desk, campaign staffRouter, h staff.Handlers) {
	desk.get("/audit", h.AuditLog)
	campaign.get("/students", h.FindStudents)

	student := campaign.under("/students/:student")
	student.get("", h.StudentRecord)
	student.post("/adjust", h.AdjustCredits)
	student.post("/grant", h.GrantCheckin)
	student.post("/void", h.VoidEntry)
	student.post("/move", h.MoveStudent)
	student.post("/disqualify", h.DisqualifyStudent)
	student.post("/reinstate", h.ReinstateStudent)
}
