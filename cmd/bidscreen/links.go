package main

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// linking holds the option of every command that needs to know who a firm is.
type linking struct {
	Files []string `name:"links" sep:"none" placeholder:"FILE" help:"A table of bidder_id, other_id and relation: same, distinct, owner, director, address or contact. May be repeated."`
}

func (l *linking) read() (*tender.Links, error) {
	return readLinks(read.Files(l.Files...), nil)
}

// bids reads the links' files and the bids, and returns them as one run.
func (l *linking) bids(t *terminal, input *bidFiles) (*score.Run, error) {
	return linkedBids(t, &input.Reading, read.Files(input.Files...), read.Files(l.Files...))
}

func linkedBids(t *terminal, r *reading, bidSources, linkSources []read.Source) (*score.Run, error) {
	bids, run, err := r.bids(t, bidSources, false)
	if err != nil {
		return nil, err
	}
	run.Links, err = readLinks(linkSources, bids.Links())
	return run, err
}

// readLinks returns the links that came with the bids, and then those of the sources, which so can correct them. It uses
// none of the options for reading, since those describe the bids' files.
func readLinks(sources []read.Source, given []tender.Link) (*tender.Links, error) {
	listed, err := read.ReadLinks(sources, read.Options{})
	if err != nil {
		return nil, fmt.Errorf("--links: %w", err)
	}
	links := new(tender.Links)
	for _, link := range given {
		link.Source = "" // no later release will come, and without it a fact that many repeat is held once
		links.Add(link)
	}
	for _, link := range listed {
		links.Add(link)
	}
	return links, nil
}
