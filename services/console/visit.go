package console

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/services/console/index"
	"github.com/bidscreen/bidscreen/services/console/pages"
)

// pageSize is how many rows a list shows at once.
const pageSize = 25

// visit is one request and its answer.
type visit struct {
	*http.Request
	w      http.ResponseWriter
	query  url.Values
	frame  pages.Frame
	status int
}

type handler func(*visit) error

// problem is an error that is the visitor's to read.
type problem struct {
	status      int
	Title, Text string
}

func (p *problem) Error() string { return p.Text }

var errNoPage = &problem{http.StatusNotFound, "No such page", "the console has nothing at this address"}

func missing(what string) *problem {
	return &problem{http.StatusNotFound, "No such " + what, "it was never published, has been withdrawn, or has not been read yet"}
}

func mistake(format string, args ...any) *problem {
	return &problem{http.StatusBadRequest, "That cannot be done", fmt.Sprintf(format, args...)}
}

func unacknowledged(what string, err error) *problem {
	return &problem{http.StatusServiceUnavailable, "Kafka has not answered", fmt.Sprintf("Kafka has not acknowledged %s, so try again (%v)", what, err)}
}

// confirmations are what a page says after a redirect. The address holds only a key, so no link can put words in it.
var confirmations = map[string]string{
	"verdict":   "The verdict is recorded.",
	"audit":     "The verdict is recorded. This is the next tender of the sample.",
	"group":     "The verdict is recorded on each of the chosen firms.",
	"case":      "The case is saved.",
	"threshold": "The threshold is set. The market's flags follow in a moment.",
	"link":      "The link is recorded. Firms, groups and flags follow with the market's next review.",
	"model":     "The change is recorded. New tenders and notices get that model, and earlier scores and flags follow by themselves.",
	"retrain":   "The trainer has been asked. Its report will appear below.",
}

func (c *Console) serve(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.visits.RLock()
		defer c.visits.RUnlock()
		if c.closed {
			serve.Refuse(w, r, http.StatusServiceUnavailable, "the console is stopping")
			return
		}
		w.Header().Set("Content-Security-Policy", policy)
		v := &visit{Request: r, w: w, query: r.URL.Query(), status: http.StatusOK}
		v.frame = pages.Frame{Caller: serve.CallerOf(r)}
		if v.frame.Investigates() {
			v.frame.Behind = c.index.Behind()
			v.frame.Changes = c.changes()
			v.frame.Done = confirmations[v.query.Get("done")]
		}
		if err := h(v); err != nil {
			p := c.explain(r, err)
			v.status = p.status
			v.frame.Done = ""
			if err := v.show("problem", "", p.Title, p); err != nil {
				http.Error(w, p.Text, p.status)
			}
		}
	})
}

func (c *Console) explain(r *http.Request, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if p := inquiryProblem(err); p != nil {
		return p
	}
	if errors.As(err, new(*index.CursorError)) {
		return mistake("%v", err)
	}
	if errors.As(err, new(*report.UnknownError)) {
		return missing("case")
	}
	c.bus.Log.Error("a page of the console failed", zap.String("path", r.URL.Path), zap.Error(err))
	return &problem{http.StatusInternalServerError, "The page could not be made", "the server's log says why"}
}

// show answers with a template, under an entry of the menu.
func (v *visit) show(template, section, title string, content any) error {
	v.frame.Section = section
	v.frame.Title = title
	page, err := pages.Render(template, v.frame, content)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = v.w.Write(page) // a visitor who has left needs no answer
	return nil
}

// fail makes the page that is shown next say what went wrong.
func (v *visit) fail(p *problem) {
	v.status = p.status
	v.frame.Failed = p.Text
}

func (v *visit) redirect(address string) error {
	http.Redirect(v.w, v.Request, address, http.StatusSeeOther)
	return nil
}

// with is the visit's address at the start of its list, with one value changed.
func (v *visit) with(name, value string) string {
	query := maps.Clone(v.query)
	query.Del("after")
	query.Set(name, value)
	maps.DeleteFunc(query, func(name string, values []string) bool { return values[0] == "" || name == "done" })
	return (&url.URL{Path: v.URL.Path, RawQuery: query.Encode()}).String()
}

// paging holds the addresses of a list's other pages. Each is empty where there is no such page.
type paging struct{ First, Next string }

func (v *visit) paging(next string) (p paging) {
	if v.query.Get("after") != "" {
		p.First = v.with("after", "")
	}
	if next != "" {
		p.Next = v.with("after", next)
	}
	return p
}
