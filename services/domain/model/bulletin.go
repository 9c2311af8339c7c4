package model

// BulletinMode says who publishes a campaign's bulletins.
type BulletinMode string

// The bulletin modes.
const (
	BulletinsAutomatic BulletinMode = "automatic"
	BulletinsByEditor  BulletinMode = "editor"
)

// BulletinState is what has become of one day's or week's bulletin. It is zero until that is published or withdrawn.
type BulletinState struct {
	ID                int64
	Period            string
	Editions          int
	Withdrawn         bool
	WithdrawnEditions int    // the editions up to this one can't be read
	Outdated          bool   // the period's own figures differ from the latest edition's, and no editor has accepted that
	Accepted          string // a digest of newer figures that an editor chose not to publish
}

// BulletinEdition is one edition as it is stored.
type BulletinEdition struct {
	Number      int
	PublishedAt int64
	Content     string
}
