package operator

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/text"
)

const (
	// tries, with doubling waits, outlast a restart of the server.
	tries = 6
	// answerTimeout is above the minute that the server may wait for its database.
	answerTimeout = 90 * time.Second
	// maxAnswer is far above any of ours, and maxDetail what is shown of a refusal.
	maxAnswer = 64 << 10
	maxDetail = 1000
)

// Client makes calls to one deployment's API.
type Client struct {
	// URL is where the API is served, without /v1.
	URL string
	// Token is the API's bearer token, if it has one.
	Token  string
	Domain Domain
	Key    *ecdsa.PrivateKey
	// Retrying hears of each delivery whose fate is unknown.
	Retrying func(err error, in time.Duration)
}

var httpClient = &http.Client{
	Timeout:       answerTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Send delivers a call until it is answered, and signs it anew each time. The call needs an id, or a retry could act twice.
// Unless the error is a *Refusal, the call may have taken effect.
func (c *Client) Send(ctx context.Context, call Call) (*Done, error) {
	return backoff.Retry(ctx, func() (*Done, error) { return c.deliver(ctx, call) },
		backoff.WithMaxTries(tries), backoff.WithNotify(c.Retrying),
		backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: 250 * time.Millisecond, Multiplier: 2, MaxInterval: time.Minute}))
}

func (c *Client) deliver(ctx context.Context, call Call) (*Done, error) {
	request, err := c.request(ctx, call)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	reply, err := httpClient.Do(request)
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return nil, cause
	} else if err != nil {
		// The library's error quotes the URL.
		return nil, fmt.Errorf("%s gave no answer in HTTP: check its scheme, port and certificate", request.URL.Host)
	}
	defer reply.Body.Close()
	decoder := json.NewDecoder(io.LimitReader(reply.Body, maxAnswer))
	var done Done
	var refusal Refusal
	switch {
	case reply.StatusCode == http.StatusOK && decoder.Decode(&done) == nil && done.CallID != nil && *done.CallID == call.CallID:
		return &done, nil
	case reply.StatusCode/100 == 4 && decoder.Decode(&refusal) == nil && refusal.Detail != "":
		return nil, backoff.Permanent(&Refusal{
			reply.StatusCode, Code(text.Printable(string(refusal.Code), maxAction)), text.Printable(refusal.Detail, maxDetail),
		})
	}
	return nil, fmt.Errorf("%s answered %d, with nothing about the call", request.URL.Host, reply.StatusCode)
}

func (c *Client) request(ctx context.Context, call Call) (*http.Request, error) {
	signed, err := call.Signed(c.Domain, c.Key, time.Now())
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(signed)
	if err != nil {
		return nil, err
	}
	target, err := url.Parse(c.URL)
	if err != nil {
		return nil, errors.New("the API's address is not a URL")
	}
	query := target.Query()
	query.Set("chain_id", strconv.FormatUint(c.Domain.ChainID, 10))
	query.Set("registry", hexutil.Encode(c.Domain.Registry[:]))
	target.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.JoinPath("v1", "calls").String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	return request, nil
}
