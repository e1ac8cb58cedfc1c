package console_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestStalledUploadsKeepNoOtherOut(t *testing.T) {
	t.Parallel()
	d := open(t, kafkatest.Bus(t), "")
	const bids = "tender_id,amount\nT1,100\nT1,104\n"
	statuses := make(chan int)
	var feeds []io.Closer
	for range 4 {
		body, feed := io.Pipe()
		go func() {
			defer body.Close()
			w, _ := d.upload("", body)
			statuses <- w.Code
		}()
		_, err := io.WriteString(feed, bids) // it returns once the console has read it
		testenv.Must(t, err)
		feeds = append(feeds, feed)
	}
	if w, _ := d.upload("", strings.NewReader(bids)); w.Code != http.StatusOK {
		t.Errorf("a fifth upload got %d", w.Code)
	}
	for _, feed := range feeds {
		feed.Close()
		if status := <-statuses; status != http.StatusOK {
			t.Errorf("an upload that went on got %d", status)
		}
	}
}
