package arweave

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
)

// failure is something that a gateway did, worded to follow its name. The words are all ours:
// network errors hold URLs with secrets, ports that change and text that the gateway chose.
type failure string

func (f failure) Error() string { return string(f) }

const (
	errNotFound    failure = "does not have it (404)"
	errPending     failure = "says it is pending (202)"
	errNotIndexed  failure = "does not list it"
	errMethod      failure = "does not take this kind of request (405 or 501)"
	errBadRequest  failure = answeredWith + "400"
	errThrottled   failure = "is limiting our requests"
	errStalled     failure = "stalled"
	errCut         failure = "cut the transfer short"
	errBadRange    failure = "sent the wrong byte range"
	errTooLarge    failure = "sent or announced more than the size limit"
	errOverlong    failure = "sent more bytes than the upload has"
	errUnreadable  failure = "did not answer as an Arweave gateway"
	errRedirect    failure = "redirected to another host, to http or in a loop"
	errUnreachable failure = "could not be reached"
	errRefused     failure = "refused the connection"
	errNoSuchHost  failure = "has a name that does not resolve"
	errCertificate failure = "has a certificate that is not trusted"
)

// answeredWith begins the failure for any other status.
const answeredWith = "answered with status "

// statusFailure returns nil for a status that comes with the data asked for.
func statusFailure(status int) error {
	switch status {
	case http.StatusOK, http.StatusPartialContent:
		return nil
	case http.StatusAccepted:
		return errPending
	case http.StatusNotFound:
		return errNotFound
	case http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return errMethod
	case http.StatusTooManyRequests, http.StatusPaymentRequired:
		return errThrottled
	case http.StatusRequestedRangeNotSatisfiable:
		return errBadRange
	default:
		return failure(answeredWith + strconv.Itoa(status))
	}
}

func connectionFailure(err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errNoSuchHost
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errCertificate
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return errStalled
	}
	switch {
	case errors.Is(err, errRedirect):
		return errRedirect
	case errors.Is(err, syscall.ECONNREFUSED):
		return errRefused
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return errCut
	default:
		return errUnreachable
	}
}

// answered reports whether a request ended with a working gateway's word on the matter.
func answered(err error) bool {
	return err == nil || errors.Is(err, errNotFound) || errors.Is(err, errPending)
}

// outage reports whether a request failed, without a wait, in a way that says nothing of what was asked for.
func outage(err error) bool {
	failed, _ := errors.AsType[failure](err)
	switch failed {
	case errUnreachable, errRefused, errNoSuchHost, errCertificate, errCut:
		return true
	default:
		return strings.HasPrefix(string(failed), answeredWith+"5")
	}
}

// unresponsive reports whether a request failed as it would on a dead gateway.
func unresponsive(err error) bool { return outage(err) || errors.Is(err, errStalled) }

// silent reports whether asking the same gateway something else would only waste time.
func silent(err error) bool {
	for _, f := range []failure{errStalled, errThrottled, errUnreachable, errRefused, errNoSuchHost, errCertificate} {
		if errors.Is(err, f) {
			return true
		}
	}
	return false
}
