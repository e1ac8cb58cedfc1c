package tender

import (
	"slices"
	"strconv"
)

// Relation is what a link says of two firms.
type Relation string

// Same and Distinct say who a firm is. The others say what two firms share.
const (
	Same           Relation = "same"
	Distinct       Relation = "distinct"
	SharedOwner    Relation = "owner"
	SharedDirector Relation = "director"
	SharedAddress  Relation = "address"
	SharedContact  Relation = "contact"
)

// OfIdentity reports whether the relation is Same or Distinct.
func (r Relation) OfIdentity() bool { return r == Same || r == Distinct }

// Link says how two firms are related. Without OtherID it states a fact of one firm, such as its address, which links
// it to all the firms of which the same is stated. The last link on a subject holds.
type Link struct {
	Market   string   `json:"market"` // empty: every market
	BidderID string   `json:"bidder_id"`
	OtherID  string   `json:"other_id"`
	Relation Relation `json:"relation"`
	// Detail is the owner, director, address or contact itself.
	Detail string `json:"detail"`
	// Source names where a fact of one firm was read. A later fact from there replaces it.
	Source string `json:"source"`
	// Withdrawn takes the link back.
	Withdrawn bool   `json:"withdrawn"`
	DecidedBy string `json:"decided_by"`
	Note      string `json:"note"`
	// Void says that the links on the subject should never have been published. Unlike Withdrawn, it overrules nothing.
	Void bool `json:"void"`
}

// OfOneFirm reports whether the link states a fact of one firm, and so names no other.
func (l *Link) OfOneFirm() bool { return l.OtherID == "" }

// Subject is the same for links that replace each other, and is their record key. Same and Distinct replace each other,
// and the order of the two ids does not matter.
func (l *Link) Subject() string {
	relation := string(l.Relation)
	switch {
	case l.OfOneFirm() && l.Source != "":
		return Join(l.Market, relation, l.BidderID, "", "", l.Source)
	case l.OfOneFirm():
		return Join(l.Market, relation, l.BidderID, "", l.Detail)
	case l.Relation.OfIdentity():
		relation = string(Same)
	}
	return Join(l.Market, relation, min(l.BidderID, l.OtherID), max(l.BidderID, l.OtherID))
}

// Normalize tidies the spelling, and checks that the link has a relation and two ends. A market is not supplied.
func (l *Link) Normalize() (err error) {
	tidy(&l.Market, &l.Source)
	l.BidderID, l.OtherID, l.Detail = known(l.BidderID), known(l.OtherID), known(l.Detail)
	if err := required("bidder_id", l.BidderID); err != nil {
		return err
	}
	fields := []string{"market", "other_id", "detail", "source"}
	texts := []string{l.Market, l.OtherID, l.Detail, l.Source}
	if i := slices.IndexFunc(texts, func(text string) bool { return len(text) > MaxIDBytes }); i >= 0 {
		return bounded(fields[i], texts[i])
	}
	l.Relation, err = oneOf("relation", l.Relation, Same, Distinct, SharedOwner, SharedDirector, SharedAddress, SharedContact)
	if err != nil {
		return err
	}
	return l.checkOtherEnd()
}

func (l *Link) checkOtherEnd() error {
	switch {
	case l.OtherID == l.BidderID:
		return &FieldError{"other_id", "is " + strconv.Quote(l.OtherID) + ", as is bidder_id; a link joins two ids"}
	case !l.OfOneFirm():
		return nil
	case l.Relation.OfIdentity():
		return &FieldError{"other_id", "is empty"}
	case l.Detail == "" && (l.Source == "" || !l.Withdrawn):
		return &FieldError{"other_id or detail", "is empty"}
	}
	return nil
}
