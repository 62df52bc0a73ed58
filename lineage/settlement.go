package lineage

// SameSettlement reports whether a dataset that was final still is, by the same log and amount.
func SameSettlement(was, now Dataset) bool {
	if was.Status != StatusFinal || now.Status != StatusFinal {
		return false
	}
	if was.Payment == nil || now.Payment == nil || was.Amount == nil || now.Amount == nil {
		return false
	}
	sameLog := was.Payment.BlockHash == now.Payment.BlockHash &&
		was.Payment.TxIndex == now.Payment.TxIndex &&
		was.Payment.LogIndex == now.Payment.LogIndex
	return sameLog && *was.Amount == *now.Amount
}
