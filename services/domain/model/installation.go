package model

// Installation identifies one Daka site, however many processes serve it.
type Installation struct {
	ID          string
	Fingerprint []byte
	BaseURL     string // the address that the site was last served at
}
