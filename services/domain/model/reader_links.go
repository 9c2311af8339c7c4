package model

// ReaderLink lets one reader of a partner's app in as a child.
type ReaderLink struct {
	ID, ChildID     int64
	PartnerID       int64
	PartnerName     string
	ReaderHash      []byte
	LinkedAt        int64
	Remind          bool
	EncryptedReader []byte // nil unless Remind, and until the reader has come by since it was set
}
