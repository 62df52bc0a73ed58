package web_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// browser is headless Chromium on one dashboard. The test fails if a page asks for
// anything outside that origin, breaks its content policy, or throws.
type browser struct {
	t      *testing.T
	ctx    context.Context
	origin string

	mu       sync.Mutex
	requests []string
	faults   []string
}

func newBrowser(t *testing.T, origin string) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(world.Must(tools.Chromium())(t)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(3*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	b := &browser{t: t, origin: origin}
	ctx, giveUp := context.WithTimeout(context.Background(), 10*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	b.ctx, _ = chromedp.NewContext(ctx, chromedp.WithListener(b.hear))
	t.Cleanup(func() {
		quit()
		giveUp()
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.faults) > 0 || len(b.requests) == 0 {
			t.Errorf("in %d requests: %q", len(b.requests), b.faults)
		}
	})
	b.do(chromedp.EmulateViewport(1200, 600))
	return b
}

func (b *browser) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		// Chromium draws the icon of a month field from a data: URL of its own.
		if asked, err := url.Parse(event.Request.URL); err == nil && asked.Scheme+"://"+asked.Host == b.origin {
			b.requests = append(b.requests, asked.Path)
		} else if !strings.HasPrefix(event.Request.URL, "data:") {
			b.faults = append(b.faults, "a request for "+event.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, fmt.Sprintf("%s %+v", event.ExceptionDetails.Text, event.ExceptionDetails.Exception))
	case *log.EventEntryAdded:
		if event.Entry.Source == "security" {
			b.faults = append(b.faults, event.Entry.Text)
		}
	}
}

// requested counts the requests for a path, with any query.
func (b *browser) requested(path string) (count int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, request := range b.requests {
		if request == path {
			count++
		}
	}
	return count
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.origin + path))
}

// eval gives a script's result as a string.
func (b *browser) eval(script string) string {
	b.t.Helper()
	return world.Must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")")))(b.t)
}

func (b *browser) want(script, want string) {
	b.t.Helper()
	if got := b.eval(script); got != want {
		b.t.Errorf("on %s, %s is %q, want %q", b.eval("location"), script, got, want)
	}
}

// await waits for a script to be true. It may fail meanwhile, as it does while a page loads.
func (b *browser) await(script string) {
	b.t.Helper()
	world.Eventually(b.t, script, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		return holds
	})
}

// sees waits for an element to be visible with some text in it.
func (b *browser) sees(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.innerText.includes(%q))`, selector, text))
}

// search uses the keyboard alone.
func (b *browser) search(term string) {
	b.t.Helper()
	b.await(`document.readyState == "complete"`)
	// KeyEvent would type the slash even though the page has taken it.
	world.Must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"}))(b.t)
	b.do(chromedp.KeyEvent(term + "\r"))
}

// screenshots names a folder in which wantFit leaves a picture of each page at each width, for a person to look at.
const screenshots = "ARCV_TEST_SCREENSHOTS"

// brokenNumbers lists the amounts, the long numbers in any text and the --flags of commands that are drawn on more than one line.
const brokenNumbers = `(() => {
	const broken = [], texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
	while (texts.nextNode()) {
		const text = texts.currentNode, isAmount = text.parentElement.closest(".amount");
		const flags = text.parentElement.closest("p code") ? text.data.matchAll(/(?<!\S)--[a-z-]+/g) : [];
		for (const number of [...text.data.matchAll(isAmount ? /[−\d,.]+/g : /\b\d+[\d,.]{4,}\d\b/g), ...flags]) {
			const range = new Range();
			range.setStart(text, number.index);
			range.setEnd(text, number.index + number[0].length);
			const lines = new Set([...range.getClientRects()].map(box => Math.round(box.top)));
			if (lines.size > 1 && !text.parentElement.closest("h1")) broken.push(number[0]);
		}
	}
	return broken;
})()`

// clippedNumbers lists those that must be scrolled to be read, though they are short enough for a phone.
const clippedNumbers = `[...document.querySelectorAll(".digits:not(.huge)")]
	.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)`

// wantFit opens a page, and checks on a phone, a tablet and a desk that nothing sticks out of it, and that no number is broken.
func (b *browser) wantFit(path string) {
	b.t.Helper()
	// A card clips what overflows it, so the page's own width would not tell.
	const stickingOut = `[...document.querySelectorAll("main *, header *")].filter(e => e.checkVisibility() && !e.closest(".unseen") &&
		e.getBoundingClientRect().right >
		(e.parentElement.closest("td:not(.rest), .card") ?? document.body).getBoundingClientRect().right + 1)
		.map(e => e.outerHTML.slice(0, 60)).slice(0, 3)`
	b.open(path)
	b.eval(`document.querySelectorAll("details").forEach(details => details.open = true)`)
	for _, width := range []int64{320, 860, 1200} {
		b.do(chromedp.EmulateViewport(width, 600))
		b.want(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`, "true")
		if faults := b.eval(stickingOut + `.concat(` + brokenNumbers + `)`); faults != "" {
			b.t.Errorf("on %s at %d pixels, these stick out or break: %s", path, width, faults)
		}
		b.want(clippedNumbers, "")
		b.photograph(fmt.Sprintf("%s %d %.60s", b.t.Name(), width, path))
	}
}

func (b *browser) photograph(name string) {
	b.t.Helper()
	if folder := os.Getenv(screenshots); folder != "" {
		picture := world.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))(b.t)
		file := regexp.MustCompile(`\W+`).ReplaceAllString(name, "-") + ".png"
		if err := os.WriteFile(filepath.Join(folder, file), picture, 0o600); err != nil {
			b.t.Fatal(err)
		}
	}
}
