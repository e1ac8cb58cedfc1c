package report

import "fmt"

// UnknownError means that there is nothing to make a case or a plot of.
type UnknownError struct{ Subject Ref }

func (e *UnknownError) Error() string {
	switch s := e.Subject; {
	case s.Kind == KindMarket && s.Market == "":
		return "there is no tender to report on"
	case s.Kind == KindMarket:
		return fmt.Sprintf("no tender is in the market %q", s.Market)
	case s.Kind == KindTender:
		return fmt.Sprintf("no tender has the id %q and the lot %q", s.ID, s.Lot)
	default:
		return fmt.Sprintf("no %s has the id %q", s.Kind, s.ID)
	}
}

// AmbiguousError means that a subject was given without its market, and is in several. Subject is one of them.
type AmbiguousError struct{ Subject Ref }

func (e *AmbiguousError) Error() string {
	if _, named := e.Subject.Suspects(); named {
		return fmt.Sprintf("the suspects all bid in several markets; choose one, such as %q", e.Subject.Market)
	}
	return fmt.Sprintf("the %s %q is in several markets; choose one, such as %q", e.Subject.Kind, e.Subject.ID, e.Subject.Market)
}
