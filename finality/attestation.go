package finality

// Attester is who vouched that a block is final.
type Attester string

// The attesters.
const (
	// ByValidators means that Arc's validators signed the block.
	ByValidators Attester = "validators"
	// ByEndpoints means that several endpoints agreed on the block, or on one that descends from it.
	ByEndpoints Attester = "endpoints"
	// ByNode means that one endpoint said so.
	ByNode Attester = "node"
)

// Attesters lists them all.
var Attesters = [...]Attester{ByValidators, ByEndpoints, ByNode}

// Meaning explains the attester to a reader.
func (a Attester) Meaning() string {
	switch a {
	case ByValidators:
		return "Arc's validators signed the payment's block"
	case ByEndpoints:
		return "several endpoints agreed that the payment's block is final"
	}
	return "one endpoint said that the payment's block is final"
}

// AttestedBy says which endpoints vouched for the block at this height. It is nil while the block is not final.
func (h Horizon) AttestedBy(number uint64) *Attester {
	switch {
	case !h.Covers(number), h.Revoked(number):
		return nil
	case h.Agreed != nil && number <= *h.Agreed:
		return new(ByEndpoints)
	}
	return new(ByNode)
}
