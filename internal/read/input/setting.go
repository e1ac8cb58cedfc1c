package input

import (
	"errors"
	"strings"
)

// Trouble is a kind of error that a setting of the reader caused, or would mend.
type Trouble int

// The troubles, with what a SettingError of each holds beside its Cause.
const (
	MarketInvalid    Trouble = iota
	DecimalInvalid           // Value: the setting
	DecimalUnclear           // a column does not show its decimal mark
	AmountUnclear            // an amount in OCDS does not
	DateOrderInvalid         // Value: the setting
	DateOrderUnclear         // a column does not show the order of its dates
	EncodingInvalid          // Value: the setting
	EncodingUnclear          // the text is not UTF-8
	FieldInvalid             // a header is given for a field that does not exist
	HeaderNotFound           // a header is given that no free column has; Cause starts with FIELD=HEADER
	ColumnsMissing           // Fields: those that lack a column
	ColumnUnclear            // Fields: the field that several columns could be
	ColumnUnreadable         // Fields: the field
	LotsUnnamed              // one tender's rows may be those of several lots
	SheetInvalid             // the workbook has no such sheet
	SheetUnclear             // several sheets have the columns
	RowsUnreadable           // bad rows are not being skipped
	ShapeInvalid             // there is no such shape
	ShapeUnclear             // a bidder's rows may be items, lots, rounds or variants
	PriceUnclear             // Value: the header of prices that may be a unit's or an item's
)

// SettingError is a trouble with the settings. It does not say how to change one, which only the caller knows.
type SettingError struct {
	Trouble Trouble
	Cause   string
	Fields  []string
	// Value is fit for a message.
	Value string
	// Sheets lists those of a workbook, for a message, where another might serve.
	Sheets string
	// MayBeWide is true where the table may have columns for each bidder.
	MayBeWide bool
}

func (e *SettingError) Error() string { return e.Cause }

// ErrNotUTF8 is the cause where text is in another encoding and none was named.
var ErrNotUTF8 error = &SettingError{Trouble: EncodingUnclear, Cause: "the text is not UTF-8"}

// Adviser words a trouble together with what its user can do about it. A nil Adviser gives the bare cause.
type Adviser func(*SettingError) string

// On is the text of an error, with advice if it wraps a *SettingError.
func (advise Adviser) On(err error) string {
	if e, ok := errors.AsType[*SettingError](err); ok && advise != nil {
		return strings.Replace(err.Error(), e.Cause, advise(e), 1)
	}
	return err.Error()
}
