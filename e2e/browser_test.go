package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// tab is a page of headless Chromium.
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

// refusedRequest is what the browser logs of a mistake in a form, or of a visitor who is not signed in.
var refusedRequest = regexp.MustCompile(`responded with a status of 40[01]`)

// browse opens an address. The test fails if any page logs an error, as on a breach of its security policy.
func browse(t *testing.T, program, address string) *tab {
	downloads := t.TempDir()
	// chromedp adds --no-sandbox for root alone.
	ctx, cancel := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.StartTimeout(kafkatest.Timeout), chromedp.WindowSize(1280, 900))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	testenv.Must(t, chromedp.Do(ctx))
	messages, listened := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(listened)
		for message, err := range messages {
			if err == nil && message.Type == chromedp.ConsoleError && !refusedRequest.MatchString(message.Text) {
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

// within calls the browser, and fails the test on an error or where no answer comes.
func within[T any](b *tab, call func(context.Context) (T, error)) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, kafkatest.Timeout)
	defer cancel()
	value, err := call(ctx)
	testenv.Must(b.t, err)
	return value
}

func result[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	return within(b, func(ctx context.Context) (T, error) { return chromedp.Run(ctx, action) })
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	result(b, chromedp.Steps(steps...))
}

// load takes a step that leads to another page, and waits for that.
func (b *tab) load(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	within(b, func(ctx context.Context) (*network.Response, error) { return chromedp.RunResponse(ctx, step) })
}

func evaluate[T any](b *tab, script string, args ...any) T {
	b.t.Helper()
	return result(b, chromedp.Evaluate[T](fmt.Sprintf(script, args...)))
}

// await waits until a script gives true, on this page or on one that is loading.
func (b *tab) await(script string, args ...any) {
	b.t.Helper()
	script = fmt.Sprintf(script, args...)
	kafkatest.Eventually(b.t, script, func() bool {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		return err == nil && holds
	})
}

// comesToShow waits until the page has a text, with no reload.
func (b *tab) comesToShow(text string) {
	b.t.Helper()
	b.await("document.body.innerText.includes(%q)", text)
}

// fill gives a field a value. Of a list, that picks the option.
func (b *tab) fill(selector, value string) {
	b.t.Helper()
	if got := evaluate[string](b, "(field => (field.value = %q, field.value))(document.querySelector(%q))", value, selector); got != value {
		b.t.Fatalf("%s does not take %q", selector, value)
	}
}

// press clicks a link or a button, and waits for the next page.
func (b *tab) press(selector string) {
	b.t.Helper()
	b.load(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](fmt.Sprintf("document.querySelector(%q).click(), true", selector)))
		return err
	}))
}

// texts returns those of the elements that match.
func (b *tab) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, "[...document.querySelectorAll(%q)].map(element => element.innerText)", selector)
}

// fitsBothScreens checks that the page is no wider than a telephone or a desk's screen. Where BIDSCREEN_TEST_PICTURES names a folder,
// it keeps a picture of each there.
func (b *tab) fitsBothScreens(name string) {
	b.t.Helper()
	for _, screen := range []struct {
		name  string
		width int64
	}{{"narrow", 390}, {"wide", 1280}} {
		b.do(chromedp.EmulateViewport(screen.width, 800))
		b.shows()
		if folder := os.Getenv("BIDSCREEN_TEST_PICTURES"); folder != "" {
			testenv.Must(b.t, os.WriteFile(filepath.Join(folder, name+"-"+screen.name+".png"), result(b, chromedp.FullScreenshot(100)), 0o600))
		}
	}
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
	b.load(chromedp.KeyEvent(kb.Enter))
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
