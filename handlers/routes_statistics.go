package handlers

import "daka/handlers/staff"

func addStatisticsRoutes(_, campaign staffRouter, h staff.Handlers) {
	campaign.get("/statistics", h.StatisticsPage)
	campaign.get("/statistics/arrivals", h.ArrivalsPage)
	campaign.get("/statistics/export/arrivals", h.DownloadArrivals)
	campaign.get("/statistics/export/board", h.DownloadBoard)
	campaign.get("/statistics/export/checkins", h.DownloadCheckins)
	campaign.get("/statistics/export/:table", h.DownloadStatistics)
}
