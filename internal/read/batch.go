package read

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Kind says what files hold.
type Kind string

// The kinds of file.
const (
	KindBids      Kind = "bids"
	KindNotices   Kind = "notices"
	KindAwards    Kind = "awards"
	KindCompanies Kind = "companies"
	KindVerdicts  Kind = "verdicts"
	KindLinks     Kind = "links"
)

// Batch is what some files of one kind held.
type Batch struct {
	Kind      Kind
	Bids      *Bids // empty for the other kinds
	Notices   []tender.Notice
	Awards    []tender.Award
	Companies []tender.Company
	Verdicts  []tender.Verdict
	Links     []tender.Link
	// Files names the sources. By is who publishes them, and is for the caller to set.
	Files []string
	By    string

	wholeAwards map[tender.Key]int64
	// described has a hash for each firm that a whole OCDS process lists among its parties.
	described map[uint64]bool
}

// ReadBatch reads files whole, so that one that is refused leaves no part of itself on the topics. With
// Options.Labels, the labels of a bids file become verdicts, as an opening cannot carry one.
func ReadBatch(kind Kind, sources []Source, o Options) (b *Batch, err error) {
	b = &Batch{Kind: kind, Bids: &Bids{}, described: map[uint64]bool{}}
	for _, s := range sources {
		b.Files = append(b.Files, fmt.Sprintf("%.200s", filepath.Base(s.Name)))
	}
	switch kind {
	case KindBids:
		b.Bids, err = readBids(sources, o, b.noteParties)
	case KindNotices:
		b.Notices, err = ReadNotices(sources, o)
	case KindAwards:
		err = b.readAwards(sources, o)
	case KindCompanies:
		b.Companies, err = ReadCompanies(sources, o)
	case KindVerdicts:
		b.Verdicts, err = ReadVerdicts(sources, o)
	case KindLinks:
		b.Links, err = ReadLinks(sources, o)
	default:
		err = fmt.Errorf("%q is not a kind of file", kind)
	}
	if err != nil {
		return nil, err
	}
	b.Links = append(b.Links, b.Bids.Links()...)
	for i := range b.Bids.Len() {
		if label := b.Bids.Label(i); label != "" {
			b.Verdicts = append(b.Verdicts, tender.Verdict{Key: b.Bids.Key(i), Label: label, Selection: tender.SelectedByReviewer, Origin: tender.FileLabel})
		}
	}
	return b, nil
}

// Len counts the events in the batch.
func (b *Batch) Len() int {
	return b.Bids.Len() + len(b.Notices) + len(b.Awards) + len(b.Companies) + len(b.Verdicts) + len(b.Links)
}

func (b *Batch) readAwards(sources []Source, o Options) error {
	list, err := readAwards(sources, o)
	if err == nil {
		b.Awards, b.wholeAwards = list.awards, list.whole
	}
	return err
}

func (b *Batch) noteParties(p *ocds.Process) {
	for party := range p.Described() {
		b.described[party.Hash()] = true
	}
}

// ExpectsAward tells whether the files list all the winners of an award's tender, so that they replace it. It is nil where
// they list none.
func (b *Batch) ExpectsAward() func(*tender.Award) bool {
	if len(b.wholeAwards) == 0 {
		return nil
	}
	return func(a *tender.Award) bool {
		_, whole := b.wholeAwards[a.Key]
		return whole
	}
}

// ExpectsLink tells whether a link came from an OCDS party that the files describe anew. It is nil where they describe none.
func (b *Batch) ExpectsLink() func(*tender.Link) bool {
	if len(b.described) == 0 {
		return nil
	}
	return func(l *tender.Link) bool { return l.Source != "" && b.described[ocds.PartyOf(l).Hash()] }
}

// Outline returns the markets of the events, sorted, and a hash of the files' names and of what the events are about.
func (b *Batch) Outline() (markets []string, digest uint64) {
	found, hash := map[string]bool{}, xxhash.New()
	add := func(market string, ids ...string) {
		found[market] = true
		_, _ = hash.WriteString(market)
		for _, id := range ids {
			_, _ = hash.WriteString(id)
		}
	}
	for i := range b.Bids.Len() {
		key := b.Bids.Key(i)
		add(key.Market, key.TenderID, key.LotID)
	}
	for i := range b.Notices {
		add(b.Notices[i].Market, b.Notices[i].TenderID)
	}
	for i := range b.Awards {
		add(b.Awards[i].Market, b.Awards[i].TenderID)
	}
	for i := range b.Companies {
		add(b.Companies[i].Market, b.Companies[i].CompanyID)
	}
	for i := range b.Verdicts {
		add(b.Verdicts[i].Market, b.Verdicts[i].Subject())
	}
	for i := range b.Links {
		add(b.Links[i].Market, b.Links[i].Subject())
	}
	_, _ = hash.WriteString(tender.Join(b.Files...))
	return slices.Sorted(maps.Keys(found)), hash.Sum64()
}
