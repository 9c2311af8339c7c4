package model

// SecondFactor is what is stored of an account's authenticator.
type SecondFactor struct {
	EncryptedSecret []byte
	RecoveryCodes   int // that are left
}
