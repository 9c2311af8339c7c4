package handlers

import "daka/handlers/staff"

func addPeopleRoutes(desk, campaign staffRouter, h staff.Handlers) {
	desk.get("/people", h.People)
	desk.post("/people", h.InviteAdministrator)
	desk.post("/people/:person/reset", h.ResetPerson)
	desk.post("/people/:person/demote", h.DemotePerson)
	desk.post("/people/:person/remove", h.RemovePerson)

	campaign.get("/schools", h.SchoolList)
	campaign.post("/schools", h.AddSchool)
	campaign.post("/schools/copy", h.CopySchools)

	school := campaign.under("/schools/:school")
	school.get("", h.SchoolPage)
	school.post("", h.UpdateSchool)
	school.get("/merge", h.PreviewMerge)
	school.post("/merge", h.MergeSchool)
	school.post("/join-link", h.ReplaceJoinLink)
	school.post("/staff", h.InviteToSchool)
	school.post("/staff/:person/reset", h.ResetInSchool)
	school.post("/staff/:person/remove", h.RemoveFromSchool)
}
