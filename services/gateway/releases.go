package gateway

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// maxWrapping bounds how deep in packages a release may lie.
const maxWrapping = 8

// heading is what an OCDS object says of itself.
type heading struct {
	ocid string
	// sequel is true where its tags say that it only adds to an earlier release.
	sequel bool
	// inside are the releases, records or packages that it holds.
	inside []jx.Raw
}

// headingOf takes JSON that is known to be valid.
func headingOf(object []byte) (h heading) {
	_ = jx.DecodeBytes(object).ObjBytes(func(d *jx.Decoder, key []byte) error {
		holds := string(key) == "releases" || string(key) == "compiledRelease" || input.Wraps(key) && d.Next() == jx.Array
		if !holds && string(key) != "ocid" && string(key) != "tag" {
			return d.Skip()
		}
		raw, err := d.Raw()
		items, _ := values(raw)
		switch {
		case holds:
			h.inside = append(h.inside, items...)
		case string(key) == "ocid":
			h.ocid = textOf(raw)
		default:
			h.sequel = len(items) > 0 && !slices.ContainsFunc(items, func(tag jx.Raw) bool {
				return slices.Contains([]string{"", "planning", "tender", "compiled"}, textOf(tag))
			})
		}
		return err
	})
	return h
}

func textOf(value jx.Raw) string {
	if value.Type() == jx.Number {
		return string(bytes.TrimSpace(value))
	}
	text, _ := jx.DecodeBytes(value).Str()
	return spelling.Tidy(text)
}

// histories holds the releases of some contracting processes, each release once.
type histories struct {
	keys     []string // in the order of first appearance
	releases map[string][][]byte
	seen     map[[sha256.Size]byte]bool
}

// add reports whether the release is new.
func (h *histories) add(key string, release []byte) bool {
	if h.releases == nil {
		h.releases, h.seen = map[string][][]byte{}, map[[sha256.Size]byte]bool{}
	}
	sum := sha256.Sum256(release)
	if h.seen[sum] {
		return false
	}
	h.seen[sum] = true
	if h.releases[key] == nil {
		h.keys = append(h.keys, key)
	}
	h.releases[key] = append(h.releases[key], release)
	return true
}

// unwrap adds the releases and records that are in some packages, or stand alone.
func (h *histories) unwrap(market string, objects []jx.Raw, depth int) error {
	if depth > maxWrapping {
		return badInput(&input.LimitError{What: "the nesting of packages", Limit: maxWrapping, Unit: "levels"})
	}
	for _, object := range objects {
		if head := headingOf(object); head.ocid != "" {
			h.add(tender.Join(market, head.ocid), bytes.TrimSpace(object))
		} else if err := h.unwrap(market, head.inside, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// lines returns all the releases as one text.
func (h *histories) lines() []byte {
	var all [][]byte
	for _, key := range h.keys {
		all = append(all, h.releases[key]...)
	}
	return bytes.Join(all, []byte("\n"))
}

// lacksStart reports that a process is known only by releases that add to others.
func (h *histories) lacksStart(k tender.Key) bool {
	releases := h.releases[tender.Join(k.Market, k.TenderID)]
	return len(releases) > 0 && !slices.ContainsFunc(releases, func(release []byte) bool { return !headingOf(release).sequel })
}

// releaseEvents is all that some releases yield.
type releaseEvents struct {
	openings  []tender.Opening
	notices   []tender.Notice
	awards    []tender.Award
	companies []tender.Company
	links     []tender.Link
	// flaws tells of the releases and bids that could not be read in full.
	flaws *refusal
}

// reader says how OCDS is read.
type reader struct {
	market, decimal string
	companies       bool
}

// adviseOnDecimal serves for the one trouble that reading OCDS can have.
func adviseOnDecimal(e *input.SettingError) string {
	return e.Cause + "; say which is the decimal mark with ?decimal=point or ?decimal=comma"
}

func (r reader) read(text []byte) (*releaseEvents, error) {
	h := &releaseEvents{}
	releases := ocds.Collection{Reject: func(p *input.Problem, _ bool) {
		h.flaws = h.flaws.with(problem{p.Row, p.Column, p.Cause}, p)
	}}
	if _, err := releases.Read(ocds.Source{Stream: streamOf(text), Market: r.market, Decimal: r.decimal, Advise: adviseOnDecimal}); err != nil {
		return nil, badInput(err)
	}
	for p := range releases.Processes() {
		h.openings = append(h.openings, p.Openings()...)
		h.notices = append(h.notices, p.Notices()...)
		h.awards = append(append(h.awards, p.CancelledAwards()...), p.Awards()...)
		h.links = append(h.links, p.Links()...)
	}
	if r.companies && len(text) > 0 {
		var err error
		sources := []read.Source{{Name: bodyName, Reader: bytes.NewReader(text)}}
		if h.companies, err = read.ReadCompanies(sources, read.Options{Market: r.market, SkipBadRows: true}); err != nil {
			return nil, badInput(err)
		}
	}
	return h, nil
}
