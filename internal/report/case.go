package report

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostTenders bounds the tenders of a case. One that has more says so.
const mostTenders = 10000

// How many of each kind get a section of their own, and how many of a market's firms and groups are listed.
const detailedGroups, detailedFirms, detailedTenders, listedLeads = 5, 10, 10, 200

// Origin says who made a case, and with what.
type Origin struct {
	At     time.Time
	By     string
	Budget float64
	// OpeningJSON appends an opening as its topic gives it in JSON, so that anyone can check the case's hash against the topic.
	OpeningJSON func([]byte, *tender.Opening) []byte
	// Files and Options say what was read, and how, where the case is made from files.
	Files   []File
	Options []string
}

// Case is a case file.
type Case struct {
	Origin
	Title, Scope string
	// Hash is the SHA-256 of the case's tenders: their openings as JSON Lines, in the order of their keys.
	Hash             string
	Models, Settings []string

	Markets                     []*Market
	FlaggedGroups, FlaggedFirms []*Entry
	Groups                      []*Group
	Firms                       []*Firm
	Tenders                     []*Tender
	// All holds every tender of the case, the flagged first, by priority.
	All Tenders
}

func byUrgency(a, b *Entry) int {
	if a.Flagged() != b.Flagged() {
		if a.Flagged() {
			return -1
		}
		return 1
	}
	return cmp.Compare(b.Priority(), a.Priority())
}

// Version names the program.
func Version() string {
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

// WriteHTML writes the case as one page, which has its style sheet in it, and no link or script.
func (c *Case) WriteHTML(w io.Writer) error { return caseTemplates().ExecuteTemplate(w, "case", c) }

var writersByExtension = map[string]func(*Case, io.Writer) error{".html": (*Case).WriteHTML, ".htm": (*Case).WriteHTML, ".csv": (*Case).WriteCSV}

func writerFor(path string) func(*Case, io.Writer) error {
	return writersByExtension[strings.ToLower(filepath.Ext(path))]
}

// CanSave reports whether a path ends as that of a case's page or CSV does.
func CanSave(path string) bool { return writerFor(path) != nil }

// Save writes the case to a path that CanSave accepts. The file appears whole or not at all.
func (c *Case) Save(path string) error {
	var content bytes.Buffer
	if err := writerFor(path)(c, &content); err != nil {
		return err
	}
	return maybe.WriteFile(path, content.Bytes(), 0o600)
}
