package console

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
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
	"it has been published, or was checked again, or waited more than %.0f minutes. If it is not in the queue, upload it again", heldFor.Minutes())}

type uploadPage struct {
	Form    url.Values
	Markets []string
	Limit   int
	// Held is the token of the file, and Events says what confirming it would publish.
	Held, File, Hash, Report, Events string
	// Into names the markets of its tenders.
	Into, Warnings []string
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
	u, err := receive(v)
	if err != nil {
		v.fail(refusal(err))
		return c.showUpload(v, uploadPage{Form: u.form})
	}
	before := c.uploads.take(v.query.Get("held"), u.owner)
	if u.name == "" && before == nil {
		v.fail(mistake("choose a file"))
		return c.showUpload(v, uploadPage{Form: u.form})
	}
	if u.name == "" {
		u.name, u.content = before.name, before.content
	}
	c.uploads.hold(u)
	page := uploadPage{Form: u.form, Held: u.token, File: u.name, Hash: fmt.Sprintf("%x", sha256.Sum256(u.content))}
	batch, report, err := u.read()
	if err == nil {
		page.Report, err = listing.Check{Model: score.Starter(), Budget: c.registry.Budget()}.Text(v.Context(), batch, report)
	}
	if err != nil {
		v.fail(refusal(err))
		return c.showUpload(v, page)
	}
	if n := report.Problems.Count; n > 0 {
		page.Warnings = append(page.Warnings, wording.Plural(n, "row")+
			" could not be read in full. A tender with such a bid is published as not assessable; other kinds of row lose what could not be read.")
	}
	if batch.Kind == read.KindBids && len(batch.Verdicts) > 0 {
		page.Warnings = append(page.Warnings, "Its labels will be published as "+wording.Plural(len(batch.Verdicts), "verdict")+" in your name.")
	}
	if err := c.placeBids(batch.Bids, &page); err != nil {
		return err
	}
	if batch.Len() > 0 {
		page.Events = "these " + string(batch.Kind)
	}
	return c.showUpload(v, page)
}

// placeBids says which markets a file's tenders would join, and warns where they would replace others. Two buyers' files
// often number their tenders alike.
func (c *Console) placeBids(bids *read.Bids, page *uploadPage) error {
	markets, known := map[string]bool{}, 0
	for i := range bids.Len() {
		key := bids.Key(i)
		has, err := c.index.Scored(key)
		if err != nil {
			return err
		}
		markets[key.Market] = true
		if has {
			known++
		}
	}
	page.Into = slices.Sorted(maps.Keys(markets))
	if known > 0 {
		page.Warnings = append(page.Warnings, "The console already has "+wording.Count(known)+
			" of these tenders, by market and id, and this file would revise them. If they are other tenders, give the file a market of its own.")
	}
	return nil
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

// adviseOnForm names the field of the upload form that mends a trouble.
func adviseOnForm(e *input.SettingError) string {
	switch e.Trouble {
	case input.DecimalUnclear, input.AmountUnclear:
		return e.Cause + "; choose the Decimal mark"
	case input.DateOrderUnclear:
		return e.Cause + "; choose the Order of dates"
	case input.EncodingUnclear, input.EncodingInvalid:
		return e.Cause + "; give an Encoding such as windows-1252, or save the file as UTF-8"
	case input.ColumnsMissing, input.ColumnUnclear:
		advice := "; under Columns, write " + strings.Join(e.Fields, "=HEADER and ") + "=HEADER"
		if e.Sheets != "" {
			advice += ", or give one of " + e.Sheets + " as the Sheet"
		}
		if e.MayBeWide {
			advice += "; if each bidder has its own columns, choose the Shape wide instead"
		}
		return e.Cause + advice
	case input.ShapeUnclear:
		return e.Cause + "; under Columns, write item=HEADER, lot_id=HEADER, round=HEADER or variant=HEADER, or choose the Shape"
	case input.PriceUnclear:
		return e.Cause + "; under Columns, write unit_price=HEADER or amount=HEADER"
	case input.ColumnUnreadable:
		return e.Cause + " (under Columns, " + e.Fields[0] + "= leaves the column unread)"
	case input.LotsUnnamed:
		return e.Cause + "; if these are lots, write lot_id=HEADER under Columns"
	case input.SheetUnclear:
		return e.Cause + "; give one as the Sheet"
	case input.SheetInvalid:
		return e.Cause + "; the sheets are " + e.Sheets
	}
	return e.Cause
}

// receive reads the form into memory, so that no confidential file is left on a disk.
func receive(v *visit) (*upload, error) {
	u := &upload{owner: v.frame.Caller.Name, form: url.Values{}}
	const limit = uploadBytes + formBytes
	if v.ContentLength > limit {
		return u, &http.MaxBytesError{Limit: limit}
	}
	v.Body = http.MaxBytesReader(v.w, v.Body, limit)
	if err := v.ParseMultipartForm(limit); err != nil {
		return u, err
	}
	for _, name := range []string{"kind", "market", "column", "shape", "sheet", "encoding", "decimal", "date-order"} {
		value := strings.TrimSpace(v.PostFormValue(name))
		if len(value) > noteRunes {
			return u, fmt.Errorf("the setting %s is longer than %d bytes", name, noteRunes)
		}
		u.form.Set(name, value)
	}
	file, header, err := v.FormFile("file")
	if errors.Is(err, http.ErrMissingFile) {
		return u, nil
	} else if err != nil {
		return u, err
	}
	defer file.Close()
	u.name, u.content = fmt.Sprintf("%.200s", header.Filename), make([]byte, header.Size)
	_, err = io.ReadFull(file, u.content)
	return u, err
}

// read gives the same batch each time, so what is published is what was checked.
func (u *upload) read() (*read.Batch, *read.Report, error) {
	get := u.form.Get
	options := read.Options{
		Market: get("market"), Columns: map[string]string{}, Sheet: get("sheet"), Encoding: get("encoding"), Decimal: get("decimal"), DateOrder: get("date-order"),
		Shape: read.Shape(get("shape")), Labels: true, SkipBadRows: true, MaxBytes: expandedBytes, Report: &read.Report{}, Advise: adviseOnForm,
	}
	for line := range strings.Lines(get("column")) {
		line = strings.TrimSpace(line)
		if ours, theirs, found := strings.Cut(line, "="); found {
			options.Columns[strings.TrimSpace(ours)] = strings.TrimSpace(theirs)
		} else if line != "" {
			return nil, nil, fmt.Errorf("write each column as in amount=Importe, not as %.80q", line)
		}
	}
	batch, err := read.ReadBatch(cmp.Or(read.Kind(get("kind")), read.KindBids), []read.Source{{Name: u.name, Reader: bytes.NewReader(u.content)}}, options)
	return batch, options.Report, err
}

func (c *Console) publishUpload(v *visit) error {
	done, err := c.inTurn(v)
	if err != nil {
		return err
	}
	defer done()
	u := c.uploads.take(v.query.Get("held"), v.frame.Caller.Name)
	if u == nil {
		return errNotHeld
	}
	batch, _, err := u.read()
	if err != nil {
		return refusal(err)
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
	return v.show("published", "/upload", "Published", struct {
		kafka.Receipt
		File string
	}{receipt, u.name})
}
