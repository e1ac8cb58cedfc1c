package ocds

import "strings"

// plan says how the bids of a process fall on its lots.
type plan struct {
	// bundles gives for each lot the set of lots that its bids name, or "" where they name different sets.
	bundles map[string]string
	// offers counts each firm's bids.
	offers map[string]int
	// doubt says why no lot can be trusted to have its own bids. It is nearly always empty.
	doubt string
}

func (p *Process) plan() plan {
	pl := plan{bundles: p.bundles, offers: p.offers}
	clear(pl.bundles)
	clear(pl.offers)
	var loose, repeated *bid
	for i := range p.bids.items {
		b := &p.bids.items[i]
		if !b.counts() {
			continue
		}
		lots := p.lotsOf(b.lots)
		bundle := shorten(strings.Join(lots, lotJoin))
		for _, id := range lots {
			if held, ok := pl.bundles[id]; !ok {
				pl.bundles[id] = bundle
			} else if held != bundle {
				pl.bundles[id] = ""
			}
		}
		if len(lots) == 0 {
			loose = b
		}
		if len(b.tenderers.items) > 0 && (!b.isFurther() || b.part.lot != "") {
			id, _ := p.firmID(b.tenderers.items[0])
			pl.offers[id]++
			if pl.offers[id] > 1 && !b.isFurther() {
				repeated = b
			}
		}
	}
	switch {
	case loose != nil && len(pl.bundles) > 1, loose != nil && len(pl.bundles) == 1 && len(p.lots.items) != 1:
		pl.doubt = p.fault(loose, "it names no lot, while other bids do, so any lot may lack it")
	case loose != nil && repeated != nil && len(p.lots.items) > 1:
		pl.doubt = p.fault(repeated, "the tender has several lots and a firm has several bids, but no bid names its lot")
	}
	return pl
}

// apart reports whether a bid is for several lots that not all their bidders bid for as one.
func (pl plan) apart(lots []string) bool {
	for _, id := range lots {
		if len(lots) > 1 && pl.bundles[id] == "" {
			return true
		}
	}
	return false
}
