package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
)

const (
	// requestsPerRoute gives a steady median of requests that take about a millisecond, and slowRequests of those that take far longer.
	requestsPerRoute, slowRequests = 101, 5
	reportTarget                   = 1000 // ms
)

// A route is a request, and text that its reply must hold. The table shows the placeholder in place of the value.
type route struct{ path, placeholder, value, want string }

type routeTime struct {
	name   string
	millis float64
}

func routesOn(head *genchain.Block) []route {
	d := head.Dataset(head.DatasetCount() / 2)
	id, bounty, contributor := strconv.FormatUint(d.ID, 10), strconv.FormatUint(d.Bounty, 10), hexutil.Encode(d.Contributor[:])
	return []route{
		{"/v1/datasets", "", "", `"dataset_id"`},
		{"/v1/datasets?cursor=", "MIDDLE", id, `"dataset_id"`},
		{"/v1/datasets?status=final", "", "", `"final"`},
		{"/v1/datasets?status=pending", "", "", `"pending"`},
		{"/v1/datasets?status=disputed", "", "", `"items"`},
		// The limits make these full pages at both sizes.
		{"/v1/datasets?limit=20&bounty_id=", "ID", bounty, `"dataset_id"`},
		{"/v1/datasets?limit=2&contributor=", "ADDRESS", contributor, contributor},
		{"/v1/datasets?q=", "DIGEST", d.Digest.Hex(), d.ArweaveID},
		{"/v1/datasets/", "ID", id, d.ArweaveID},
		{"/v1/status", "", "", `"complete_through"`},
		{"/v1/bounties", "", "", `"bounty_id"`},
		{"/v1/contributors", "", "", `"contributor"`},
		{"/v1/events", "", "", `"fields"`},
		{"/v1/movements", "", "", `"payment"`},
		{"/v1/statement?bounty=", "ID", bounty, `"funding"`},
		{"/metrics", "", "", "arcv_datasets"},
		{"/", "", "", "/datasets"},
		{"/datasets", "", "", "/datasets/"},
		{"/search?q=", "DIGEST", d.Digest.Hex(), d.ArweaveID},
		{"/bounties", "", "", "/bounties/"},
		{"/contributors", "", "", "/contributors/0x"},
		{"/money", "", "", "/bounties/"},
	}
}

func (c *contender) timeRoutes(head *genchain.Block) ([]routeTime, error) {
	routes := routesOn(head)
	// Routes take turns, so that a busy moment on the machine does not fall on one of them.
	took := make([][]float64, len(routes))
	for range requestsPerRoute {
		for i, route := range routes {
			start := time.Now()
			body, err := get(c.api + route.path + url.QueryEscape(route.value))
			if err != nil {
				return nil, err
			}
			took[i] = append(took[i], milliseconds(time.Since(start)))
			if !bytes.Contains(body, []byte(route.want)) {
				return nil, fmt.Errorf("%s%s: no %s in %.300s", route.path, route.value, route.want, body)
			}
		}
	}
	timed := make([]routeTime, len(routes))
	for i, route := range routes {
		timed[i] = routeTime{"`" + route.path + route.placeholder + "`", median(took[i])}
	}
	return timed, nil
}

// A reportsRun is in milliseconds. The generated history lasts under a week, so its twelfth stands for a month of a year.
type reportsRun struct{ twelfth, whole float64 }

func (c *contender) timeReports(chain *genchain.Chain) (run reportsRun, err error) {
	head := chain.Head()
	var report struct{ Payments uint64 }
	run.twelfth, err = c.timeJSON("/v1/report", periodOf(chain.Block(head.Number*6/12), chain.Block(head.Number*7/12)), &report)
	if err != nil {
		return run, err
	}
	all := paymentsIn(head.DatasetCount())
	if report.Payments < all/13 {
		return run, fmt.Errorf("the report of a twelfth has %d of %d payments", report.Payments, all)
	}
	run.whole, err = c.timeJSON("/v1/report", periodOf(chain.Block(0), head), &report)
	if err == nil && report.Payments != all {
		err = fmt.Errorf("the report has %d payments, want %d", report.Payments, all)
	}
	return run, err
}

func periodOf(from, to *genchain.Block) url.Values {
	return url.Values{"from": {from.Time().Format(time.RFC3339)}, "to": {to.Time().Format(time.RFC3339)}}
}

// timeJSON gives the median of a few requests, and decodes the last reply.
func (c *contender) timeJSON(path string, query url.Values, reply any) (millis float64, err error) {
	var took []float64
	var body []byte
	for range slowRequests {
		start := time.Now()
		if body, err = get(c.api + path + "?" + query.Encode()); err != nil {
			return 0, err
		}
		took = append(took, milliseconds(time.Since(start)))
	}
	return median(took), json.Unmarshal(body, reply)
}

var apiClient = &http.Client{Timeout: time.Minute}

func get(url string) ([]byte, error) {
	response, err := apiClient.Get(url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %.300s", url, response.Status, body)
	}
	return body, err
}
