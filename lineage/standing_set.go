package lineage

// logSet is a working copy of some held logs, which remembers how each one was stored.
type logSet struct {
	all        []*LogChange
	byPosition map[Position][]*LogChange
}

func newLogSet(held []*HeldLog) *logSet {
	set := &logSet{byPosition: map[Position][]*LogChange{}}
	for _, log := range held {
		set.add(&LogChange{Log: new(*log), Was: log.Standing})
	}
	return set
}

func (s *logSet) add(change *LogChange) {
	s.all = append(s.all, change)
	s.byPosition[change.Log.Position] = append(s.byPosition[change.Log.Position], change)
}

// changes lists what now differs from how it was stored.
func (s *logSet) changes() (changes []LogChange) {
	for _, change := range s.all {
		if change.Log.Standing != change.Was || change.GainsContent {
			changes = append(changes, *change)
		}
	}
	return changes
}

func (s *logSet) canonicalAt(position Position) *HeldLog {
	for _, change := range s.byPosition[position] {
		if change.Log.Standing == Canonical {
			return change.Log
		}
	}
	return nil
}

// agreeingWith finds the earlier observation of a log, or nil.
func (s *logSet) agreeingWith(log *Log) *HeldLog {
	if change := s.find(log); change != nil {
		return change.Log
	}
	return nil
}

func (s *logSet) find(log *Log) *LogChange {
	for _, change := range s.byPosition[log.Position] {
		if change.Log.Agrees(log) {
			return change
		}
	}
	return nil
}

// record gives a log a standing. One that was seen before keeps its first time and scan.
func (s *logSet) record(log *Log, standing Standing) *HeldLog {
	change := s.find(log)
	if change == nil {
		change = &LogChange{Log: &HeldLog{Log: *log, Variant: len(s.byPosition[log.Position])}}
		s.add(change)
	}
	if change.Log.Content == nil && log.Content != nil {
		change.Log.Content = log.Content
		change.GainsContent = true
	}
	change.Log.Standing = standing
	return change.Log
}

// orphanOffChain keeps the rule that no counted log disagrees with a block hash that the ledger holds.
func (s *logSet) orphanOffChain(known map[uint64]KnownBlock) {
	for _, change := range s.all {
		block, isKnown := known[change.Log.Block.Number]
		if isKnown && block.Hash != change.Log.Block.Hash {
			orphan(change.Log)
		}
	}
}

// withSettledTxHash keeps a transaction hash that was refuted from returning without proof.
func (s *logSet) withSettledTxHash(log *Log) *Log {
	same, counted := s.agreeingWith(log), s.canonicalAt(log.Position)
	if same == nil || same.Standing != Refuted || counted == nil || !counted.DiffersOnlyInTxHash(log.Event) {
		return log
	}
	return &Log{Event: counted.Event, Content: log.Content}
}
