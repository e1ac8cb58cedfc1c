package ocds

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// detail is one way to reach an organisation.
type detail struct {
	kind, text string
	key        string // the same for all spellings
}

const addressKind = "address"

// details leaves out what would not lead to anyone.
func (c *contact) details() (details []detail) {
	if c == nil {
		return nil
	}
	if house := c.house(); house != "" {
		parts := slices.DeleteFunc([]string{c[street], c[postalCode], c[locality], c[country]}, func(part string) bool { return part == "" })
		details = append(details, detail{addressKind, strings.Join(parts, ", "), house})
	}
	for _, d := range [...]detail{
		{"email", c[email], mailbox(c[email])},
		{"telephone", c[telephone], subscriber(c[telephone])},
		{"fax", c[fax], subscriber(c[fax])},
	} {
		if d.key != "" {
			details = append(details, d)
		}
	}
	return details
}

// house is the street address without the town and its like, folded. It is empty unless a street and a number remain.
func (c *contact) house() string {
	var town []string
	for _, field := range [...]int{postalCode, locality, region, country} {
		town = append(town, words(c[field])...)
	}
	rest := slices.DeleteFunc(words(c[street]), func(word string) bool { return slices.Contains(town, word) })
	house := strings.Join(rest, "")
	if !strings.ContainsFunc(house, unicode.IsLetter) || !slices.ContainsFunc(rest, isHouseNumber) {
		return ""
	}
	return house
}

func words(text string) []string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
	for i, part := range parts {
		parts[i] = spelling.Fold(part)
	}
	return parts
}

// leastPostalDigits is the length from which a bare number is taken for a postal code, and not a house's.
const leastPostalDigits = 5

// isHouseNumber also knows the signs that follow a number written in Chinese characters.
func isHouseNumber(word string) bool {
	if len(word) >= leastPostalDigits && strings.Trim(word, "0123456789") == "" {
		return false
	}
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsDigit(r) && r != '0' }) || strings.ContainsAny(word, "番号號")
}

// mailbox is an email address in lower case, or empty where it is masked or only fills the field.
func mailbox(text string) string {
	name, domain, _ := strings.Cut(text, "@")
	if !strings.Contains(domain, ".") || strings.Contains(text, "*") {
		return ""
	}
	switch spelling.Fold(name) {
	case "", "na", "no", "none", "null", "unknown", "test", "xxx", "noemail", "nomail", "noreply", "donotreply", "redacted", "sincorreo", "notiene":
		return ""
	}
	return strings.ToLower(text)
}

// subscriberDigits are the last digits of a number, which stay the same whichever prefixes are written.
const subscriberDigits = 7

// subscriber is the end of a telephone number, or empty where that is masked or only fills the field.
func subscriber(text string) string {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
	if len(digits) < subscriberDigits || strings.Contains(text, "*") {
		return ""
	}
	end := digits[len(digits)-subscriberDigits:]
	if strings.Trim(end, end[:1]) == "" || strings.Contains("01234567890", digits) {
		return ""
	}
	return end
}
