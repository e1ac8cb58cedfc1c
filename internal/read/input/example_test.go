package input_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

func ExampleWalker() {
	in, err := input.Open("bids.jsonl", strings.NewReader("{\"id\": 7.0, \"files\": [{}]}\n{\"id\": \"caf\xe9\"}\n{oops}"), "windows-1252", 0)
	if err != nil {
		log.Fatal(err)
	}
	w := input.NewWalker(in)
	err = w.Values(func() {
		w.Object(func(key []byte) {
			if string(key) == "id" {
				fmt.Println(w.Text())
			} else {
				w.Skip()
			}
		})
	})
	fmt.Println(err)
	// Output:
	// 7.0
	// café
	// bids.jsonl, line 3: this is not valid JSON: unexpected "o" at byte 45 of the file
}
