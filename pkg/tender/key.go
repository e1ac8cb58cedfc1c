package tender

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// DefaultMarket is the market of a tender that names none.
const DefaultMarket = "default"

// MaxIDBytes bounds a market's name and each id, which travel in record keys.
const MaxIDBytes = 1024

// Key is a tender's identity. Ids are text: "007" is not "7".
type Key struct {
	Market   string `json:"market"`
	TenderID string `json:"tender_id"`
	LotID    string `json:"lot_id"`
}

// String is the identity as one text, and the key of the tender's records.
func (k Key) String() string { return Join(k.Market, k.TenderID, k.LotID) }

// Compare orders keys by market, tender and lot.
func (k Key) Compare(o Key) int {
	return cmp.Or(strings.Compare(k.Market, o.Market), strings.Compare(k.TenderID, o.TenderID), strings.Compare(k.LotID, o.LotID))
}

// Join makes one record key of several ids, such that different ids never give the same key.
func Join(ids ...string) string {
	key := make([]byte, 0, 64)
	for i, id := range ids {
		if i > 0 {
			key = append(key, '|')
		}
		for _, c := range []byte(id) {
			if c == '|' || c == '\\' {
				key = append(key, '\\')
			}
			key = append(key, c)
		}
	}
	return string(key)
}

// IDInKey returns one of the ids that Join made a key of, counted from 0. The result may share the key's memory.
func IDInKey(key []byte, place int) []byte {
	for range place {
		_, key = cutID(key)
	}
	id, _ := cutID(key)
	return id
}

func cutID(key []byte) (id, rest []byte) {
	id, rest, _ = bytes.Cut(key, []byte{'|'})
	if bytes.IndexByte(id, '\\') < 0 {
		return id, rest
	}
	id = nil
	for i := 0; i < len(key); i++ {
		switch {
		case key[i] == '|':
			return id, key[i+1:]
		case key[i] == '\\' && i+1 < len(key):
			i++
		}
		id = append(id, key[i])
	}
	return id, nil
}

// Normalize tidies the ids, supplies the default market and checks that a tender is named.
func (k *Key) Normalize() error {
	if err := k.tidy(); err != nil {
		return err
	}
	return required("tender_id", k.TenderID)
}

func (k *Key) tidy() error {
	tidy(&k.Market, &k.TenderID, &k.LotID)
	k.Market = cmp.Or(k.Market, DefaultMarket)
	if err := bounded("market", k.Market); err != nil {
		return err
	}
	if err := bounded("tender_id", k.TenderID); err != nil {
		return err
	}
	return bounded("lot_id", k.LotID)
}

// NormalizeMarket tidies a market's name as a Key does.
func NormalizeMarket(name string) (string, error) {
	k := Key{Market: name}
	err := k.tidy()
	return k.Market, err
}

// PlainMarket is the same for names that differ only in how they are typed, such as roads and Roads.
func PlainMarket(name string) string {
	return cmp.Or(strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ".,;"), name)
}

// FieldError says which field of an event is wrong, and why.
type FieldError struct {
	Field string
	Cause string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Cause }

// required checks an id that must be given.
func required(field, id string) error {
	if id == "" {
		return &FieldError{field, "is empty"}
	}
	return bounded(field, id)
}

func bounded(field, id string) error {
	if len(id) > MaxIDBytes {
		return &FieldError{field, fmt.Sprintf("has %d bytes; the limit is %d", len(id), MaxIDBytes)}
	}
	return nil
}

// oneOf returns the word among allowed that text spells, in any letter case.
func oneOf[W ~string](field string, text W, allowed ...W) (W, error) {
	trimmed := strings.TrimSpace(string(text))
	for _, word := range allowed {
		if strings.EqualFold(trimmed, string(word)) {
			return word, nil
		}
	}
	// The clone keeps the list off the heap in every call that succeeds.
	return text, &FieldError{field, fmt.Sprintf("%s is not one of %v", strconv.Quote(trimmed), slices.Clone(allowed))}
}
