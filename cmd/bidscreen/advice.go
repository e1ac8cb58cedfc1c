package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// withAdvice words an error together with the options that would mend it, which the packages do not know.
func withAdvice(err error) string {
	text := input.Adviser(adviseOnReading).On(err)
	if wrong, ok := errors.AsType[*serve.SettingError](err); ok {
		return text + "; " + servingAdvice[wrong.Setting]
	}
	switch {
	case errors.As(err, new(*kafka.UnreachableError)):
		return text + "\nStart the services with `bidscreen run`, or name your Kafka with --brokers."
	case errors.As(err, new(*kafka.NothingToWithdrawError)):
		return text + "; bidscreen publications lists what was published"
	case errors.As(err, new(*index.PlaceError)):
		return text + "; --index chooses another place"
	case errors.As(err, new(*registry.UnknownModelError)):
		return text + "; bidscreen models lists them"
	case errors.As(err, new(*registry.AmbiguousMarketError)):
		return text + "; say which market with --market"
	case errors.As(err, new(*listing.NothingToDrawError)):
		return text + "; name another with --market"
	}
	return adviseOnEvent(text)
}

// adviseOnEvent takes the reason why an event was refused. It is text, since a dead letter stores it so.
func adviseOnEvent(reason string) string {
	const advice = ": use the one in schemas/, or name yours with --writer-schema"
	if strings.Contains(reason, wire.ErrUnknownSchema.Error()) && !strings.HasSuffix(reason, advice) { // older letters hold it
		return reason + advice
	}
	return strings.Replace(reason, wire.ErrNoRegistry.Error(), "needs --schema-registry", 1)
}

func adviseOnReading(e *input.SettingError) string {
	switch e.Trouble {
	case input.MarketInvalid:
		return "--" + e.Cause
	case input.DecimalInvalid:
		return "--decimal is point or comma, not " + e.Value
	case input.DecimalUnclear:
		return e.Cause + "; say which with --decimal point or --decimal comma"
	case input.AmountUnclear:
		return e.Cause + "; say which is the decimal mark with --decimal point or --decimal comma"
	case input.DateOrderInvalid:
		return "--date-order is dmy, mdy or ymd, not " + e.Value
	case input.DateOrderUnclear:
		return e.Cause + "; say which with --date-order dmy, mdy or ymd"
	case input.EncodingInvalid:
		return "--encoding " + e.Value + " is not known; examples are windows-1252, iso-8859-2, utf-16le and shift_jis"
	case input.EncodingUnclear:
		return e.Cause + "; name its encoding, such as --encoding windows-1252, or save it as UTF-8"
	case input.FieldInvalid:
		return "--column takes FIELD=HEADER, and " + e.Cause
	case input.HeaderNotFound:
		return "--column " + e.Cause
	case input.ColumnsMissing:
		advice := "; name yours with --column " + strings.Join(e.Fields, "=HEADER --column ") + "=HEADER"
		if e.Sheets != "" {
			advice += ", or choose among " + e.Sheets + " with --sheet"
		}
		return e.Cause + advice + adviseOnWidth(e)
	case input.ColumnUnclear:
		return fmt.Sprintf("%s; choose with --column %s=HEADER, renaming one if they are alike", e.Cause, e.Fields[0]) + adviseOnWidth(e)
	case input.ShapeInvalid:
		return "--shape " + e.Cause
	case input.ShapeUnclear:
		return e.Cause + "; name such a column with --column item=HEADER, lot_id=HEADER, round=HEADER or variant=HEADER, or give " +
			"--shape items to sum each bidder's rows, --shape variants to screen its lowest, or --shape bids to leave such tenders unassessed"
	case input.PriceUnclear:
		return fmt.Sprintf("%s; say which with --column unit_price=%s or --column amount=%[2]s", e.Cause, e.Value)
	case input.ColumnUnreadable:
		return fmt.Sprintf("%s (--column %s= leaves the column unread)", e.Cause, e.Fields[0])
	case input.LotsUnnamed:
		return e.Cause + "; if these are lots, name their column with --column lot_id=HEADER"
	case input.SheetInvalid:
		return e.Cause + "; --sheet takes one of " + e.Sheets
	case input.SheetUnclear:
		return e.Cause + "; choose one with --sheet"
	case input.RowsUnreadable:
		return e.Cause + "; `bidscreen check` lists them, and --skip-bad-rows goes on without what is unreadable"
	}
	return e.Cause
}

func adviseOnWidth(e *input.SettingError) string {
	if !e.MayBeWide {
		return ""
	}
	return "; if each bidder has its own columns, give --shape wide instead"
}
