package lineage

// Confirmation is what the gateways say about whether Arweave has mined an upload.
type Confirmation uint8

// The answers.
const (
	// ConfirmationUnknown means that a gateway failed to answer, or does not know the upload.
	ConfirmationUnknown Confirmation = iota
	// Unconfirmed means that a gateway says that it is not mined, or not deep enough.
	Unconfirmed
	// Confirmed means that a gateway says that it is mined, and too deep to be undone.
	Confirmed
	// FileServerOnly means that there is nobody to ask: the status and GraphQL routes both gave a clean 404.
	FileServerOnly
)

// Or joins two gateways' answers about one upload. Gateways lag, so the one that has seen most counts.
// A file server excuses nothing while another gateway could answer.
func (c Confirmation) Or(other Confirmation) Confirmation {
	switch {
	case c == other:
		return c
	case c == Confirmed || other == Confirmed:
		return Confirmed
	case c == Unconfirmed || other == Unconfirmed:
		return Unconfirmed
	}
	return ConfirmationUnknown
}

// And joins the answers about two parts of one artifact. A gateway that confirms one part is no
// file server, so its 404 for another part excuses nothing.
func (c Confirmation) And(other Confirmation) Confirmation {
	switch {
	case c == other:
		return c
	case c == Unconfirmed || other == Unconfirmed:
		return Unconfirmed
	}
	return ConfirmationUnknown
}

// Confirmation is the answer that the evidence holds.
func (e *ArtifactEvidence) Confirmation() Confirmation {
	switch {
	case e.IsArchived():
		return Confirmed
	case e.Archived != nil:
		return Unconfirmed
	case e.FileServer:
		return FileServerOnly
	}
	return ConfirmationUnknown
}

// SetConfirmation records an answer in Archived and FileServer.
func (e *ArtifactEvidence) SetConfirmation(c Confirmation) {
	e.Archived = nil
	if c == Confirmed || c == Unconfirmed {
		e.Archived = new(c == Confirmed)
	}
	e.FileServer = c == FileServerOnly
}

// after folds a new answer into the one before it. Only a confirmation ends "not mined", and nothing ends a confirmation.
func (c Confirmation) after(prior Confirmation) Confirmation {
	if prior == Confirmed || prior == Unconfirmed {
		return c.Or(prior)
	}
	return c
}
