package tender

// Limits of a profile's lists, which keep it within one event. Profile.Cut names those that were reached.
const (
	MaxMembers = 100
	MaxPairs   = 200
	MaxRounds  = 200
	MaxPeriods = 100
	MaxTies    = 100
	MaxAliases = 500
	MaxListed  = 10 // co-bidders and currencies
)

// Profile is what a market's history says of a tender, a firm or a group. schemas/profile.avsc describes
// each field. An undefined number is NaN.
type Profile struct {
	Kind Subject `json:"kind"`
	Key
	BidderID string        `json:"bidder_id"`
	GroupID  string        `json:"group_id"`
	Name     string        `json:"name"`
	Members  []string      `json:"members"`
	Status   Status        `json:"status"`
	Score    float64       `json:"score"`
	Priority float64       `json:"priority"`
	Reasons  []string      `json:"reasons"`
	Notes    []string      `json:"notes"`
	RedFlags []RedFlag     `json:"red_flags"`
	Evidence []Evidence    `json:"evidence"`
	Stakes   []Money       `json:"stakes"`
	Firm     *FirmProfile  `json:"firm"`
	Group    *GroupProfile `json:"group"`
	Cut      []string      `json:"cut"`
	Model    string        `json:"model"`
	Version  Edition       `json:"version"`
	Aliases  []string      `json:"aliases"`
	Ties     []Tie         `json:"ties"`
	// AssumedWins counts those of a firm's or a group's wins that no tender states.
	AssumedWins int `json:"assumed_wins"`
}

// ID is the same for a profile and all that replace or withdraw it. It is their record key, and that of the flag.
func (p *Profile) ID() string { return p.Kind.recordKey(p.Key, p.BidderID, p.GroupID) }

// Head keeps the first of a profile's list, and records in the profile if that cuts it.
func Head[T any](p *Profile, name string, list []T, most int) []T {
	if len(list) > most {
		p.Cut = append(p.Cut, name)
	}
	return list[:min(len(list), most)]
}

// Tail is like Head, and keeps the last.
func Tail[T any](p *Profile, name string, list []T, most int) []T {
	return list[len(list)-len(Head(p, name, list, most)):]
}

// FirmProfile is what is known of a firm.
type FirmProfile struct {
	From      Date       `json:"from"`
	To        Date       `json:"to"`
	Tenders   int        `json:"tenders"`
	Scored    int        `json:"scored"`
	Flagged   int        `json:"flagged"`
	Wins      int        `json:"wins"`
	Parts     []Part     `json:"parts"`
	Periods   []Period   `json:"periods"`
	CoBidders []CoBidder `json:"co_bidders"`
	Groups    []string   `json:"groups"`
	FlagsFrom Date       `json:"flags_from"`
	FlagsTo   Date       `json:"flags_to"`
}

// Part is a part of a score.
type Part struct {
	Name   string  `json:"name"`
	Score  float64 `json:"score"`
	Weight float64 `json:"weight"`
}

// Period is a firm in one calendar year.
type Period struct {
	Year        int     `json:"year"`
	Tenders     int     `json:"tenders"`
	Wins        int     `json:"wins"`
	Flagged     int     `json:"flagged"`
	Score       float64 `json:"score"`
	CNN         float64 `json:"cnn"`
	TenderScore float64 `json:"tender_score"`
}

// CoBidder is a firm that this one bids against.
type CoBidder struct {
	BidderID string  `json:"bidder_id"`
	Name     string  `json:"name"`
	Shared   int     `json:"shared"`
	Expected float64 `json:"expected"`
	Chance   float64 `json:"chance"`
}

// GroupProfile is what is known of a group. Its tenders are those in which two members or more bid against each other.
type GroupProfile struct {
	From    Date     `json:"from"`
	To      Date     `json:"to"`
	Size    int      `json:"size"`
	Tenders int      `json:"tenders"`
	Flagged int      `json:"flagged"`
	Wins    int      `json:"wins"`
	Firms   []Member `json:"firms"`
	Pairs   []Pair   `json:"pairs"`
	Rounds  []Round  `json:"rounds"`
}

// Member is a firm in a group.
type Member struct {
	BidderID     string  `json:"bidder_id"`
	Name         string  `json:"name"`
	Tenders      int     `json:"tenders"`
	Wins         int     `json:"wins"`
	ExpectedWins float64 `json:"expected_wins"`
}

// Pair is two members of a group.
type Pair struct {
	A        int     `json:"a"`
	B        int     `json:"b"`
	Shared   int     `json:"shared"`
	Expected float64 `json:"expected"`
	Chance   float64 `json:"chance"`
}

// Round is one of a group's tenders.
type Round struct {
	TenderID string  `json:"tender_id"`
	LotID    string  `json:"lot_id"`
	Date     Date    `json:"date"`
	Score    float64 `json:"score"`
	Flagged  bool    `json:"flagged"`
	Bidders  []int   `json:"bidders"`
	Winner   int     `json:"winner"`
}

// Evidence is a statistic beside its chance baseline.
type Evidence struct {
	Signal      string  `json:"signal"`
	Observed    float64 `json:"observed"`
	Expected    float64 `json:"expected"`
	Chance      float64 `json:"chance"`
	Significant bool    `json:"significant"`
	Text        string  `json:"text"`
}

// Tie is what joins two firms that bid as rivals. It is evidence, and moves no score.
type Tie struct {
	Kind     string `json:"kind"`
	BidderID string `json:"bidder_id"`
	OtherID  string `json:"other_id"`
	Tenders  int    `json:"tenders"`
	Text     string `json:"text"`
}

// RedFlag is an indicator of the Open Contracting Partnership. It is supporting evidence, and moves no score.
type RedFlag struct {
	Code    string `json:"code"`
	Name    string `json:"name"`
	Tenders int    `json:"tenders"`
	Text    string `json:"text"`
}

// Money is a sum in one currency.
type Money struct {
	Amount   float64 `json:"amount"`
	Currency string  `json:"currency"`
}
