package console

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// publishTimeout is how long Kafka may take over a whole file.
const publishTimeout = 4 * time.Minute

var errNotHeld = &problem{http.StatusGone, "That file is no longer held", fmt.Sprintf(
	"it has been published, or has waited more than %.0f minutes. If it is not among the publications, upload it again", heldFor.Minutes())}

type uploadPage struct {
	pickers
	Form    url.Values
	Markets []string
	Limit   int
	// Held is the token of the file, and Events says what confirming it would publish.
	Held, File, Hash, Report, Events string
	// Into names the markets of its events.
	Into     string
	Warnings []string
}

func (c *Console) showUpload(v *visit, page uploadPage) (err error) {
	if page.Markets, err = c.index.Markets(); err != nil {
		return err
	}
	page.Limit = uploadMegabytes
	return v.show("upload", "/upload", "Upload", page)
}

func (c *Console) uploadForm(v *visit) error { return c.showUpload(v, uploadPage{Form: v.query}) }

// inTurn waits until no other file is being read, and returns what ends this one's turn.
func (c *Console) inTurn(v *visit) (done func(), err error) {
	select {
	case c.uploads.turn <- struct{}{}:
		return func() { <-c.uploads.turn }, nil
	case <-time.After(longestWait):
	case <-v.Context().Done():
	}
	return nil, &problem{http.StatusServiceUnavailable, "Another file is being read", "go back, and try again in a moment"}
}

func (c *Console) checkUpload(v *visit) error {
	done, err := c.inTurn(v)
	if err != nil {
		return err
	}
	defer done()
	u, err := c.receive(v)
	if errors.Is(err, errNotHeld) {
		return err
	} else if err != nil {
		v.fail(refusal(err))
		return c.showUpload(v, uploadPage{Form: u.form})
	}
	return c.showCheck(v, u)
}

// showCheck holds an upload, and shows how it is understood.
func (c *Console) showCheck(v *visit, u *upload, warnings ...string) error {
	c.uploads.hold(u)
	page := uploadPage{pickers: u.pickers(), Form: u.form, Held: u.token, File: u.name, Hash: fmt.Sprintf("%x", sha256.Sum256(u.content)), Warnings: warnings}
	batch, report, err := u.read()
	if err == nil {
		page.Report, err = listing.Check{Model: score.Starter(), Budget: c.registry.Budget()}.Text(v.Context(), batch, report)
	}
	if err != nil {
		p := refusal(err)
		p.Text = "it cannot be read like this: " + p.Text // the page gives the first word a capital, which a file's name must not get
		v.fail(p)
		return c.showUpload(v, page)
	}
	if n := report.Problems.Count; n > 0 {
		page.Warnings = append(page.Warnings, wording.Plural(n, "row")+
			" could not be read in full. A tender with such a bid is published as not assessable; other kinds of row lose what could not be read.")
	}
	if batch.Kind == read.KindBids && len(batch.Verdicts) > 0 {
		page.Warnings = append(page.Warnings, "Its labels will be published as "+wording.Plural(len(batch.Verdicts), "verdict")+" in your name.")
	}
	known, err := c.countKnown(batch.Bids)
	if err != nil {
		return err
	}
	if known > 0 { // two buyers' files often number their tenders alike
		page.Warnings = append(page.Warnings, "The console already has "+wording.Count(known)+
			" of these tenders, by market and id, and this file would revise them. If they are other tenders, give the file a market of its own.")
	}
	if batch.Len() == 0 {
		return c.showUpload(v, page)
	}
	markets, _ := batch.Outline()
	page.Events = "these " + string(batch.Kind)
	page.Into = wordMarkets(markets)
	if market := u.form.Get("market"); market != "" && !goesTo(markets, market) {
		page.Warnings = append(page.Warnings, fmt.Sprintf("Every row names its own market, so none goes to %.80q. To use that, leave the file's column of markets unread.", market))
	}
	return c.showUpload(v, page)
}

// countKnown counts the tenders that have a score already.
func (c *Console) countKnown(bids *read.Bids) (known int, err error) {
	for i := range bids.Len() {
		has, err := c.index.Scored(bids.Key(i))
		if err != nil {
			return 0, err
		}
		if has {
			known++
		}
	}
	return known, nil
}

// namedMarkets is how many of a file's markets a page names.
const namedMarkets = 10

// wordMarkets words the markets that a batch's events go to.
func wordMarkets(markets []string) string {
	switch {
	case slices.Contains(markets, ""): // as a link may
		return "every market"
	case len(markets) == 1:
		return "the market " + markets[0]
	}
	return wording.Plural(len(markets), "market") + ": " + wording.List(markets, namedMarkets)
}

func goesTo(markets []string, typed string) bool {
	market, _ := tender.NormalizeMarket(typed) // the file was read with it
	return slices.Contains(markets, market)
}

func refusal(err error) *problem {
	p := mistake("%s", input.Adviser(adviseOnForm).On(err))
	if errors.As(err, new(*http.MaxBytesError)) {
		p.Text = fmt.Sprintf("the file is larger than %d MB: gzip it, or send it with bidscreen publish", uploadMegabytes)
	} else if !errors.As(err, new(*input.LimitError)) {
		return p
	}
	p.status = http.StatusRequestEntityTooLarge
	return p
}

// receive returns the file in a visit's form, or else the held one that it names, with the form's settings. Those of one file are never
// carried over to another. It reads the form into memory, so that no confidential file is left on a disk.
func (c *Console) receive(v *visit) (*upload, error) {
	u := &upload{owner: v.frame.Caller.Name}
	const limit = uploadBytes + formBytes
	if v.ContentLength > limit {
		return u, &http.MaxBytesError{Limit: limit}
	}
	v.Body = http.MaxBytesReader(v.w, v.Body, limit)
	if err := v.ParseMultipartForm(limit); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return u, err
	}
	file, header, err := v.FormFile("file")
	if err != nil && v.query.Get("held") != "" {
		held, _, err := c.heldWithSettings(v)
		return cmp.Or(held, u), err
	}
	var unusable error
	u.form, unusable = settingsIn(v.PostForm, nil)
	if err != nil {
		return u, errors.New("choose a file")
	}
	defer file.Close()
	if unusable != nil {
		return u, unusable
	}
	u.name, u.content = fmt.Sprintf("%.200s", header.Filename), make([]byte, header.Size)
	_, err = io.ReadFull(file, u.content)
	return u, err
}

// heldWithSettings takes the upload that a visit names, and gives it the settings in the visit's form.
func (c *Console) heldWithSettings(v *visit) (u *upload, changed bool, err error) {
	u = c.uploads.take(v.query.Get("held"), v.frame.Caller.Name)
	if u == nil {
		return nil, false, errNotHeld
	}
	checked := u.form.Encode()
	u.form, err = settingsIn(v.PostForm, u.form)
	return u, u.form.Encode() != checked, err
}

func (c *Console) publishUpload(v *visit) error {
	done, err := c.inTurn(v)
	if err != nil {
		return err
	}
	defer done()
	if err := v.readForm(); err != nil {
		return err
	}
	u, changed, err := c.heldWithSettings(v)
	if errors.Is(err, errNotHeld) {
		return err
	} else if err != nil {
		return refusal(err)
	}
	if changed {
		return c.showCheck(v, u, "Nothing is published yet: the settings were changed, so this is a new check.")
	}
	batch, _, err := u.read()
	if err != nil {
		return c.showCheck(v, u)
	}
	for i := range batch.Verdicts { // a file can name anyone, so the record also says who vouched for it
		if verdict := &batch.Verdicts[i]; verdict.DecidedBy == "" {
			verdict.DecidedBy = u.owner
		} else if verdict.DecidedBy != u.owner {
			verdict.DecidedBy += " (uploaded by " + u.owner + ")"
		}
	}
	batch.By = u.owner
	// Closing the page must not leave half a file published.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.Context()), publishTimeout)
	defer cancel()
	receipt, err := c.bus.Publish(ctx, batch, nil)
	if err != nil {
		c.uploads.hold(u)
		if errors.Is(err, tender.ErrConflict) {
			return &problem{http.StatusConflict, "Nothing was published", err.Error()}
		}
		return unacknowledged("the whole file", err)
	}
	c.bus.Log.Info("file published", zap.String("by", u.owner), zap.String("file", u.name), zap.Int("events", batch.Len()))
	markets, _ := batch.Outline()
	return v.show("published", "/upload", "Published", struct {
		kafka.Receipt
		File, Into string
	}{receipt, u.name, wordMarkets(markets)})
}
