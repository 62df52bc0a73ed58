package lineage

import (
	"fmt"
	"strconv"
	"strings"
)

// step is what must be done about a finding. Its action names who acts, and holds no command.
type step struct {
	action   string
	remedies []remedy
}

// remedy is a command of the operator's. Its purpose follows the word "To".
type remedy struct{ purpose, arguments string }

func act(action string, remedies ...remedy) step { return step{action, remedies} }

// situation is a finding in its circumstances.
type situation struct {
	Finding
	Circumstances
}

func (s situation) unpaid() bool { return s.Status == StatusPending }

// number reads one of the evidence, so that nothing else can reach a command.
func (s situation) number(name string) (n uint64, known bool) {
	n, err := strconv.ParseUint(s.Evidence[name], 10, 64)
	return n, err == nil
}

func (s situation) reverify(purpose string) remedy {
	return remedy{purpose, fmt.Sprint("reverify ", s.DatasetID)}
}

func (s situation) waive(purpose, reason string) remedy {
	return remedy{purpose, fmt.Sprintf("acknowledge %d --waive --reason '%s'", s.ID, reason)}
}

// acknowledge is empty once that is done, since the command would then be refused.
func (s situation) acknowledge(purpose, reason string) []remedy {
	if s.AcknowledgedAt != nil {
		return nil
	}
	return []remedy{{purpose, fmt.Sprintf("acknowledge %d --reason '%s'", s.ID, reason)}}
}

func doctor(purpose string) remedy { return remedy{purpose, "doctor"} }

func rewind(purpose string, to uint64) remedy { return remedy{purpose, fmt.Sprint("rewind --to ", to)} }

var steps = map[FindingKind]func(situation) step{
	FindingArtifactMismatch:    artifactMismatchStep,
	FindingArtifactLost:        artifactLostStep,
	FindingArtifactTooLarge:    artifactTooLargeStep,
	FindingNoncanonicalID:      noncanonicalIDStep,
	FindingManifestInvalid:     manifestInvalidStep,
	FindingManifestUnsupported: manifestUnsupportedStep,
	FindingLineageConflict:     lineageConflictStep,
	FindingReceiptMismatch:     receiptMismatchStep,
	FindingStateMismatch:       stateMismatchStep,
	FindingTransferMissing:     transferMissingStep,
	FindingAmountUnknown:       amountUnknownStep,
	FindingDuplicateElsewhere:  duplicateStep,
	FindingCheckStalled:        checkStalledStep,
	FindingUnexplainedOutflow:  outflowStep,
	FindingEscrowShort:         escrowShortStep,
	FindingConflictingLog:      conflictingLogStep,
	FindingLogsMissing:         logsMissingStep,
	FindingHistoryUnavailable:  historyUnavailableStep,
	FindingFinalityViolation:   violationStep,
	FindingCursorAhead:         cursorAheadStep,
	FindingEndpointsDisagree:   disagreementStep,
	FindingEndpointSetAside:    setAsideStep,
	FindingCertificateInvalid:  certificateInvalidStep,
	FindingCertificateConflict: certificateConflictStep,
	FindingValidatorsUnknown:   validatorsUnknownStep,
	FindingContractUpgraded:    contractUpgradedStep,
}

func stepFor(s situation) step {
	if choose, known := steps[s.Kind]; known {
		return choose(s)
	}
	return act("The operator should read the evidence.")
}

func artifactMismatchStep(s situation) step {
	const unproven = "The gateways serve other bytes, but nothing ties those to the id. The operator should add an independent --gateway"
	proven, fetchAgain := s.Proven != nil && *s.Proven, s.reverify("fetch it again")
	switch {
	case proven && s.unpaid():
		return act("The stored bytes are not the submitted ones. Validators should reject it, " +
			"and the contributor should submit the right bytes as a new dataset.")
	case proven:
		return act("It was paid, and the stored bytes are not the submitted ones. The sponsor should take it up with the bundler.")
	case s.unpaid():
		return act(unproven+", and validators should not pay it until then.", fetchAgain)
	}
	return act(unproven+".", fetchAgain)
}

func artifactLostStep(s situation) step {
	action := "The operator should add another --gateway, and ask the bundler to seed the data again."
	switch s.Status {
	case StatusFinal:
		action += " The settlement stays final."
	case StatusPending:
		action += " Validators should not pay it until then."
	}
	return act(action, s.reverify("fetch it again"))
}

func artifactTooLargeStep(s situation) step {
	const raise = "The artifact is over the size limit. The operator should raise --max-artifact-size and restart, which tries it again."
	if s.unpaid() {
		return act(raise + " Validators should not pay it until then.")
	}
	return act(raise)
}

func noncanonicalIDStep(s situation) step {
	if s.unpaid() {
		return act("Validators should reject it, and the contributor should submit it again under its canonical Arweave id.")
	}
	return act("The sponsor should have the bundler look for the same object under its canonical id: it may have been paid for twice.")
}

func manifestInvalidStep(s situation) step {
	if s.unpaid() {
		return act("Validators should reject it, and the contributor must submit a corrected manifest as a new dataset.")
	}
	return act("It was paid, and its manifest cannot be mended in place. The sponsor should ask the contributor for a corrected one.")
}

func manifestUnsupportedStep(s situation) step {
	const (
		unchecked = "The files that it lists were not checked. "
		mapIt     = "describe its format with --manifest-format and --manifest-field"
		orPlain   = " Where such lists are the data itself, --manifest-format none takes them for plain files."
	)
	waive := s.waive("waive the check after checking the files by hand", "the listed files were checked by hand")
	if s.unpaid() {
		return act(unchecked+"Validators should not pay it until the contributor submits a manifest in a known format, "+
			"or the operator can "+mapIt+"."+orPlain, waive)
	}
	return act(unchecked+"The operator should "+mapIt+", or check the files and waive the check."+orPlain, waive)
}

func lineageConflictStep(s situation) step {
	return act(holdPayment(s) + "The registry's owner should explain these events: the contract did what its rules forbid.")
}

func holdPayment(s situation) string {
	if s.unpaid() {
		return "Validators should not pay it. "
	}
	return ""
}

func receiptMismatchStep(s situation) step {
	const action = "The operator should compare the transaction on an independent endpoint, and replace an --rpc that is wrong."
	checkAgain := s.reverify("check the payment again")
	block, known := s.number("block_number")
	if !known {
		return act(action, checkAgain)
	}
	return act(action, remedy{"read its block again", fmt.Sprintf("rescan --from %d --to %[1]d", block)}, checkAgain)
}

func stateMismatchStep(s situation) step {
	return act(holdPayment(s)+"The registry's owner should explain why the contract's record disagrees with its events.",
		doctor("rule out a wrong --status-enum or --abi first"))
}

func transferMissingStep(situation) step {
	return act("The registry's owner should explain the payment: it was announced, and the money did not move as announced.",
		doctor("rule out a token or a fee first"))
}

func amountUnknownStep(s situation) step {
	return act("The operator should add an --rpc endpoint that keeps old state, or have the sponsor confirm the amount.",
		s.waive("waive the check on the sponsor's word", "the sponsor confirms the amount"))
}

func duplicateStep(s situation) step {
	return act("The sponsor should decide whether paying for it again was intended.",
		s.acknowledge("record that it was", "paying again was intended")...)
}

func checkStalledStep(s situation) step {
	action := "The operator should mend or replace the --rpc that the check names."
	if s.Key == string(CheckArtifact) {
		action = "The bundler should check the upload, and the operator should add another --gateway."
	}
	return act(action, doctor("try the endpoints and gateways"), s.reverify("make the check again"))
}

func outflowStep(s situation) step {
	record := s.acknowledge("record that it was rightly sent", "the owner of the registry has explained it")
	if _, unplaced := s.number("first_block"); unplaced {
		return act("The operator should add an --rpc that keeps old state and logs, to find the transaction. "+
			"The registry's owner should explain where the money went.", record...)
	}
	return act("The registry's owner should explain where the money went.", record...)
}

func escrowShortStep(situation) step {
	return act("The registry's owner should restore the money. Until then, some bounties cannot be paid out or refunded in full.")
}

func conflictingLogStep(situation) step {
	return act("The block's receipts settle this once it is final. The operator should stop using an endpoint that does it often.")
}

func logsMissingStep(s situation) step {
	if block, unlogged := s.number("unlogged_block"); unlogged {
		return act(fmt.Sprintf("Block %d changed the state, and has no such log. The operator should check --status-enum and --abi, "+
			"and then have the registry's owner explain it.", block), doctor("try those settings"))
	}
	if _, isGap := s.number("first_block"); !isGap {
		return act("The operator should put another --rpc first, to rule out a node with wrong state, " +
			"and then ask the registry's owner how the contract counts.")
	}
	return act("The audit keeps looking. The operator should add an --rpc endpoint with full history.")
}

func historyUnavailableStep(s situation) step {
	if block, tooLate := s.number("from_block"); tooLate {
		return act(fmt.Sprintf("The operator should restart with a --from-block below %d, which backfills.", block))
	}
	return act("The operator should add an --rpc endpoint that keeps this history.")
}

func violationStep(s situation) step {
	const action = "The operator should find out on an independent node which chain is right, and replace an --rpc that is wrong."
	if s.Violation == nil {
		return act(action)
	}
	return act(action, rewind("accept the new chain instead", s.Violation.LastAgreed()))
}

func cursorAheadStep(s situation) step {
	to, mayRewind := s.number("rewind_to")
	switch {
	case !mayRewind:
		return act("The operator should let the nodes sync, or add an --rpc that is up to date.")
	case s.Evidence["chain"] == chainLacksBlock:
		return act("The chain has no such block, so the operator should take the cursor back. That loses nothing.", rewind("do so", to))
	}
	return act("The operator should compare the block with an explorer's head, and let nodes that are behind it sync.",
		rewind("take the cursor back from a block that the chain lacks", to))
}

// disagreementSteps go by the first word of the cause's key.
var disagreementSteps = map[string]string{
	"fork":   "resync the node that is on another fork, or remove its --rpc",
	"stuck":  "restart the node that stands still, or remove its --rpc",
	"split":  "look the block up on an independent node, and remove the --rpc that is wrong or add another",
	"quorum": "mend or replace the endpoints that abstain, or lower --quorum",
	"tag":    "add an --rpc that names a final block, or choose --finality confirmations:N",
	"behind": "look the block up on an independent node, and remove the --rpc that is behind it or wrongly ahead",
	"logs":   "add an --rpc that keeps those blocks and their receipts",
	"second": "let the endpoint serve eth_getLogs, or replace its --rpc",
}

func disagreementStep(s situation) step {
	which, _, _ := strings.Cut(s.Key, " ")
	return act("The operator should " + disagreementSteps[which] + ".")
}

func setAsideStep(s situation) step {
	if s.Key == "all" {
		return act("The operator should correct the settings, or replace the endpoints.", doctor("learn which are wrong"))
	}
	return act("The operator should mend the endpoint, or remove its --rpc. Once mended, it returns by itself.")
}

func certificateInvalidStep(situation) step {
	return act("The operator should compare the endpoint with an independent one, and remove its --rpc or correct --validators.",
		doctor("try each endpoint's certificates"))
}

func certificateConflictStep(situation) step {
	return act("The operator should replace the --rpc that is on the fork. The finding ends once the signed block has been read.")
}

func validatorsUnknownStep(s situation) step {
	if strings.HasPrefix(s.Key, "upgrade") {
		return act("The operator should pin the present set with --validators. " +
			"The validators command prints it from independent endpoints.")
	}
	return act("The operator should add an --rpc with full history.")
}

func contractUpgradedStep(s situation) step {
	action := "The operator should ask the registry's owner whether its code has changed, and add the new ABI with another --abi."
	switch s.Evidence["missing_abi"] {
	case abiAfterUpgrade:
		action = "The operator should add the new implementation's ABI with another --abi, after the earlier ones."
	case abiBeforeUpgrade:
		action = "The operator should give the earlier implementation's ABI as the first --abi."
	}
	return act(action + " The doctor command names any --abi-field or --status-enum that they need. No --rescope is needed.")
}
