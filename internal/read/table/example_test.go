package table_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
)

func ExampleRead() {
	in, err := input.Open("prices.csv", strings.NewReader("Price list\nItem;Cost\nsalt;1.200\nsand;80,5\n"), "", 0)
	if err != nil {
		log.Fatal(err)
	}
	t, err := table.Read(in, &table.Schema{
		Fields:   []table.Field{{Name: "item", Kind: table.Key}, {Name: "price", Kind: table.Number, Aliases: "cost"}},
		Required: [][]string{{"item"}, {"price"}},
	}, table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for row := range t.Len() {
		price, _ := t.Column("price").Number(row)
		fmt.Println(t.Row(row), t.Column("item").Text(row), price)
	}
	// Output:
	// 3 salt 1200
	// 4 sand 80.5
}
