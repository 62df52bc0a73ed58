package ledger

// forgetStaleBlock drops the hash, the proof and the transfers that the ledger took from a stale fork at a final height.
// The caller then takes the true block's receipts, which orphans the stale block's logs.
func (tx *Tx) forgetStaleBlock(height uint64) error {
	if err := tx.db.DeleteBlock(height); err != nil {
		return err
	}
	if err := tx.db.DeleteTransfers(height, height); err != nil {
		return err
	}
	return tx.readTransfersAgainFrom(height)
}
