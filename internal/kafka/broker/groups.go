package broker

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"

	"go.uber.org/zap"
)

// An entry of the groups' log is its length, its checksum, the disk format in two bytes, and JSON.
const entryChecksumAt, entryBodyAt = 4, 8

// mendGroups leaves only entries that can be read in the log of the groups' offsets, as kfake would read none after a bad
// one. Then it sends groups back to the start of their inputs. An entry that is lost costs only work done twice.
func (f *folder) mendGroups(rewinds []Derivation) error {
	path := filepath.Join(f.store, "groups.log")
	log, err := readOrEmpty(path)
	if err != nil {
		return err
	}
	kept, torn := readableEntries(log)
	switch {
	case len(kept) == len(log) && len(rewinds) == 0:
		return nil
	case torn && len(rewinds) == 0: // this needs no room on the disk
		_ = f.keep(path+".tail", log[len(kept):])
		return os.Truncate(path, int64(len(kept)))
	case len(kept) < len(log):
		f.Log.Warn("some offsets in "+path+" cannot be read; workers may repeat work", zap.String("set aside in", f.aside))
	}
	for _, d := range rewinds {
		kept = f.appendRewind(kept, d)
	}
	return f.replace(path, kept)
}

// readableEntries also reports whether all that it left out was at the end.
func readableEntries(log []byte) (kept []byte, torn bool) {
	lastEnd := 0
	for at := 0; at+entryBodyAt < len(log); {
		size := int64(binary.LittleEndian.Uint32(log[at:]))
		body := log[at+entryBodyAt:]
		if size == 0 || size > int64(len(body)) || crc32.Checksum(body[:size], castagnoli) != binary.LittleEndian.Uint32(log[at+entryChecksumAt:]) {
			at++
			continue
		}
		lastEnd = at + entryBodyAt + int(size)
		kept = append(kept, log[at:lastEnd]...)
		at = lastEnd
	}
	return kept, lastEnd == len(kept)
}

func (f *folder) appendRewind(log []byte, d Derivation) []byte {
	for _, topic := range f.topics {
		if topic.Name != d.Input {
			continue
		}
		for number := range topic.Partitions {
			commit, _ := json.Marshal(map[string]any{"type": "commit", "g": d.Group, "t": d.Input, "p": number, "o": 0}) // only text and numbers
			body := append(binary.LittleEndian.AppendUint16(nil, diskFormat), commit...)
			log = binary.LittleEndian.AppendUint32(log, uint32(len(body)))
			log = binary.LittleEndian.AppendUint32(log, crc32.Checksum(body, castagnoli))
			log = append(log, body...)
		}
	}
	return log
}
