package paths

// Partners build the API's other addresses themselves, from its description.
const (
	// OpenAPI is the description of the API.
	OpenAPI = "/api/v1/openapi.json"
	// APICampaignPrefix comes before the slug in every other address of the API.
	APICampaignPrefix = "/api/v1/campaigns/"
)
