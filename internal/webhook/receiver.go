package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	// minSecret is the shortest key, in bytes, that the specification allows.
	minSecret = 24
	// replyTimeout is the longest that the specification advises a sender to wait.
	replyTimeout = 30 * time.Second
	// maxReply is read so that the connection can be used again. Only the status decides.
	maxReply = 64 << 10
)

// Secret signs messages.
type Secret struct{ signer *standardwebhooks.Webhook }

// ParseSecret reads whsec_ and a key in base64. Its error does not repeat the text.
func ParseSecret(text string) (Secret, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(text, "whsec_"))
	if err != nil || len(key) < minSecret {
		return Secret{}, fmt.Errorf("the secret is not whsec_ and %d or more bytes in base64: "+
			"make one with `echo whsec_$(openssl rand -base64 32)`", minSecret)
	}
	signer, err := standardwebhooks.NewWebhookRaw(key)
	return Secret{signer}, err
}

var client = &http.Client{
	Timeout:       replyTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type receiver struct {
	Target
	secrets []Secret
}

func (r *receiver) host() string {
	parsed, err := url.Parse(r.URL)
	if err != nil {
		return ""
	}
	return parsed.Host
}

// refusal is a reply other than 2xx.
type refusal struct {
	status     int
	retryAfter time.Duration
	// explanation follows the status, and is empty unless the reply is one of Slack's.
	explanation string
}

func (r *refusal) Error() string {
	if r.status/100 == 3 {
		return fmt.Sprintf("the receiver answered %d, and redirects are not followed: give --webhook the final URL", r.status)
	}
	return fmt.Sprintf("the receiver answered %d%s", r.status, r.explanation)
}

// pause is the least time between two messages.
func (r *receiver) pause() time.Duration {
	if r.Format == Slack {
		return slackPause
	}
	return 0
}

// sign is done afresh for each try, since receivers refuse an old timestamp.
func (r *receiver) sign(header http.Header, m *message) (err error) {
	now := time.Now()
	signatures := make([]string, len(r.secrets))
	for i, secret := range r.secrets {
		if signatures[i], err = secret.signer.Sign(m.id, now, m.body); err != nil {
			return err
		}
	}
	header.Set(standardwebhooks.HeaderWebhookID, m.id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return nil
}

func (r *receiver) post(ctx context.Context, m *message) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL, bytes.NewReader(m.body))
	if err != nil {
		return withoutURL(err)
	}
	if r.Format == Standard {
		if err := r.sign(request.Header, m); err != nil {
			return err
		}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "arcv-indexer")
	reply, err := client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(reply.Body, maxReply))
	if reply.StatusCode/100 == 2 {
		return nil
	}
	seconds, _ := strconv.ParseUint(reply.Header.Get("Retry-After"), 10, 32)
	return &refusal{reply.StatusCode, time.Duration(seconds) * time.Second, explainSlackRefusal(body, r.Format)}
}

// withoutURL keeps only causes that name no more than a host. Others quote the URL, or a reply that may repeat it.
func withoutURL(err error) error {
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return cause
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return cause
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the receiver did not answer within %s", replyTimeout)
	}
	return errors.New("the receiver hung up or did not answer in HTTP: check the scheme and port in --webhook")
}
