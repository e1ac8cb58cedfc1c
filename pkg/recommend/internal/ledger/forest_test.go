package ledger_test

import (
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func ExampleTrainForest() {
	var b ledger.Builder
	for i := range 20 {
		n := tender.Notice{TenderID: fmt.Sprint(i), Category: []string{"15", "45"}[i%2]}
		b.AddAward(&tender.Award{Notice: n, WinnerID: []string{"baker", "builder"}[i%2]})
	}
	l := b.Ledger()
	trees, _, _ := ledger.TrainForest(context.Background(), l, l.Len(), forest.Config{Trees: ledger.PaperTrees})
	for _, category := range []string{"15", "4523"} {
		q := ledger.NewQuery(&tender.Notice{Category: category})
		fmt.Println(category, l.IDs.At(int(trees.Top(&q, 1)[0].Class)))
	}
	// Output:
	// 15 baker
	// 4523 builder
}
