// Package casefile makes the file that an investigator hands on: one printable HTML page that needs nothing else,
// and a CSV of its bids. Both say what data, models and settings they came from.
package casefile

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console/index"
	"github.com/bidscreen/bidscreen/services/console/pages"
)

// MostTenders bounds the tenders of a case. One that has more says so.
const MostTenders = 10000

// How many of each kind get a section of their own, and how many of a market's firms and groups are listed.
const detailedGroups, detailedFirms, detailedTenders, listedLeads = 5, 10, 10, 200

// ErrUnknown means that there is nothing to make a case of.
var ErrUnknown = errors.New("there is no such tender, firm, group or market")

// Origin says who made a case, and with what.
type Origin struct {
	At     time.Time
	By     string
	Budget float64
	// Files and Options say what was read, and how, where the case is made from files.
	Files   []File
	Options []string
}

// File is an input, with the SHA-256 of its bytes.
type File struct{ Name, Hash string }

// Case is a case file.
type Case struct {
	Origin
	Title, Scope string
	// Hash is the SHA-256 of the case's tenders: their openings as JSON Lines, in the order of their keys.
	Hash             string
	Models, Settings []string

	Markets                     []*pages.Market
	FlaggedGroups, FlaggedFirms []*index.Entry
	Groups                      []*pages.Group
	Firms                       []*pages.Firm
	Tenders                     []*pages.Tender
	// All holds every tender of the case, the flagged first, by priority.
	All pages.Tenders
}

// Gather makes the case of one tender, firm or group, or the report on one market or more.
func Gather(r *pages.Reader, origin Origin, subjects ...index.Ref) (*Case, error) {
	g := gatherer{Reader: r, Case: &Case{Origin: origin}}
	var titles []string
	for _, ref := range subjects {
		e, err := r.Index.Get(ref)
		if err == nil {
			err = g.add(e)
		}
		if err != nil {
			return nil, err
		}
		titles = append(titles, pages.Name(e))
	}
	if len(origin.Files) > 0 && slices.Equal(subjects, []index.Ref{index.MarketRef(tender.DefaultMarket)}) { // which says nothing
		titles = nil
		for _, f := range origin.Files {
			titles = append(titles, f.Name)
		}
	}
	g.Title = chart.Shorten(strings.Join(titles, ", "), 200)
	g.fingerprint()
	g.describe(subjects)
	return g.Case, g.detail()
}

// fingerprint hashes the data. It leaves scores out, so a file and the topics give the same hash.
func (c *Case) fingerprint() {
	slices.SortFunc(c.All.Entries, func(a, b *index.Entry) int { return a.Key().Compare(b.Key()) })
	hash := sha256.New()
	var line []byte
	for _, e := range c.All.Entries {
		line = append(wire.Openings.AppendJSON(line[:0], &e.Score.Opening), '\n')
		hash.Write(line)
	}
	c.Hash = fmt.Sprintf("%x", hash.Sum(nil))
	slices.SortStableFunc(c.All.Entries, byUrgency)
}

func byUrgency(a, b *index.Entry) int {
	if a.Flagged() != b.Flagged() {
		if a.Flagged() {
			return -1
		}
		return 1
	}
	return cmp.Compare(b.Priority(), a.Priority())
}

// Version names the program.
func (*Case) Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return "bidscreen " + info.Main.Version
	}
	return "bidscreen"
}

// Contents says what has a section of its own.
func (c *Case) Contents() string {
	var parts []string
	for i, n := range []int{len(c.Markets), len(c.Groups), len(c.Firms), len(c.Tenders)} {
		if n > 0 {
			parts = append(parts, wording.Plural(n, []string{"market", "group", "firm", "tender"}[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// WriteHTML writes the case as one page.
func (c *Case) WriteHTML(w io.Writer) error { return pages.WriteCase(w, c) }
