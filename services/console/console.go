// Package console is the service that investigators use: server-rendered pages over an index of the topics.
//
// It reads scores, profiles, verdicts, links, cases, recommendations, unlikely-winners, retraining, dead-letters and the models. It
// writes verdicts, links, cases, uploaded files, withdrawals, changes of model and requests to retrain.
package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/cases"
	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/services/console/index"
	"github.com/bidscreen/bidscreen/services/console/pages"
)

// Name is the service's name.
const Name = "console"

// policy lets a page load only the console's own sheet, script and pictures, and run nothing that is written in it.
const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

const (
	// longestWait is how long a person waits for Kafka to acknowledge a verdict or a change of model.
	longestWait = 15 * time.Second
	// modelsEvery is how stale a page's baseline and budget can be.
	modelsEvery = time.Second
)

// Console is an http.Handler. It must stand behind a serve.Guard, and shows a platform only the pages for buyers.
type Console struct {
	http.Handler
	bus         *kafka.Bus
	index       *index.Index
	source      inquiringSource
	registry    *registry.Registry
	book        *cases.Book
	uploads     *uploads
	suggestions suggestionCache
	ready       func()

	changing sync.Mutex
	visits   sync.RWMutex
	closed   bool
}

// Open opens the index at path, or a temporary one if that is empty. The process is not ready until Run has caught up.
func Open(ctx context.Context, bus *kafka.Bus, path string) (*Console, error) {
	x, err := index.Open(index.Config{Path: path, Codec: bus.Codec, Log: bus.Log})
	if err != nil {
		return nil, err
	}
	c := &Console{bus: bus, index: x, registry: registry.New(bus), book: cases.NewBook(bus), uploads: newUploads()}
	if err := x.Verify(ctx, bus); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	if err := c.sync(ctx); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	c.source = inquiringSource{source: source{x, c.registry}, inquiries: newInquiries(x)}
	c.Handler = c.withBuyersPages(oncePerForm(c.routes()))
	c.ready = bus.Monitor.Await("the console's index is catching up")
	return c, nil
}

func (c *Console) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, h := range map[string]handler{
		"GET /{$}":             c.queue,
		"GET /search":          c.search,
		"GET /tender":          c.namingCases(report.KindTender, c.tender),
		"GET /tenders":         c.tenders,
		"GET /firm":            c.namingCases(report.KindFirm, c.firm),
		"GET /group":           c.group,
		"GET /suspects":        c.suspects,
		"GET /markets":         c.markets,
		"GET /market":          c.market,
		"GET /ranking":         c.ranking,
		"GET /verdicts":        c.verdicts,
		"POST /verdicts":       c.giveVerdict,
		"GET /links":           c.links,
		"POST /links":          c.recordLink,
		"GET /audit":           c.audit,
		"GET /audit/tender":    c.auditTender,
		"POST /audit/tender":   c.giveAuditVerdict,
		"GET /models":          c.models,
		"GET /dead-letters":    c.listLetters,
		"GET /upload":          c.uploadForm,
		"POST /upload":         onceReceived(c.checkUpload),
		"POST /upload/publish": c.publishUpload,
		"GET /publications":    c.publications,
		"GET /case.html":       c.exportHTML,
		"GET /case.csv":        c.exportCSV,
		"/":                    func(*visit) error { return errNoPage },
	} {
		mux.Handle(pattern, c.serve(h))
	}
	c.routeCases(mux)
	mux.Handle("POST /audit/threshold", serve.Require(serve.Administrator, c.serve(c.oneAtATime(c.setThreshold))))
	mux.Handle("GET /models/rollback", serve.Require(serve.Administrator, c.serve(c.askToRollBack)))
	mux.Handle("POST /models/{change}", serve.Require(serve.Administrator, c.serve(c.oneAtATime(c.changeModel))))
	mux.Handle("GET /withdraw", serve.Require(serve.Administrator, c.serve(c.askToWithdraw)))
	mux.Handle("POST /withdraw", serve.Require(serve.Administrator, c.serve(c.withdraw)))
	mux.HandleFunc("GET /static/console.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "console.css", time.Time{}, strings.NewReader(report.Stylesheet))
	})
	mux.Handle("GET /static/{file}", http.FileServerFS(pages.Static))
	mux.HandleFunc("GET /changes", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, c.changes()) })
	return mux
}

// sync reads the small topics that are held in memory, and not in the index.
func (c *Console) sync(ctx context.Context) error {
	if err := c.registry.Sync(ctx); err != nil {
		return err
	}
	return c.book.Sync(ctx)
}

// Run keeps the index current until ctx ends, and then closes it.
func (c *Console) Run(ctx context.Context) error {
	running, following := errgroup.WithContext(ctx)
	running.Go(func() error { return c.index.Follow(following, c.bus, c.ready) })
	running.Go(func() error {
		for {
			select {
			case <-following.Done():
				return nil
			case now := <-time.After(modelsEvery):
				c.uploads.expire(now)
			}
			if err := c.sync(following); err != nil {
				return kafka.UnlessStopped(following, err)
			}
		}
	})
	err := running.Wait()
	c.source.inquiries.close()
	c.visits.Lock() // the requests in hand finish first
	defer c.visits.Unlock()
	c.closed = true
	return errors.Join(err, c.index.Close())
}
