package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostListed bounds each list of a case. One that is cut says so.
const mostListed = 10000

// How many of each kind get a section of their own, besides the subjects.
const detailedGroups, detailedFirms, detailedTenders = 5, 10, 10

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
	// Cover is nil unless investigators have opened the case.
	Cover *Cover
	// Hash is the SHA-256 of the case's tenders: their openings as JSON Lines, in the order of their keys.
	Hash             string
	Models, Settings []string
	// Cautions say where a subject's market has so many flags that any one of them is in doubt.
	Cautions []string

	Subjects []*Entry
	Markets  []MarketReport
	Groups   []*Group
	Firms    []*Firm
	Tenders  []*Tender
	Lists    []List
	// All holds every tender of the case, the flagged first, by priority.
	All []*Entry

	marks
}

// MarketReport is a market's view, with the most urgent of its flags.
type MarketReport struct {
	*Market
	FlaggedGroups, FlaggedFirms []*Entry
}

// List is the tenders of one firm, group or market of a case. A market's go by priority, and the others are the latest first.
type List struct {
	Tenders
	Of *Entry
	// Shared is set for a group.
	Shared *Shared
	// Cut is true where the subject has more.
	Cut bool
}

// Omission says which tenders a list that is cut has.
func (l List) Omission() string {
	if l.Of.Kind == KindMarket {
		return fmt.Sprintf("The market %s has more flagged tenders than the %s here, which have the highest priority", l.Of.Name(), wording.Count(len(l.Entries)))
	}
	return fmt.Sprintf("There are more tenders of %s than the %s here, which are the latest", l.Of.Name(), wording.Count(len(l.Entries)))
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
