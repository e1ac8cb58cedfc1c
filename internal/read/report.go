package read

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/table"
)

// Report says what was read, and how it was understood.
type Report struct {
	Files []File `json:"files"`
	Rows  int    `json:"rows"`
	// Problems are the rows that could not be read in full, one for each row.
	Problems Findings `json:"problems"`
	// Warnings are rows that contradict each other, with what was made of them.
	Warnings Findings `json:"warnings"`
	// Superseded counts the revisions of tenders that gave way to a higher one, or to a later file.
	Superseded int           `json:"superseded_revisions"`
	OCDS       *ocds.Account `json:"ocds,omitempty"`
}

// File is the report on one source.
type File struct {
	Name   string `json:"name"`
	Format string `json:"format"` // csv, xlsx, json or ocds
	Gzip   bool   `json:"gzip"`
	Rows   int    `json:"rows"` // in OCDS, releases
	table.Layout
}

// MaxFindings is how many findings of each kind a report keeps. It counts them all.
const MaxFindings = 100

// Findings are a count, and the first of those counted.
type Findings struct {
	Count int              `json:"count"`
	First []*input.Problem `json:"first,omitempty"`
}

func (f *Findings) add(p *input.Problem) {
	f.Count++
	if len(f.First) < MaxFindings {
		f.First = append(f.First, p)
	}
}

func (f *Findings) write(b *strings.Builder, heading string, most int) {
	if f.Count == 0 {
		return
	}
	fmt.Fprintf(b, "%s: %d\n", heading, f.Count)
	shown := f.First[:min(most, len(f.First))]
	for _, p := range shown {
		fmt.Fprintf(b, "  %v\n", p)
	}
	if f.Count > len(shown) {
		fmt.Fprintf(b, "  and %d more\n", f.Count-len(shown))
	}
}

// Summary is the few lines that any command should show beside its results. It is empty where all is well.
func (r *Report) Summary() string { return r.findings(5) }

func (r *Report) findings(most int) string {
	var b strings.Builder
	r.Problems.write(&b, "Rows that could not be read in full", most)
	r.Warnings.write(&b, "Contradictions", most)
	if r.Superseded > 0 {
		fmt.Fprintf(&b, "Revisions replaced by a higher one, or by a later file: %d\n", r.Superseded)
	}
	return b.String()
}

// String is the whole report, for people.
func (r *Report) String() string {
	var b strings.Builder
	for i := range r.Files {
		r.Files[i].write(&b)
	}
	if a := r.OCDS; a != nil {
		fmt.Fprintf(&b, "OCDS: %d releases of %d contracting processes\n", a.Releases, a.Processes)
		if a.Kept+a.Tenderers > 0 {
			fmt.Fprintf(&b, "  bids: %d read = %d kept + %d revised by a later release + %d rejected\n", a.Bids, a.Kept, a.Revised, a.Rejected)
			fmt.Fprintf(&b, "  without an amount: %d bids, and %d tenderers of processes that give no bids\n", a.Unpriced, a.Tenderers)
			writeCounts(&b, "statuses", a.Statuses)
		}
		if a.Interests > 0 {
			fmt.Fprintf(&b, "  expressions of interest, which are not bids: %d\n", a.Interests)
		}
	}
	return b.String() + r.findings(20)
}

var separatorNames = map[string]string{",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}

func (f *File) write(b *strings.Builder) {
	traits, unit := []string{f.Format}, "rows"
	if f.Format == "ocds" {
		unit = "releases"
	}
	if f.Gzip {
		traits = append(traits, "in gzip")
	}
	if f.Sheet != "" {
		traits = append(traits, "sheet "+input.Quote(f.Sheet))
	}
	if f.Separator != "" {
		traits = append(traits, "separated by "+separatorNames[f.Separator])
	}
	if f.HeaderRow > 0 {
		traits = append(traits, fmt.Sprintf("header in row %d", f.HeaderRow))
	}
	fmt.Fprintf(b, "%s: %s; %s read: %d\n", input.Plain(f.Name), strings.Join(traits, ", "), unit, f.Rows)
	for _, c := range f.Columns {
		fmt.Fprintf(b, "  %-16s from %s", c.Field, input.Quote(c.Header))
		if c.Decimal != "" {
			b.WriteString(", decimal " + c.Decimal)
		}
		if c.DateOrder != "" {
			b.WriteString(", date order " + c.DateOrder)
		}
		b.WriteByte('\n')
	}
	if len(f.Ignored) > 0 {
		var quoted []string
		for _, header := range f.Ignored {
			quoted = append(quoted, input.Quote(header))
		}
		fmt.Fprintf(b, "  columns ignored: %s\n", strings.Join(quoted, ", "))
	}
	for _, line := range f.Shape {
		fmt.Fprintf(b, "  shape: %s\n", line)
	}
	writeCounts(b, "rows skipped", f.Skipped)
}

func writeCounts(b *strings.Builder, heading string, counts map[string]int) {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", input.Plain(name), counts[name]))
	}
	if parts != nil {
		fmt.Fprintf(b, "  %s: %s\n", heading, strings.Join(parts, ", "))
	}
}
