package spelling

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Fold reduces a text to its letters and digits, in lower case and without accents.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

func invisible(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\ufeff' }

// Tidy makes texts that look the same equal. It trims what is invisible, composes accents, and makes no-break
// spaces plain.
func Tidy(text string) string {
	for i := range len(text) {
		if text[i] > unicode.MaxASCII || text[i] == 0 {
			return norm.NFC.String(strings.ReplaceAll(strings.ReplaceAll(strings.TrimFunc(text, invisible), "\u00a0", " "), "\u202f", " "))
		}
	}
	return strings.TrimSpace(text)
}

// vocabulary gives the meaning of each word in lists of folded words.
func vocabulary[M comparable](lists map[M]string) map[string]M {
	meanings := map[string]M{}
	for meaning, words := range lists {
		for word := range strings.FieldsSeq(words) {
			meanings[word] = meaning
		}
	}
	return meanings
}

var truths = vocabulary(map[bool]string{
	true:  "true t yes y x ja j oui si sim wahr vrai verdadero vero won winner awarded active",
	false: "false f no n nein non nao falsch faux falso lost loser notawarded inactive",
})

// Truth reads yes or no.
func Truth(text string) (truth, ok bool) {
	if x, isNumber := ParseNumber(text).In(""); isNumber && (x == 0 || x == 1) {
		return x == 1, true
	}
	truth, ok = truths[Fold(text)]
	return truth, ok
}

var bidStatuses = vocabulary(map[tender.BidStatus]string{
	tender.BidValid: "valid qualified active accepted admitted approved eligible responsive compliant ok awarded notawarded won winner " +
		"lost successful complete completed closed calificada valida valido aceptada admitida adjudicada gultig valide",
	tender.BidPending: "pending submitted received open opened intime intreatment underevaluation underreview pendiente presentada",
	tender.BidDisqualified: "disqualified notqualified unqualified rejected excluded invalid invalidprequalification unsuccessful ineligible " +
		"irregular late nonresponsive noncompliant descalificada rechazada desclassificada ausgeschlossen ungultig esclusa rejetee",
	tender.BidWithdrawn: "withdrawn retracted deleted draft cancelled canceled retirada retirado desistida cancelada zuruckgezogen retiree ritirata",
	tender.BidInvited:   "invited nobid declined invitada invitado eingeladen",
})

// BidStatus reads what became of a bid, in the words of OCDS or of a publisher.
func BidStatus(text string) (status tender.BidStatus, ok bool) {
	status, ok = bidStatuses[Fold(text)]
	return status, ok
}

var standings = vocabulary(map[tender.Standing]string{
	tender.Active:    "active open opened closed complete completed awarded unsuccessful planned planning pending evaluation",
	tender.Cancelled: "cancelled canceled withdrawn annulled revoked cancelada cancelado anulada anulado annule annulee annullata aufgehoben",
})

// Standing reads whether a tender stands. An unsuccessful one does: its bids were made.
func Standing(text string) (standing tender.Standing, ok bool) {
	standing, ok = standings[Fold(text)]
	return standing, ok
}
