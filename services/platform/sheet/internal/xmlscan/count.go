package xmlscan

import "math"

// Count reads an index or a size. It is 0 for no text, as a missing attribute means, and -1 for one that is no count.
// strconv would allocate for each failure, and a file can hold millions.
func Count(text []byte) int { return countInBase(text, 10) }

func countInBase(text []byte, base int64) int {
	var count int64
	for _, c := range text {
		digit := base
		if '0' <= c && c <= '9' {
			digit = int64(c - '0')
		} else if lower := c | ('a' - 'A'); lower >= 'a' {
			digit = int64(lower-'a') + 10
		}
		if count = count*base + digit; digit >= base || count > math.MaxInt32 {
			return -1
		}
	}
	return int(count)
}
