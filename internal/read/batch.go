package read

import (
	"fmt"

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
}

// ReadBatch reads files whole, so that one that is refused leaves no part of itself on the topics. With
// Options.Labels, the labels of a bids file become verdicts, as an opening cannot carry one.
func ReadBatch(kind Kind, sources []Source, o Options) (b *Batch, err error) {
	b = &Batch{Kind: kind, Bids: &Bids{}}
	switch kind {
	case KindBids:
		b.Bids, err = ReadBids(sources, o)
	case KindNotices:
		b.Notices, err = ReadNotices(sources, o)
	case KindAwards:
		b.Awards, err = ReadAwards(sources, o)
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
			b.Verdicts = append(b.Verdicts, tender.Verdict{Key: b.Bids.Key(i), Label: label, Selection: tender.SelectedByReviewer})
		}
	}
	return b, nil
}

// Len counts the events in the batch.
func (b *Batch) Len() int {
	return b.Bids.Len() + len(b.Notices) + len(b.Awards) + len(b.Companies) + len(b.Verdicts) + len(b.Links)
}
