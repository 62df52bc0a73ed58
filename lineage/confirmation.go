package lineage

// Confirmation is what the gateways say about whether Arweave has mined an upload.
type Confirmation uint8

// The answers, from the one that shows least to the one that shows most.
const (
	// FileServerOnly means that there is nobody to ask: the status and GraphQL routes both gave a clean 404,
	// on a server that has shown neither for any other upload.
	FileServerOnly Confirmation = iota + 1
	// ConfirmationUnknown means that a gateway failed to answer.
	ConfirmationUnknown
	// PartlyAnswered means that a real gateway has not confirmed it, but a route or a gateway that might is failing.
	PartlyAnswered
	// Unlisted means that every real gateway answers on both routes, and none knows the upload.
	Unlisted
	// Unconfirmed means that a gateway says that it is not mined, or not deep enough.
	Unconfirmed
	// Confirmed means that a gateway says that it is mined, and too deep to be undone.
	Confirmed
)

// Denied reports whether the answer is evidence against the upload, as no outage is.
func (c Confirmation) Denied() bool { return c == Unlisted || c == Unconfirmed }

// AwaitsConfirmation reports whether a real gateway has answered without confirming. Only a confirmation ends that.
func (c Confirmation) AwaitsConfirmation() bool { return c == PartlyAnswered || c.Denied() }

// Or joins two answers about one upload. Gateways lag, so the one that has seen most counts.
// A file server excuses nothing while another gateway could answer.
func (c Confirmation) Or(other Confirmation) Confirmation {
	least, most := min(c, other), max(c, other)
	failed := least == ConfirmationUnknown || least == PartlyAnswered
	if most == Unlisted && failed {
		// Many gateways index no bundled items, and the one that failed may.
		return PartlyAnswered
	}
	return most
}

// And joins the answers about two parts of one artifact. A gateway that confirms one part is no
// file server, so its 404 for another part excuses nothing.
func (c Confirmation) And(other Confirmation) Confirmation {
	least, most := min(c, other), max(c, other)
	if most == Confirmed && least != Confirmed {
		return max(least, PartlyAnswered)
	}
	return most
}

// after folds a new answer into the one before it. What a real gateway has shown is never forgotten.
func (c Confirmation) after(prior Confirmation) Confirmation {
	if prior == Confirmed || prior.AwaitsConfirmation() {
		return max(c, prior)
	}
	return c
}

// Confirmation is the answer that the evidence holds.
func (e *ArtifactEvidence) Confirmation() Confirmation {
	switch {
	case e.IsArchived():
		return Confirmed
	case e.Archived != nil:
		return Unconfirmed
	case e.Unlisted:
		return Unlisted
	case e.PartlyAnswered:
		return PartlyAnswered
	case e.FileServer:
		return FileServerOnly
	}
	return ConfirmationUnknown
}

// SetConfirmation records an answer in Archived, and in the field that says why that is nil.
func (e *ArtifactEvidence) SetConfirmation(c Confirmation) {
	e.Archived = nil
	if c == Confirmed || c == Unconfirmed {
		e.Archived = new(c == Confirmed)
	}
	e.FileServer = c == FileServerOnly
	e.PartlyAnswered = c == PartlyAnswered
	e.Unlisted = c == Unlisted
}
