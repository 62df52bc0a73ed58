package bindings

import (
	"math/big"
	"reflect"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
)

const (
	// maxRows is how many logs of one event are compared from each end of the sample.
	maxRows = 100
	// askedSubmissions is how many of those, from each end, have their numbers put to every getter.
	askedSubmissions = 2
	// maxGuessCalls keeps an ABI with many getters to a minute or two on an endpoint that allows two calls a second.
	maxGuessCalls = 200
)

// row has a word for each leaf of a log or an answer, so that values of any width, and hashed strings, compare with ==.
type row []common.Hash

// sample is what the contract has shown.
type sample struct {
	logs map[common.Hash][]types.Log
	// events has the rows of each entry's logs, by its codec.
	events map[*codec][]row

	questions []question
	asked     map[common.Hash]bool
	// answers has the rows of each getter, by its outputs' codec and then by id.
	answers map[*codec]map[common.Hash]row
}

// question is a call of a getter.
type question struct {
	getter entry
	id     common.Hash
}

// TakeLogs takes some of the contract's logs, in chain order. It returns the calls whose answers would help.
func (g *Guesser) TakeLogs(logs []types.Log) (calls [][]byte) {
	s := &g.sample
	s.logs, s.events, s.asked = map[common.Hash][]types.Log{}, map[*codec][]row{}, map[common.Hash]bool{}
	for _, log := range logs {
		if len(log.Topics) > 0 {
			s.logs[log.Topics[0]] = append(s.logs[log.Topics[0]], log)
		}
	}
	entries := g.versions[len(g.versions)-1].entries
	getters := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !isGetter(e) })
	for _, id := range g.possibleIDs() {
		if s.asked[id] || len(calls)+len(getters) > maxGuessCalls {
			continue
		}
		s.asked[id] = true
		for _, getter := range getters {
			if integerFits(getter.in.leaves[0].typ, id.Big()) {
				s.questions = append(s.questions, question{getter, id})
				calls = append(calls, (&binding{entry: getter}).call(id.Big()))
			}
		}
	}
	return calls
}

// possibleIDs lists the numbers in a few logs that may be submissions. Their datasets' and bounties' ids are among them.
func (g *Guesser) possibleIDs() (ids []common.Hash) {
	for _, v := range slices.Backward(g.versions) {
		events := slices.CompactFunc(g.candidates(submittedRole, v), func(a, b *binding) bool { return a.codec == b.codec })
		for _, event := range events {
			for _, values := range ends(g.sample.rowsOf(event), askedSubmissions) {
				for position, p := range event.codec.leaves {
					if p.typ.T == abi.UintTy {
						ids = append(ids, values[position])
					}
				}
			}
		}
	}
	return ids
}

// TakeAnswers takes what those calls returned, in their order, with nil for one that reverted.
func (g *Guesser) TakeAnswers(answers [][]byte) {
	s := &g.sample
	s.answers = map[*codec]map[common.Hash]row{}
	for i, q := range s.questions {
		values, err := q.getter.out.unpackLeaves(nil, answers[i])
		if err != nil {
			continue
		}
		if s.answers[q.getter.out] == nil {
			s.answers[q.getter.out] = map[common.Hash]row{}
		}
		s.answers[q.getter.out][q.id] = rowOf(values)
	}
}

// rowsOf decodes the sampled logs of an event. It is empty for a function.
func (s *sample) rowsOf(event *binding) []row {
	rows, decoded := s.events[event.codec]
	if decoded {
		return rows
	}
	for _, log := range ends(s.logs[event.hash], maxRows) {
		if values, err := event.codec.unpackLeaves(log.Topics[1:], log.Data); err == nil {
			rows = append(rows, rowOf(values))
		}
	}
	s.events[event.codec] = rows
	return rows
}

// ends has the first n and the last n items.
func ends[T any](items []T, n int) []T {
	if len(items) <= 2*n {
		return items
	}
	return slices.Concat(items[:n], items[len(items)-n:])
}

func rowOf(values []any) row {
	words := make(row, len(values))
	for i, value := range values {
		words[i] = wordOf(value)
	}
	return words
}

// wordOf is zero for a type that carries none of our fields.
func wordOf(value any) common.Hash {
	switch v := value.(type) {
	case common.Hash:
		return v
	case [word]byte:
		return v
	case common.Address:
		return addressTopic(v)
	case string:
		return crypto.Keccak256Hash([]byte(v))
	case []byte:
		return crypto.Keccak256Hash(v)
	case *big.Int:
		return common.BigToHash(v)
	}
	if number := reflect.ValueOf(value); number.CanUint() {
		return common.BigToHash(new(big.Int).SetUint64(number.Uint()))
	}
	return common.Hash{}
}

// fieldsOf reads a row as the binding places its fields.
func (b *binding) fieldsOf(values row) map[field]common.Hash {
	fields := make(map[field]common.Hash, len(b.positions))
	for f, position := range b.positions {
		fields[f] = values[position]
	}
	return fields
}

// learnFrom keeps what the logs of a role that is filled say, as evidence for the later roles.
func (g *Guesser) learnFrom(b *binding) {
	for _, values := range g.sample.rowsOf(b) {
		log := b.fieldsOf(values)
		switch b.role {
		case submittedRole:
			g.datasets[log[datasetID]] = log
		case paidRole:
			g.payments[log[datasetID]] = log[amount]
			if submission, known := g.datasets[log[datasetID]]; known {
				g.rewards[submission[bountyID]] = log[amount]
			}
		}
	}
}

// compareWithSample counts the logs and records that agree with a candidate, and those that differ.
func (g *Guesser) compareWithSample(b *binding) (agreeing, differing int) {
	count := func(agrees, isComparable bool) {
		if isComparable && agrees {
			agreeing++
		} else if isComparable {
			differing++
		}
	}
	for _, values := range g.sample.rowsOf(b) {
		count(g.compareLog(b.role, b.fieldsOf(values)))
	}
	for id, values := range g.sample.answers[b.codec] {
		count(g.compareRecord(b.role, id, b.fieldsOf(values)))
	}
	return agreeing, differing
}

func (g *Guesser) compareLog(r *role, log map[field]common.Hash) (agrees, isComparable bool) {
	id := log[datasetID]
	submission, submitted := g.datasets[id]
	switch r {
	case submittedRole:
		return g.sample.someRecordHolds(log), g.sample.asked[id]
	case paidRole:
		return log[contributor] == submission[contributor], submitted
	case rejectedRole:
		_, paid := g.payments[id]
		return !paid, submitted
	}
	return g.compareReward(log[bountyID], log[reward])
}

// someRecordHolds reports whether a getter, given a submission's id, returns all its other fields.
func (s *sample) someRecordHolds(submission map[field]common.Hash) bool {
	for _, records := range s.answers {
		record := records[submission[datasetID]]
		lacks := func(f field) bool { return f != datasetID && !slices.Contains(record, submission[f]) }
		if !slices.ContainsFunc(submittedRole.fields, lacks) {
			return true
		}
	}
	return false
}

func (g *Guesser) compareRecord(r *role, id common.Hash, record map[field]common.Hash) (agrees, isComparable bool) {
	if r == bountiesRole {
		return g.compareReward(id, record[reward])
	}
	submission, submitted := g.datasets[id]
	differs := func(f field) bool { return f != status && record[f] != submission[f] }
	statusFitsEnum := record[status].Big().BitLen() <= 8
	return statusFitsEnum && !slices.ContainsFunc(r.fields, differs), submitted
}

// compareReward allows for a fee of less than half. A number that differs shows nothing, since a reward may be changed.
func (g *Guesser) compareReward(bounty, number common.Hash) (agrees, isComparable bool) {
	paid, known := g.rewards[bounty]
	twicePaid := new(big.Int).Lsh(paid.Big(), 1)
	agrees = known && paid.Cmp(number) <= 0 && number.Big().Cmp(twicePaid) < 0
	return agrees, agrees
}
