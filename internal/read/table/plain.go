package table

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// plainLines splits the lines that need none of CSV's finer points, which is nearly all of them. The rows of one tender
// tend to begin alike, so it keeps the cells that a line has in common with the one before.
type plainLines struct {
	separator byte
	line      string
	cells     []cell
	ends      []int // of each cell in line, after its separator
	kept      int   // how many cells are those of the line before
}

// forget makes the next line one that has nothing in common with the last.
func (p *plainLines) forget() { p.line, p.kept = "", 0 }

// split reads a line that has no line feed. It reports false where encoding/csv must: for an empty line, a cell that
// may begin with a space, and any quotation mark but the two around a whole cell.
func (p *plainLines) split(line string) bool {
	same, kept, start := commonPrefix(line, p.line), 0, 0
	for ; kept < len(p.ends) && p.ends[kept] <= same; kept++ {
		start = p.ends[kept]
	}
	p.line, p.kept = line, kept
	p.cells, p.ends = p.cells[:kept], p.ends[:kept]
	quoted := strings.IndexByte(line[start:], '"') >= 0
	for len(line) > 0 {
		text, length := p.cut(line[start:], quoted)
		if length < 0 {
			break
		}
		start += length + 1
		p.cells, p.ends = append(p.cells, cell{text: unguard(text)}), append(p.ends, start)
		if start > len(line) {
			return true
		}
	}
	return false
}

// cut returns the first cell of a line, and the bytes that it takes. Those are negative where it is not plain.
func (p *plainLines) cut(line string, quoted bool) (text string, length int) {
	if line == "" || line[0] == p.separator {
		return "", 0
	}
	if line[0] == '"' {
		length = strings.IndexByte(line[1:], '"') + 2
		if length < 2 || length < len(line) && line[length] != p.separator {
			return "", -1
		}
		return line[1 : length-1], length
	}
	length = strings.IndexByte(line, p.separator)
	if length < 0 {
		length = len(line)
	}
	text = line[:length]
	if spaced(text) || quoted && strings.IndexByte(text, '"') >= 0 {
		return "", -1
	}
	return text, length
}

func spaced(text string) bool {
	if first := text[0]; first > ' ' && first < utf8.RuneSelf {
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsSpace(first)
}

func commonPrefix(a, b string) (n int) {
	for ; n+8 <= min(len(a), len(b)); n += 8 {
		if differ := spelling.EightBytes(a[n:]) ^ spelling.EightBytes(b[n:]); differ != 0 {
			return n + bits.TrailingZeros64(differ)/8
		}
	}
	return n
}
