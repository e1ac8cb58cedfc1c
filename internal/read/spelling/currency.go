package spelling

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"
)

// signs gives the currency of a sign in upper case, without a final point.
var signs = map[string]string{
	"€": "EUR", "EURO": "EUR", "EUROS": "EUR", "US$": "USD", "R$": "BRL", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD",
	"NZ$": "NZD", "HK$": "HKD", "MX$": "MXN", "RD$": "DOP", "SFR": "CHF", "円": "JPY", "元": "CNY", "₹": "INR", "₩": "KRW",
	"₽": "RUB", "РУБ": "RUB", "₴": "UAH", "ГРН": "UAH", "₺": "TRY", "₪": "ILS", "₦": "NGN", "₱": "PHP", "₫": "VND", "֏": "AMD",
	"₲": "PYG", "GS": "PYG", "฿": "THB", "ZŁ": "PLN", "KČ": "CZK", "FT": "HUF", "RP": "IDR", "S/": "PEN", "£": "GBP",
}

// sharedSigns lists the currencies that use a sign. Such a sign stays a sign until a code says which it is.
var sharedSigns = map[string][]string{
	"$":  {"USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN", "ARS", "CLP", "COP", "UYU", "DOP", "BRL", "JMD"},
	"¥":  {"JPY", "CNY"},
	"KR": {"SEK", "NOK", "DKK", "ISK"},
	"FR": {"CHF", "XOF", "XAF", "RWF"},
	"RS": {"INR", "PKR", "LKR", "NPR"},
}

// Currency gives the ISO 4217 code of a sign or a code, or the sign itself where several currencies share it.
// Any other text comes back in upper case, and is not known.
func Currency(text string) (code string, known bool) {
	code = CurrencyCode(text)
	if code == "" {
		return "", false
	}
	_, err := currency.ParseISO(code)
	return code, err == nil || SharedSign(code)
}

// CurrencyCode is Currency where it does not matter whether the currency is known.
func CurrencyCode(text string) string {
	if text != "" && text[0] >= utf8.RuneSelf {
		text = width.Fold.String(text)
	}
	code := strings.TrimSuffix(strings.ToUpper(text), ".")
	if iso, ok := signs[code]; ok {
		return iso
	}
	return code
}

// SharedSign reports whether a result of Currency is a sign that several currencies use.
func SharedSign(code string) bool { return sharedSigns[code] != nil }

// SameCurrency gives the more exact of two results of Currency, either of which may be empty. It is not ok
// where they differ.
func SameCurrency(a, b string) (code string, ok bool) {
	switch {
	case b == "", a == b, slices.Contains(sharedSigns[b], a):
		return a, true
	case a == "", slices.Contains(sharedSigns[a], b):
		return b, true
	}
	return a, false
}
