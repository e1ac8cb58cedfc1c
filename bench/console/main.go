// Command console times the console on a simulated market, in steps that share a folder:
//
//	console publish DIR TENDERS   puts on the topics what the services would
//	console index DIR             builds the index from the topics
//	console pages DIR             times each page
package main

import (
	"context"
	"html"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/services/console"
)

func main() {
	step, dir := os.Args[1], os.Args[2]
	embedded, err := broker.Start(broker.Config{Listen: "127.0.0.1:0", Dir: dir})
	measure.Check(err)
	defer embedded.Close()
	bus := kafka.New(kafka.Config{Brokers: []string{embedded.Address()}, Partitions: 1})
	defer bus.Close()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	if step == "publish" {
		tenders, err := strconv.Atoi(os.Args[3])
		measure.Check(err)
		measure.Report(publish(ctx, bus, tenders))
		return
	}

	start, path := time.Now(), filepath.Join(dir, "console", "index.db")
	site, err := console.Open(ctx, bus, path)
	measure.Check(err)
	ended := make(chan struct{})
	go func() {
		measure.Check(site.Run(ctx))
		close(ended)
	}()
	for len(bus.Monitor.Pending()) > 0 {
		time.Sleep(5 * time.Millisecond)
	}
	figures := map[string]float64{"ready": time.Since(start).Seconds()}
	if step == "pages" {
		for name, address := range addresses(site) {
			figures[name] = measure.Seconds(func() { get(site, address) })
		}
	}
	stop()
	<-ended
	info, err := os.Stat(path)
	measure.Check(err)
	figures["bytes"] = float64(info.Size())
	measure.Report(figures)
}

func get(site http.Handler, address string) []byte {
	w := httptest.NewRecorder()
	site.ServeHTTP(w, httptest.NewRequestWithContext(serve.WithCaller(context.Background(), serve.Local), http.MethodGet, address, nil))
	if w.Code != http.StatusOK {
		log.Fatalf("%s gives %d", address, w.Code)
	}
	return w.Body.Bytes()
}

// addresses finds a page of each kind by following links, as an investigator would.
func addresses(site http.Handler) map[string]string {
	follow := func(from, link string) string {
		found := regexp.MustCompile(`href="(` + link + `[^"#]*)`).FindSubmatch(get(site, from))
		if found == nil {
			log.Fatalf("%s has no link to %s", from, link)
		}
		return html.UnescapeString(string(found[1]))
	}
	group, tender := follow("/", `/group\?`), follow("/", `/tender\?`)
	firm, market := follow(group, `/firm\?`), follow("/markets", `/market\?`)
	notice := follow("/recommendations", `/notice\?`)
	return map[string]string{
		"queue": "/", "queue, second page": follow("/?kind=tender", `/\?after`), "queue, by money": "/?kind=tender&order=stake",
		"queue, filtered": "/?market=simulated&from=2021-01-01&to=2023-12-31&verdict=none",
		"search":          "/search?q=road", "group": group, "firm": firm, "tender": tender, "a firm's tenders": follow(firm, `/tenders\?`),
		"markets": "/markets", "market": market, "ranking": follow(market, `/ranking\?kind=firm`), "verdicts": "/verdicts", "audit": "/audit",
		"recommendations": "/recommendations", "notice": notice, "models": "/models",
		"dead letters": "/dead-letters", "upload": "/upload", "a group's case file": follow(group, `/case\.html`),
		"a group's CSV": follow(group, `/case\.csv`), "an audit's tender": follow("/audit", `/audit/tender\?`),
		"a notice's CSV": follow(notice, `/notice\.csv`), "suspects": "/suspects?q=road", "cases": "/cases",
		"adding to a case": follow(group, `/cases/add`), "links": "/links", "publications": "/publications",
	}
}
