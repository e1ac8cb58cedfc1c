package e2e

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// tab is a page of headless Chromium, used by keyboard alone.
type tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string
}

// chromium finds the browser.
func chromium(t *testing.T) string {
	testenv.Slow(t, "runs the services for long")
	return testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
}

// browse opens an address. The test fails if any page logs an error, as on a breach of its security policy.
func browse(t *testing.T, program, address string) *tab {
	downloads := t.TempDir()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 2*kafkatest.Timeout)
	t.Cleanup(cancel)
	// chromedp adds --no-sandbox for root alone.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.StartTimeout(kafkatest.Timeout), chromedp.WindowSize(1280, 900))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	testenv.Must(t, chromedp.Do(ctx))
	messages, listened := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(listened)
		for message, err := range messages {
			if err == nil && message.Type == chromedp.ConsoleError {
				t.Errorf("the browser logged %+v", message)
			}
		}
	}()
	t.Cleanup(func() { cancel(); <-listened })
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: downloads})
	testenv.Must(t, err)
	b := &tab{t, ctx, downloads}
	b.do(chromedp.Navigate(address))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	testenv.Must(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b *tab, script string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...)))
	testenv.Must(b.t, err)
	return value
}

// reach presses Tab until an element that matches the selector has the focus, and returns its text.
func (b *tab) reach(selector string) string {
	b.t.Helper()
	for range 300 {
		if evaluate[bool](b, "document.activeElement.matches(%q)", selector) {
			return evaluate[string](b, "document.activeElement.textContent")
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.t.Fatalf("the keyboard does not reach %s on:\n%s", selector, evaluate[string](b, "document.body.innerText"))
	return ""
}

// enter presses Enter, and waits for the next page.
func (b *tab) enter() {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.Enter))
	testenv.Must(b.t, err)
}

// follow goes to a link's page, and returns the link's text.
func (b *tab) follow(selector string) string {
	b.t.Helper()
	text := b.reach(selector)
	b.enter()
	return text
}

// shows checks the page's text, and that it is no wider than the window.
func (b *tab) shows(texts ...string) {
	b.t.Helper()
	page := evaluate[string](b, "document.body.innerText")
	for _, text := range texts {
		if !strings.Contains(page, text) {
			b.t.Fatalf("no %q on:\n%s", text, page)
		}
	}
	if evaluate[bool](b, "document.documentElement.scrollWidth > innerWidth") {
		b.t.Errorf("%s is wider than the window", evaluate[string](b, "location.href"))
	}
}

// download saves what the page's export link of a format gives, and returns its path and content.
func (b *tab) download(format string) (path, content string) {
	b.t.Helper()
	b.reach(`a[href^="/case.` + format + `"]`)
	b.do(chromedp.KeyEvent(kb.Enter))
	var saved []string
	kafkatest.Eventually(b.t, "the file is saved", func() bool {
		saved, _ = filepath.Glob(filepath.Join(b.downloads, "case-*."+format))
		return len(saved) > 0
	})
	file := testenv.Read(b.t, saved[0])
	return saved[0], file
}
