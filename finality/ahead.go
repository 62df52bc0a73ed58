package finality

const (
	// backendSpread is more blocks than a load balancer's backends differ by.
	backendSpread = 16
	// farAhead is more blocks than a node that is merely restarting trails by: over an hour of Arc's.
	farAhead = 10_000
)

// StillSyncing reports whether a node lacks final blocks, and is too far behind the cursor to have them soon.
func (h Horizon) StillSyncing(head, cursor uint64) bool {
	return head+backendSpread < cursor && h.Covers(head+1)
}

// Lead is how far a ledger's final block lies above the head of every endpoint.
type Lead struct {
	Final, Head uint64
	// FinalTime and HeadTime are the blocks' own, in Unix seconds. FinalTime is 0 if unknown.
	FinalTime, HeadTime int64
	// NodeHeight is the height at which the node has the final block's hash, or nil.
	NodeHeight *uint64
}

// Impossible reports whether the final block cannot be a later block of the node's chain, so that lag does not explain the lead.
func (l Lead) Impossible() bool {
	atAnotherHeight := l.NodeHeight != nil && *l.NodeHeight != l.Final
	// Block times never go down.
	olderThanHead := l.FinalTime != 0 && l.FinalTime < l.HeadTime
	return l.Final > l.Head && (atAnotherHeight || olderThanHead)
}

// NeedsNodeHeight reports whether it is worth a call to ask the node for the final block by its hash.
func (l Lead) NeedsNodeHeight() bool { return !l.Impossible() && l.Final > l.Head+backendSpread }

// NeedsOperator reports whether indexing will not go on soon by itself.
func (l Lead) NeedsOperator() bool { return l.Impossible() || l.Final >= l.Head+farAhead }

// Ahead records a lead that needs the operator.
type Ahead struct {
	Final BlockRef `json:"final"`
	// Impossible is set if the node has shown that its chain has no such block.
	Impossible bool `json:"impossible"`
	// FirstUnshared is the height after the last held block that the node has and calls final.
	FirstUnshared uint64 `json:"first_unshared"`
}

// LastShared is the height to rewind to.
func (a Ahead) LastShared() uint64 { return max(a.FirstUnshared, 1) - 1 }
