package tender

import "encoding/binary"

// storedHolder is a Holder as bytes give it.
type storedHolder struct {
	Version          Version
	Bidders          uint64
	Buyer, Title     uint32
	Date             Date
	Cancelled, Known bool
}

// MarshalBinary writes the holder for a cache. The form may change with the release.
func (h Holder) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, storedHolder{h.Version, h.bidders, h.buyer, h.title, h.date, h.cancelled, h.known})
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (h *Holder) UnmarshalBinary(data []byte) error {
	var s storedHolder
	_, err := binary.Decode(data, binary.LittleEndian, &s)
	*h = Holder{Revision{s.Version, s.Bidders, s.Buyer, s.Title, s.Date, s.Cancelled}, s.Known}
	return err
}
