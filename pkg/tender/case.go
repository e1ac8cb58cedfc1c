package tender

import (
	"slices"
	"time"
)

// CaseStatus says where a case stands.
type CaseStatus string

// A referred case has been handed to whoever can prosecute.
const (
	CaseOpen     CaseStatus = "open"
	CaseOnHold   CaseStatus = "on-hold"
	CaseReferred CaseStatus = "referred"
	CaseClosed   CaseStatus = "closed"
)

// CaseStatuses lists them in the order of a case's life.
func CaseStatuses() []CaseStatus { return []CaseStatus{CaseOpen, CaseOnHold, CaseReferred, CaseClosed} }

// CaseStep says what a CaseChange does.
type CaseStep string

// A step that opens or changes a case adds the firms and tenders that it lists.
const (
	CaseOpened  CaseStep = "opened"
	CaseChanged CaseStep = "changed"
	// CaseNarrowed takes the firms and tenders that it lists out of the case.
	CaseNarrowed CaseStep = "narrowed"
	// CaseSeen records what one person has been shown.
	CaseSeen CaseStep = "seen"
	// CaseWithdrawn ends a case whose market was withdrawn.
	CaseWithdrawn CaseStep = "withdrawn"
)

// CaseChange is one step in the life of a case. It states only what it changes, so that the steps of two people who
// work at once both take effect.
type CaseChange struct {
	ID     string    `json:"id"`
	CaseID string    `json:"case_id"`
	Market string    `json:"market"`
	Step   CaseStep  `json:"step"`
	At     time.Time `json:"at"`
	By     string    `json:"by"`
	// Each of Title, Owner and Status is empty where it stays as it was.
	Title   string       `json:"title"`
	Owner   string       `json:"owner"`
	Status  CaseStatus   `json:"status"`
	Note    string       `json:"note"`
	Firms   []string     `json:"firms"`
	Tenders []CaseTender `json:"tenders"`
	// Beforehand is true where Firms were named without a look at the bids, as by a tip.
	Beforehand bool `json:"beforehand"`
	// Seen holds four bytes for each fact that By has been shown.
	Seen []byte `json:"seen"`
}

// CaseTender is a tender of a case's market.
type CaseTender struct {
	TenderID string `json:"tender_id"`
	LotID    string `json:"lot_id"`
}

// Normalize tidies the spelling, and checks that the change names its case and its step.
func (c *CaseChange) Normalize() (err error) {
	tidy(&c.Title, &c.Owner)
	if err := required("id", c.ID); err != nil {
		return err
	}
	if err := required("case_id", c.CaseID); err != nil {
		return err
	}
	c.Market, err = NormalizeMarket(c.Market)
	if err != nil {
		return err
	}
	c.Step, err = oneOf("step", c.Step, CaseOpened, CaseChanged, CaseNarrowed, CaseSeen, CaseWithdrawn)
	if err != nil {
		return err
	}
	if c.Status != "" {
		c.Status, err = oneOf("status", c.Status, CaseStatuses()...)
		if err != nil {
			return err
		}
	}
	switch {
	case c.Step == CaseOpened && c.Title == "":
		return &FieldError{"title", "is empty"}
	case slices.Contains(c.Firms, ""):
		return &FieldError{"firms", "has an empty id"}
	case slices.ContainsFunc(c.Tenders, func(t CaseTender) bool { return t.TenderID == "" }):
		return &FieldError{"tenders", "has an empty tender_id"}
	}
	return nil
}
