package score

import (
	"math"

	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// A forest's predictors of price are numbered after the screens.
const (
	priceDeviate = screens.Count + iota // the winning price against comparable tenders
	priceRatio                          // over the estimate, or else the ceiling or the floor
	floorRatio                          // over the floor
	predictorCount
)

func predictorName(predictor int) string {
	if predictor < screens.Count {
		return screens.Name(predictor)
	}
	return [...]string{tender.PricePredictor, "priceratio", "floorratio"}[predictor-priceDeviate]
}

// predictorOf is NaN where the tender does not define the predictor.
func predictorOf(r *tender.Features, e *evidence, predictor int) float64 {
	switch {
	case predictor < screens.Count:
		return r.Predictors[predictor]
	case e.observed.Basis == price.None, e.price.Incredible:
		return math.NaN()
	case predictor == priceDeviate:
		return e.price.Deviate
	case predictor == floorRatio:
		return math.Exp(float64(e.observed.OverFloor))
	case e.observed.Basis == price.Amount: // it would depend on the currency
		return math.NaN()
	}
	return math.Exp(float64(e.observed.Level))
}
