package tender

import "github.com/bidscreen/bidscreen/internal/read/spelling"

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
		"irregular late nonresponsive noncompliant descalificada rechazada desclassificada ausgeschlossen ungultig esclusa rejetee",
	BidWithdrawn: "withdrawn retracted deleted draft cancelled canceled retirada retirado desistida cancelada zuruckgezogen retiree ritirata",
	BidInvited:   "invited nobid declined invitada invitado eingeladen",
})

// ParseBidStatus reads what became of a bid, in the words of OCDS or of a publisher.
func ParseBidStatus(text string) (status BidStatus, ok bool) {
	status, ok = bidStatuses[spelling.Fold(text)]
	return status, ok
}

var standings = spelling.Vocabulary(map[Standing]string{
	Active:    "active open opened closed complete completed awarded unsuccessful planned planning pending evaluation",
	Cancelled: "cancelled canceled withdrawn annulled revoked cancelada cancelado anulada anulado annule annulee annullata aufgehoben",
})

// ParseStanding reads whether a tender stands. An unsuccessful one does: its bids were made.
func ParseStanding(text string) (standing Standing, ok bool) {
	standing, ok = standings[spelling.Fold(text)]
	return standing, ok
}
