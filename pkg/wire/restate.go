package wire

import "github.com/bidscreen/bidscreen/pkg/tender"

// restateBid lets a producer write a bid as a file's row may be written: as one item, with a word for its round, or with
// a status or a percentage in place of its amount.
func restateBid(bid map[string]any) {
	if text, ok := bid["amount"].(string); ok {
		if status, ok := tender.StatusInAmount(text); ok {
			bid["amount"], bid["bid_status"] = nil, string(status)
		} else if x, ok := tender.ParsePercent(text); ok {
			bid["amount"], bid["basis"] = x, string(tender.Percent)
		}
	}
	if text, ok := bid["round"].(string); ok {
		round, _ := tender.ParseRound(text)
		bid["round"] = int64(round)
	}
	if bid["items"] == nil && (bid["item"] != nil || bid["unit_price"] != nil) {
		bid["items"] = []any{map[string]any{"item": bid["item"], "unit": bid["unit"], "quantity": bid["quantity"],
			"unit_price": bid["unit_price"], "amount": bid["amount"]}}
	}
}
