package kafka

import (
	"bytes"
	"encoding/json"

	kafkago "github.com/segmentio/kafka-go"
)

// stampHeader carries a Stamp as JSON.
const stampHeader = "bidscreen-stamp"

// Stamp says how an input came to be written. It is zero for one from the gateway or from another producer.
type Stamp struct {
	// Publication is the id of the publication that first stored the event.
	Publication string `json:"publication,omitzero"`
	// Generation is above zero on what a withdrawal wrote, which outranks all of its key that came before. It counts the
	// withdrawals that have changed the key.
	Generation int32 `json:"generation,omitzero"`
	// Void is true where a withdrawal left nothing of the key. The event then only names it.
	Void bool `json:"void,omitzero"`
	// Erases is true where the market was withdrawn, so that no earlier event of the key can come back.
	Erases bool `json:"erases,omitzero"`
}

// stampWriter spells a stamp once for a run of records. The zero value is ready.
type stampWriter struct {
	stamp   Stamp
	spelled []kafkago.Header
}

func (w *stampWriter) headers(s Stamp) []kafkago.Header {
	if s == (Stamp{}) {
		return nil
	}
	if s != w.stamp {
		text, _ := json.Marshal(s) // which cannot fail for these types
		*w = stampWriter{s, []kafkago.Header{{Key: stampHeader, Value: text}}}
	}
	return w.spelled
}

// stampReader reads a stamp once for a run of records. The zero value is ready.
type stampReader struct {
	text  []byte
	stamp Stamp
}

// of takes a stamp that cannot be read as none.
func (s *stampReader) of(r *kafkago.Record) Stamp {
	for _, header := range r.Headers {
		if header.Key != stampHeader {
			continue
		}
		if !bytes.Equal(header.Value, s.text) {
			*s = stampReader{text: header.Value}
			if json.Unmarshal(header.Value, &s.stamp) != nil || s.stamp.Generation < 0 {
				s.stamp = Stamp{}
			}
		}
		return s.stamp
	}
	return Stamp{}
}
