package tender

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// Standing says whether a tender still stands.
type Standing string

// A cancelled tender is a revision that withdraws the earlier ones.
const (
	Active    Standing = "active"
	Cancelled Standing = "cancelled"
)

// BidStatus says what became of a bid.
type BidStatus string

// Valid, pending and disqualified bids were all made, so they count as behaviour. A withdrawn bid was taken
// back and an invited firm never bid, so those do not.
const (
	BidValid        BidStatus = "valid"
	BidPending      BidStatus = "pending"
	BidDisqualified BidStatus = "disqualified"
	BidWithdrawn    BidStatus = "withdrawn"
	BidInvited      BidStatus = "invited"
)

// Made reports whether a bid of this status was made, and not taken back.
func (s BidStatus) Made() bool { return s != BidWithdrawn && s != BidInvited }

var bidStatuses = spelling.Vocabulary(map[BidStatus]string{
	BidValid: "valid qualified active accepted admitted approved eligible responsive compliant ok awarded notawarded won winner " +
		"lost successful complete completed closed calificada valida valido aceptada admitida adjudicada gultig valide",
	BidPending: "pending submitted received open opened intime intreatment underevaluation underreview pendiente presentada",
	BidDisqualified: "disqualified notqualified unqualified rejected excluded invalid invalidprequalification unsuccessful ineligible " +
		"irregular late nonresponsive noncompliant descalificada rechazada desclassificada ausgeschlossen ungultig esclusa rejetee " +
		"void notresponsive nonresponsible 無効 失格 无效 废标 무효 부적격",
	BidWithdrawn: "withdrawn retracted deleted draft cancelled canceled retirada retirado desistida cancelada zuruckgezogen retiree ritirata " +
		"withdrew bidwithdrawn 辞退 入札辞退 取下 弃标 포기",
	BidInvited: "invited nobid declined invitada invitado eingeladen " +
		"nb dnb didnotbid nobidreceived nobidsubmitted nooffer noquote noresponse notsubmitted sinoferta nooferta keinangebot pasdoffre " +
		"不参 不参加 不着 欠席 未入札 未投标 불참",
})

// ParseBidStatus reads what became of a bid, in the words of OCDS or of a publisher.
func ParseBidStatus(text string) (status BidStatus, ok bool) {
	status, ok = bidStatuses[spelling.Fold(text)]
	return status, ok
}

// StatusInAmount reads a word, such as "No bid" or "Withdrawn", that stands in the place of an amount and says why there is none.
func StatusInAmount(text string) (status BidStatus, ok bool) {
	status, _ = ParseBidStatus(text)
	return status, status == BidInvited || status == BidWithdrawn || status == BidDisqualified
}

// ParsePercent reads an amount such as "12.5%". A single mark in it is the decimal one.
func ParsePercent(text string) (percent float64, ok bool) {
	number, found := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(number), ",", ".", 1), 64)
	return percent, found && err == nil
}

var bases = spelling.Vocabulary(map[Basis]string{
	WithVAT:    "withvat gross brutto inclvat includingvat vatincluded ttc coniva 税込",
	WithoutVAT: "withoutvat net netto exclvat excludingvat vatexcluded ht siniva 税抜",
	Percent:    "percent percentage discount",
})

var mainVariants = spelling.Vocabulary(map[bool]string{true: "base basebid main principal hauptangebot no false 0"})

var rounds = spelling.Vocabulary(map[int]string{
	1: "first initial original primera erste",
	2: "second final bafo bestandfinal rebid segunda zweite",
	3: "third tercera dritte",
})

// ParseRound reads a round of bidding, such as "2", "Round 2" or "final".
func ParseRound(text string) (round int, ok bool) {
	if x, isNumber := spelling.ParseNumber(text).In(""); isNumber {
		if !(x >= 0 && x <= math.MaxInt32 && x == math.Trunc(x)) {
			return 0, false
		}
		return int(x), true
	}
	folded := spelling.Fold(text)
	if round, ok := rounds[strings.TrimSuffix(strings.TrimSuffix(folded, "round"), "offer")]; ok {
		return round, true
	}
	round, err := strconv.Atoi(strings.TrimFunc(folded, unicode.IsLetter))
	if err != nil {
		return 0, false
	}
	return round, true
}

var standings = spelling.Vocabulary(map[Standing]string{
	Active:    "active open opened closed complete completed awarded unsuccessful planned planning pending evaluation",
	Cancelled: cancelledWords,
})

const cancelledWords = "cancelled canceled withdrawn annulled revoked cancelada cancelado anulada anulado annule annulee annullata aufgehoben"

// awardStandings leaves out the words for an award that stands, as any other word means that.
var awardStandings = spelling.Vocabulary(map[Standing]string{Cancelled: cancelledWords + " unsuccessful"})

// ParseStanding reads whether a tender stands. An unsuccessful one does: its bids were made.
func ParseStanding(text string) (standing Standing, ok bool) {
	standing, ok = standings[spelling.Fold(text)]
	return standing, ok
}
